"""`vilod serve`, `vilod worker` and `vilod team`, run as an administrator runs them."""

import json

import httpx
import pytest
from typer.testing import CliRunner

from tests.support import draw_pictures, eventually, running
from tests.team.hosting import PASSWORD
from vilod import VilodError
from vilod.cli.main import app
from vilod.project.serving_lock import sole_server
from vilod.server.serve import listen

PUBLIC = "https://labels.invalid"


def command(home, *arguments, **more):
    arguments = [*map(str, arguments), "--home", str(home), "--json"]
    return json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False, **more).stdout)


def test_a_server_behind_a_proxy_with_a_worker_of_its_own(tmp_path):
    home = tmp_path / "home"
    with listen(0) as free:
        port = free.getsockname()[1]
    options = "--home", home, "--port", port, "--public-url", PUBLIC, "--no-worker"
    proxied = {"host": "labels.invalid", "origin": PUBLIC}
    with (
        running("serve", *options) as server,
        httpx.Client(
            base_url=f"http://127.0.0.1:{port}", headers=proxied, trust_env=False, timeout=60
        ) as http,
    ):
        address, _, secret = server.stdout.readline().strip().partition("#")
        assert address == f"{PUBLIC}/join"
        ada = {"name": "ada", "password": PASSWORD}
        cookie = http.post("/api/team/join", json=ada | {"secret": secret}).headers["set-cookie"]
        assert cookie.startswith("__Host-") and "Secure" in cookie
        http.headers["cookie"] = cookie.partition(";")[0]
        for header in ({"host": "other.invalid"}, {"origin": "http://labels.invalid"}):
            assert http.get("/api/team/me", headers=header).status_code == 403
        assert http.get("/api/health", headers={"host": "app"}).status_code == 200

        def sign_in(forwarded, **change):
            headers = {"x-forwarded-for": forwarded}
            return http.post("/api/team/sign-in", json=ada | change, headers=headers).status_code

        # The client writes what it likes, and the proxy appends the address that it saw.
        guesses = [sign_in(f"198.51.100.{n}, 192.0.2.1", password="wrong") for n in range(6)]
        assert guesses == [401] * 5 + [429]
        assert sign_in("192.0.2.2") == 204

        with running("worker", "--home", home) as worker:
            command(home, "team", "folders", "--allow", draw_pictures(tmp_path / "pictures", 2))
            for title in ("One", "Two"):
                made = command(home, "team", "create", title)
                assert made["url"] == f"{PUBLIC}/p/{title.lower()}/"
                http.post(
                    f"/p/{made['name']}/api/sources", json={"path": str(tmp_path / "pictures")}
                )
            for name in ("one", "two"):
                eventually(
                    lambda name=name: http.get(f"/p/{name}/api/status").json()["embedded"] == 2
                )
        assert worker.returncode == 0
        assert server.children() == []
        with (
            pytest.raises(VilodError, match="already serving"),
            sole_server(home / "projects" / "one"),
        ):
            pass


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--host", "0.0.0.0"], "--public-url"),
        (["--trust-proxy", "*"], "not a proxy's address"),
        (["--public-url", PUBLIC, "--certificate", "missing.pem"], "Can't use the certificate"),
    ],
)
def test_an_unsafe_start_is_refused(tmp_path, monkeypatch, options, cause):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    with pytest.raises(VilodError, match=cause):
        command(tmp_path / "home", "serve", *options)


def test_the_commands_manage_people(team):
    def run(*arguments, **more):
        return command(team.home, "team", *arguments, **more)

    run("add-account", "ann", input=f"{PASSWORD}\r\n")
    assert team.keys.sign_in("ann", PASSWORD)
    run("create", "Birds")
    assert run("members", "birds", "--add", "ann", "--role", "reviewer")[0]["role"] == "reviewer"
    assert run("fork", "birds", "Gulls", "--owner", "ann")["name"] == "gulls"
    assert [project["members"] for project in run("projects")] == [1, 1]
    link = run("invite", "birds", "--role", "owner")["url"]
    assert team.invitations.read(link.partition("#")[2]).offer == "Owner in Birds"
    assert run("invitations", "--withdraw", run("invitations")[0]["id"]) == []
    token = run("token", "ann", "script")
    assert [key["kind"] for key in run("keys", "ann", "--revoke", token["id"])] == ["login"]
    assert run("change-account", "ann", "--administrator")["administrator"]
    run("reset", "ann")
    assert not run("accounts")[0]["has_password"]
