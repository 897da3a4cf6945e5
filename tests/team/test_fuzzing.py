"""Schemathesis sends each route what its schema allows, and what it forbids.

For a longer run, set VILOD_FUZZ_EXAMPLES, and VILOD_FUZZ_SEED for other requests.
"""

import os
from collections import Counter
from contextlib import suppress

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode

from tests.support import PATIENCE_SECONDS, box, draw_pictures
from tests.team.hosting import let_in_outsiders
from vilod.project.records import Edit
from vilod.server.app import create_api
from vilod.team.roots import Roots

EXAMPLES = int(os.environ.get("VILOD_FUZZ_EXAMPLES", "4"))
SEED = int(os.environ.get("VILOD_FUZZ_SEED", "0"))
ODD = ["a\0b", "x" * 5000, "~nobody", "../..", ""]
"""Text that generated requests seldom hold."""
HALF_A_LETTER = "\ud800"
"""JSON can spell it, but UTF-8 can't."""


def spoiled(value, text):
    """With `text` in place of each string in turn."""
    if isinstance(value, str):
        yield text
    elif isinstance(value, dict):
        for key in value:
            yield from (value | {key: inner} for inner in spoiled(value[key], text))
    elif isinstance(value, list) and value:
        yield from ([inner, *value[1:]] for inner in spoiled(value[0], text))


def generate(operation, mode, count, **fixed):
    cases = []

    @seed(SEED)
    @settings(max_examples=count, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(mode, **fixed))
    def collect(case):
        cases.append(case)

    with suppress(Unsatisfiable):
        collect()
    return cases


@pytest.fixture
def fenced_in(disk, monkeypatch):
    """Whatever folders the requests allow and name, they reach only the test's own."""
    monkeypatch.setattr(Roots, "all", lambda _: [str(disk / "allowed")])
    monkeypatch.chdir(disk / "allowed")
    monkeypatch.setattr(
        "vilod.media.sample.generate_sample", lambda to: to.exists() or draw_pictures(to, 1, 9)
    )


def requests_to(operation, url, headers, link):
    # Generated ids name nothing, and would stop most requests at the door.
    known = {"link": link, "name": "lena", "format": "yolo"}
    real = {part.name: known.get(part.name, 1) for part in operation.path_parameters}
    cases = generate(operation, GenerationMode.POSITIVE, EXAMPLES, path_parameters=real)
    valid = len(cases)
    cases += generate(operation, GenerationMode.NEGATIVE, EXAMPLES // 2)
    if real:
        cases += generate(operation, GenerationMode.POSITIVE, EXAMPLES // 2)
    made = [case.as_transport_kwargs(url, headers=headers) for case in cases]
    yield from made
    for part in ("json", "params"):
        fullest = max(made[:valid], key=lambda each: len(list(spoiled(each.get(part), ""))))
        for text in ODD if part == "params" else [*ODD, HALF_A_LETTER]:
            yield from (fullest | {part: odd} for odd in spoiled(fullest.get(part), text))


def test_no_request_causes_a_server_error(host, fenced_in):
    host.team.projects.open("birds").labels.save(1, Edit(state="done", boxes=[box()]))
    outsiders = let_in_outsiders(host, "birds")
    session, errors, statuses = requests.Session(), {}, Counter()
    session.trust_env = False
    schema = schemathesis.openapi.from_dict(create_api(team=True).openapi())
    operations = [found.ok() for found in schema.get_all_operations()]
    # Open routes go first, while their link is still the campaign's, and what deletes goes last.
    operations.sort(key=lambda each: (each.method == "delete", "/open/" not in each.path))
    for operation in operations:
        token = host.team.keys.create_token("ada", "fuzzing").secret
        token = outsiders.prediction_key if "/open/" in operation.path else token
        headers = {"authorization": f"Bearer {token}", "x-volunteer-key": outsiders.volunteer_key}
        for request in requests_to(operation, f"{host.url}/p/birds", headers, outsiders.link):
            with session.request(**request, stream=True, timeout=PATIENCE_SECONDS) as answer:
                statuses[answer.status_code] += 1
                text = "" if operation.path == "/api/events" else answer.text
            if answer.status_code >= 500:
                sent = [request.get(part) for part in ("url", "params", "json")]
                errors.setdefault(operation.label, f"{operation.label}: {text:.80} {sent!r:.300}")
                session.close()  # The server drops a connection after an error.
    print(f"{statuses.total():,} requests to {len(operations)} routes: {statuses}")
    assert not errors, "\n".join(errors.values())
    assert statuses[200] > len(operations) / 2
