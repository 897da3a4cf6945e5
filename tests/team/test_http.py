import json

import pytest

from tests.team.hosting import PASSWORD
from vilod import VilodError
from vilod.server.site import Site


def test_an_invited_person_joins_labels_under_their_name_and_signs_out(host):
    link = host.client("otto", "/p/birds").post("/api/invitations", json={"role": "labeler"})
    address, _, secret = link.json()["link"].partition("#")
    assert address == f"{host.url}/join"
    new = host.client()
    assert new.post("/api/team/invitation", json={"secret": secret}).json()["title"] == "Birds"
    joined = new.post(
        "/api/team/join", json={"secret": secret, "name": "nia", "password": PASSWORD}
    )
    assert "HttpOnly" in joined.headers["set-cookie"]
    assert [p["name"] for p in new.get("/api/team/overview").json()] == ["birds"]
    new.put("/p/birds/api/images/3/labels", json={"state": "done", "boxes": []}).raise_for_status()
    assert '"nia"' in new.get("/p/birds/api/images/3/history").text

    cookie = {"cookie": joined.headers["set-cookie"].partition(";")[0]}
    new.post("/api/team/sign-out")
    assert new.get("/api/team/me", headers=cookie).status_code == 401


def test_wrong_names_and_passwords_look_alike_and_are_throttled(host):
    host.team.accounts.create("tom", PASSWORD)
    http = host.client()

    def sign_in(name, password):
        return http.post("/api/team/sign-in", json={"name": name, "password": password})

    answers = [sign_in(name, "wrong") for name in ("tom", "nobody") for _ in range(5)]
    assert len({(answer.status_code, answer.text) for answer in answers}) == 1
    for name in ("TOM", "nobody"):
        refused = sign_in(name, PASSWORD)
        assert refused.status_code == 429 and int(refused.headers["retry-after"]) > 0


def test_a_token_is_made_by_a_login_and_not_by_a_token(host):
    token = host.browser("lena").post("/api/team/keys", json={"name": "script"}).json()
    script = host.client()
    script.headers["authorization"] = f"Bearer {token['secret']}"
    assert script.get("/p/birds/api/me").json()["role"] == "labeler"
    assert token["secret"] not in script.get("/api/team/keys").text
    assert script.post("/api/team/keys", json={"name": "more"}).status_code == 403


def test_another_site_can_neither_use_a_login_nor_sign_in(host):
    http, foreign = host.browser("lena"), {"origin": "https://elsewhere.invalid"}
    for path in ("/api/team/sign-in", "/api/team/sign-out", "/p/birds/api/next"):
        assert http.post(path, headers=foreign).status_code == 403


def test_an_owner_cannot_touch_the_invitations_of_another_project(host):
    sent = host.team.invitations.to_project("fish")
    owner = host.client("otto", "/p/birds")
    assert sent.id not in [each["id"] for each in owner.get("/api/invitations").json()]
    assert owner.delete(f"/api/invitations/{sent.id}").status_code == 404


def test_a_fork_belongs_to_its_maker_and_to_whom_it_is_for(host):
    wanted = {"title": "Lena’s way", "owner": "lena", "strategy": "random"}
    name = host.client("otto", "/p/birds").post("/api/fork", json=wanted).json()["name"]
    assert [(m.name, m.role) for m in host.team.members.of(name)] == [
        ("lena", "owner"),
        ("otto", "owner"),
    ]
    fork = host.client("lena", f"/p/{name}")
    assert fork.get("/api/settings").json()["strategy"] == "random"
    assert fork.get("/api/images/1/file").status_code == 200


def test_streams_end_with_the_right_to_them(host):
    team = host.team
    endings = {
        "removed": lambda name: team.members.remove("birds", name),
        "demoted": lambda name: team.members.set("birds", name, "labeler"),
        "revoked": lambda name: team.keys.revoke(name, team.keys.of(name)[0].id),
        "disabled": lambda name: team.accounts.change(name, disabled=True),
        "reset": team.invitations.reset,
    }
    streams = {}
    for name in (*endings, "staying"):
        team.accounts.create(name, PASSWORD)
        team.members.set("birds", name, "reviewer")
        http = host.browser(name)
        answer = http.send(http.build_request("GET", "/p/birds/api/events"), stream=True)
        assert answer.headers["x-accel-buffering"] == "no"
        streams[name] = (
            json.loads(line[5:]) for line in answer.iter_lines() if line[:5] == "data:"
        )
        assert next(streams[name])["images"] == 3
    for name, end in endings.items():
        end(name)
    assert [list(streams[name]) for name in endings] == [[]] * len(endings)
    team.projects.open("birds").classes.add("tern")
    assert "tern" in next(streams["staying"])["classes"]


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("https://Labels.Example.org:443/", "https://labels.example.org"),
        ("https://bücher.example:8443", "https://xn--bcher-kva.example:8443"),
        ("https://[2001:db8::1]", "https://[2001:db8::1]"),
        ("http://localhost:8450", "http://localhost:8450"),
    ],
)
def test_the_public_url_is_spelled_as_a_browser_does(given, origin):
    assert Site.at(given).public == origin


@pytest.mark.parametrize(
    "given",
    [
        "labels.example.org",
        "http://labels.example.org",
        "https://a.example/b",
        "https://u@a.example",
        "https://[",
    ],
)
def test_a_public_url_that_cannot_work_is_refused(given):
    with pytest.raises(VilodError, match="public URL"):
        Site.at(given)
