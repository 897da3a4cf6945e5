import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock
from PIL import Image

from tests.support import box, draw_pictures, eventually
from vilod.project.transfer.imports import LOCK

EDIT = {"boxes": [box().model_dump()]}


def test_the_page_is_served_for_every_view(server):
    answer = server.http.get("/any/view")
    assert answer.status_code == 200
    assert "<script" in answer.text


def test_an_edit_is_pushed_to_open_pages(server):
    with server.http.stream("GET", "/api/events") as events:
        pushed = (json.loads(line[5:]) for line in events.iter_lines() if line.startswith("data:"))
        before = next(pushed)["labeled"]
        server.http.put("/api/images/1/labels", json=EDIT)
        assert next(s["labeled"] for s in pushed if s["labeled"] != before) == before + 1


@pytest.mark.parametrize(
    ("request_", "body", "status", "message"),
    [
        ("PUT images/3/labels", EDIT | {"revision": 7}, 409, "changed elsewhere"),
        ("PUT images/99/labels", EDIT, 404, "no image 99"),
        ("PUT images/3/labels", {"boxes": [{"class_id": 1}]}, 422, "boxes.0.x1"),
        (f"GET images/{2**70}", None, 422, "image_id"),
        ("POST suggestions", {"strategy": "best"}, 400, "no strategy"),
        ("POST sources", {"path": ""}, 422, "path"),
        ("POST sources", {"path": "a\0b"}, 400, "null character"),
        ("POST sources", {"path": "~no-such-user/photos"}, 400, "no-such-user"),
        ("GET folders?path=no-such-folder", None, 400, "Can't open"),
        ("GET exports/tiff.zip", None, 400, "tiff"),
        ("GET nothing", None, 404, "Not Found"),
    ],
)
def test_a_mistake_is_explained(server, request_, body, status, message):
    method, path = request_.split()
    answer = server.http.request(method, f"/api/{path}", json=body)
    assert answer.status_code == status
    assert message in answer.json()["detail"]


@pytest.mark.parametrize("kind", ["file", "thumbnail"])
def test_a_picture_is_sent_once(server, kind):
    first = server.http.get(f"/api/images/2/{kind}")
    assert Image.open(io.BytesIO(first.content)).size == (100, 80)
    again = server.http.get(first.url, headers={"if-none-match": first.headers["etag"]})
    assert again.status_code == 304


def test_a_dropped_folder_is_added_and_never_overwritten(server, tmp_path):
    picture = (draw_pictures(tmp_path / "dropped", 1, seed=5) / "00.png").read_bytes()

    def upload(*paths):
        form = {"data": {"paths": paths}, "files": {"files": picture}}
        return server.http.post("/api/uploads/first/files", **form).status_code

    assert [upload("a/é.png"), upload("a/é.png"), upload("b.png", "c.png")] == [204, 400, 400]
    assert server.http.post("/api/uploads/first/add").json()["added"] == 1


def test_a_download_holds_the_data_set(server):
    server.http.put("/api/images/2/labels", json=EDIT)
    archive = zipfile.ZipFile(io.BytesIO(server.http.get("/api/exports/yolo.zip").content))
    assert {"01.png", "01.txt"} < {name.rpartition("/")[2] for name in archive.namelist()}


def test_a_packed_zip_is_fetched_once(server):
    key = server.http.post("/api/downloads/backup", json={}).json()["download"]
    assert zipfile.is_zipfile(io.BytesIO(server.http.get(f"/api/downloads/{key}").content))
    eventually(lambda: server.http.get(f"/api/downloads/{key}").status_code == 404)


def test_a_long_request_tells_where_it_stands_and_can_be_stopped(server, folder, tmp_path):
    source = {"path": str(draw_pictures(tmp_path / "late", 1, seed=6))}
    with ThreadPoolExecutor() as pool, FileLock(folder / "project" / LOCK):
        adding = pool.submit(server.http.post, "/api/sources?task=mine", json=source)
        eventually(lambda: "Waiting" in server.http.get("/api/tasks/mine").json()["name"])
        server.http.delete("/api/tasks/mine")
        assert adding.result().json() == {"detail": "Stopped."}


def test_a_lone_user_forks_beside_the_project(server, folder):
    assert server.http.post("/api/forks", json={"name": "../up"}).status_code == 400
    made = server.http.post("/api/forks", json={"name": "my way", "strategy": "random"})
    assert made.json() == str(folder / "my way")
