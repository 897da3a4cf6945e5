"""Every route of the schema, tried by everyone, against the table in access.toml."""

import re
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest

from tests.support import draw_pictures
from tests.team.hosting import ROLES, SITE, let_in_outsiders
from vilod.server.app import create_api

TABLE = tomllib.loads(Path(__file__).with_name("access.toml").read_text("utf-8"))
NEEDS = {
    (line.split()[0], f"/api{path}"): need
    for need, lines in TABLE.items()
    for line in lines
    for path in line.split()[1:]
}
RANKS = ["account", "labeler", "reviewer", "owner", "administrator"]
PEOPLE = ROLES | {"ada": "administrator", "olga": "account"}
"""With their rank in `birds`. Olga owns another project."""
OUTSIDERS = ("volunteer", "site", "camera")
PLACES = re.compile(r"path|folder|source|dir|file|out|weights|finder|embedder|proposer|detector")


@pytest.fixture(scope="module")
def schema():
    return create_api(team=True).openapi()


@pytest.fixture(scope="module")
def callers(host, disk):
    """By name: a client, the campaign link that it knows, and the site's secret that it knows."""
    fish = host.team.projects.open("fish")
    fish.add(disk / "allowed" / "birds")
    fish.classes.add("cod")
    found = {name: (host.client(name), "guess", "guess") for name in PEOPLE}
    found["stranger"] = host.client(), "guess", "guess"
    for project, suffix in (("birds", ""), ("fish", " of fish")):
        given = let_in_outsiders(host, project)
        for name, key, link, secret in (
            ("volunteer", given.volunteer_key, given.link, "guess"),
            ("site", given.site_secret, "guess", given.site_secret),
            ("camera", given.prediction_key, "guess", "guess"),
        ):
            http = host.client()
            http.headers.update({"authorization": f"Bearer {key}", "x-volunteer-key": key})
            found[name + suffix] = http, link, secret
    return found


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    def draw(folder):
        return folder.exists() or draw_pictures(folder, 1, seed=9)

    monkeypatch.setattr("vilod.media.sample.generate_sample", draw)


def send(caller, method, path, prefix="/p/birds"):
    """The status, and the start of the answer."""
    http, link, secret = caller
    # Open routes check their credential after their input, so theirs must be valid.
    body = {
        "/api/open/crowd/{link}/widget/tokens": {"origin": SITE, "tickets": []},
        "/api/open/crowd/{link}/tasks/{ticket}/answer": {"yes": True},
        "/api/open/widget/verify": {"secret": secret, "token": "none"},
    }.get(path, {})
    filled = path.format_map(defaultdict(lambda: "999", link=link, image_id=1))
    with http.stream(method, prefix + filled, json=body, params={"origin": SITE}) as answer:
        if answer.headers.get("content-type") != "application/json":
            return answer.status_code, ""
        return answer.status_code, answer.read().decode()


def test_the_table_has_every_route_and_no_other(schema):
    routes = {
        (method.upper(), path) for path in schema["paths"] for method in schema["paths"][path]
    }
    assert routes == NEEDS.keys()


@pytest.mark.parametrize("name", PEOPLE)
def test_a_person_gets_what_their_role_allows(host, callers, name):
    rank, wrong = RANKS.index(PEOPLE[name]), {}
    no_project = send(callers["olga"], "GET", "/api/status", "/p/none")
    for (method, path), need in NEEDS.items():
        if need in RANKS:
            answer = send(callers[name], method, path, "" if "/team/" in path else "/p/birds")
            if RANKS.index(need) <= rank:
                right = answer[0] not in (401, 403) and answer[0] < 500 and answer != no_project
            elif name == "olga" and "/team/" not in path:
                right = answer == no_project
            else:
                right = answer[0] == 403
            if not right:
                wrong[method, path] = answer
        if path == "/api/leave" and name in ROLES:
            host.team.members.set("birds", name, ROLES[name])
    assert wrong == {}


@pytest.mark.parametrize("name", ["stranger", *OUTSIDERS])
def test_without_an_account_no_other_route_answers(callers, name):
    routes = [route for route, need in NEEDS.items() if need in RANKS]
    prefixes = ["/p/birds", "/p/none", ""] if name == "stranger" else ["/p/birds"]
    answers = {(p, *route): send(callers[name], *route, p)[0] for route in routes for p in prefixes}
    assert answers == dict.fromkeys(answers, 401)


def test_an_open_route_answers_to_its_own_credential_alone(callers):
    for route, need in NEEDS.items():
        if need in OUTSIDERS:
            answers = {name: send(caller, *route) for name, caller in callers.items()}
            refusal = answers["stranger"]
            assert refusal[0] in (401, 404), route
            assert [name for name in answers if answers[name] != refusal] == [need], route
            assert answers[need][0] not in (401, 403, 422), route


def test_the_entrances_let_nobody_in_by_themselves(callers):
    routes = [route for route, need in NEEDS.items() if need == "anyone"]
    assert [send(callers["stranger"], *route, "")[0] for route in routes] == [200, 422, 422, 422]


def test_a_route_of_a_project_needs_its_prefix(callers):
    routes = [r for r, need in NEEDS.items() if need != "anyone" and "/team/" not in r[1]]
    answers = {route: send(callers["ada"], *route, "")[0] for route in routes}
    assert answers == dict.fromkeys(answers, 404)


def test_every_field_that_may_name_a_place_on_the_disk_is_known(schema):
    """test_disk.py tries each of these. A new one belongs there."""

    def fields(part):
        if isinstance(part, dict):
            if "$ref" in part:
                yield from fields(schema["components"]["schemas"][part["$ref"].rpartition("/")[2]])
            yield from (
                n for n, kind in part.get("properties", {}).items() if "string" in str(kind)
            )
            if part.get("in") == "query" and "string" in str(part["schema"]):
                yield part["name"]
        for inner in part.values() if isinstance(part, dict) else part:
            if isinstance(inner, dict | list):
                yield from fields(inner)

    found = {
        f"{path.removeprefix('/api')} {name}"
        for path, methods in schema["paths"].items()
        for route in methods.values()
        for name in fields([route.get("parameters", []), route.get("requestBody", {})])
        if any(PLACES.fullmatch(word) for word in name.split("_"))
    }
    assert found == {
        "/baselines source",
        "/detector source",
        "/exports folder",
        "/folders path",
        "/map/layout source",  # What the layout is made from: not a place.
        "/relink folder",
        "/search/examples/files file",  # An upload.
        "/settings cutout_embedder",
        "/settings finder",
        "/settings learner_weights",
        "/sources path",
        "/team/attach folder",
        "/team/folders path",
        "/team/roots folder",
        "/train weights",
        "/train/estimate weights",
    }
