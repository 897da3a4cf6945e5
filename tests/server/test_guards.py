import os
from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest

from vilod.project.transfer.intake import MAX_UPLOAD_BYTES
from vilod.server.guard import MAX_JSON_BYTES


@pytest.fixture
def stranger(server):
    with httpx.Client(base_url=server.http.base_url, trust_env=False) as client:
        yield client


def send_as_written(server, method, target, **headers):
    """httpx would tidy the path, and insist on sending the body."""
    with closing(HTTPConnection(server.link.host, server.link.port)) as connection:
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers["authorization"] = server.http.headers["authorization"]
        connection.request(method, target, headers=headers)
        response = connection.getresponse()
        return response.status, response.read()


def test_it_listens_on_loopback_alone(server):
    listening = [c.laddr.ip for c in server.process.net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]


@pytest.mark.parametrize("token", ["", "wrong", "é"])
def test_every_route_needs_the_token(server, stranger, token):
    routes = server.http.get("/api/openapi.json").json()["paths"] | {"/": ["get"]}
    del routes["/api/health"]
    headers = {"authorization": f"Bearer {token}".strip().encode()}
    answers = {
        stranger.request(method, path, headers=headers, params={"token": token}).status_code
        for path, methods in routes.items()
        if not path.startswith("/api/open/")
        for method in methods
    }
    assert answers == {401}


def test_the_link_turns_into_a_cookie_and_leaves_the_address_bar(server, stranger):
    answer = stranger.get(server.link)
    assert (answer.status_code, answer.headers["location"]) == (303, "/")
    assert "HttpOnly" in answer.headers["set-cookie"]
    assert stranger.get("/api/status").json()["images"] >= 3


def test_the_link_leads_nowhere_else(server):
    target = server.link.copy_with(path="//elsewhere.invalid")
    assert server.http.get(target).headers["location"] == "/elsewhere.invalid"


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_the_token_file_is_private(server, folder):
    assert (folder / "project" / "token").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("header", "value", "expected"),
    [
        ("host", "localhost:{port}", 200),
        ("host", "elsewhere.invalid:{port}", 403),
        ("host", "localhost.invalid", 403),
        ("origin", "http://127.0.0.1:{port}", 200),
        ("origin", "http://127.0.0.1:1", 403),
        ("origin", "http://elsewhere.invalid", 403),
        ("origin", "null", 403),
    ],
)
def test_host_and_origin(server, header, value, expected):
    headers = {header: value.format(port=server.link.port)}
    answer = server.http.post("/api/cards", json={"ids": [1]}, headers=headers)
    assert answer.status_code == expected
    assert "default-src 'self'" in answer.headers["content-security-policy"]


@pytest.mark.parametrize(
    ("path", "header", "expected"),
    [
        ("/api/cards", {"content_length": MAX_JSON_BYTES + 1}, 413),
        ("/api/uploads/big/files", {"content_length": MAX_UPLOAD_BYTES + 1}, 413),
        ("/api/cards", {"transfer_encoding": "chunked"}, 411),
    ],
)
def test_a_body_that_may_be_too_large_is_refused_unread(server, path, header, expected):
    assert send_as_written(server, "POST", path, **header)[0] == expected


@pytest.mark.parametrize(
    ("upload", "path"),
    [
        ("drop", "../../escaped"),
        ("drop", "a\\..\\..\\..\\escaped"),
        ("drop", "{folder}/escaped"),
        ("drop", "a/C:/escaped"),
        ("%2e%2e", "escaped"),
    ],
)
def test_an_upload_stays_in_its_folder(server, folder, upload, path):
    form = {"data": {"paths": path.format(folder=folder)}, "files": {"files": b"content"}}
    assert server.http.post(f"/api/uploads/{upload}/files", **form).status_code == 400
    assert list(folder.rglob("escaped")) == []


@pytest.mark.parametrize("prefix", ["", "/assets", "/api/images"])
def test_no_file_is_served_by_its_path(server, folder, prefix):
    note = folder / "pictures" / "note.txt"
    note.write_text("for my eyes")
    for way in ("", "/", "/.." * 20, "/%2e%2e" * 20):
        status, body = send_as_written(server, "GET", f"{prefix}{way}{note}")
        assert status < 500
        assert b"for my eyes" not in body
