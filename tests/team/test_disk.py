"""What a server's projects can reach of its disk, and of each other."""

import json
import shutil
import zipfile
from io import BytesIO

import pytest

from tests.support import box, draw_pictures
from vilod import Project, VilodError
from vilod.core.errors import ForbiddenError
from vilod.learn.full.kinds import KINDS


@pytest.fixture(scope="module")
def private(disk):
    """A data set outside the root, to which `allowed/link` leads."""
    folder = draw_pictures(disk / "private", 2, seed=7)
    (folder / "00.txt").write_text("confidential 0.5 0.5 0.2 0.2\n")
    (disk / "classes.txt").write_text("confidential\n")
    (disk / "allowed").mkdir(exist_ok=True)
    (disk / "allowed" / "link").symlink_to(folder)
    return folder


@pytest.fixture
def fresh(host, request):
    """An administrator's client for a new project, which Otto owns."""
    return host.client(
        "ada", "/p/" + host.team.projects.create(request.node.name[:40], owner="otto")
    )


def naming(http, path):
    """Every request that names a place on the disk."""
    training = {"learner": next(iter(KINDS)), "weights": path}
    return {
        "browse": http.get("/api/folders", params={"path": path}),
        "add": http.post("/api/sources", json={"path": path}),
        "relink": http.post("/api/relink", json={"folder": path}),
        "export": http.post("/api/exports", json={"format": "yolo", "folder": f"{path}/out"}),
        "baselines": http.get("/api/baselines", params={"source": path}),
        "finder": http.patch("/api/settings", json={"finder": path}),
        "embedder": http.patch("/api/settings", json={"cutout_embedder": path}),
        "detector": http.put("/api/detector", json={"source": path}),
        "weights": http.patch("/api/settings", json={"learner_weights": path}),
        "train": http.post("/api/train", json=training),
        "estimate": http.post("/api/train/estimate", json=training),
        "attach": http.post("/api/team/attach", json={"folder": path}),
        "browse roots": http.get("/api/team/folders", params={"path": path}),
    }


@pytest.mark.parametrize("way", ["private", "allowed/link", "allowed/../private", "home", "gone"])
def test_an_administrator_stays_within_the_roots(host, disk, private, way):
    answers = naming(host.client("ada", "/p/birds"), f"{disk}/{way}")
    assert {name: a.status_code for name, a in answers.items()} == dict.fromkeys(answers, 403)


def test_an_owner_names_no_place_and_no_model(host, disk):
    owner = host.client("otto", "/p/birds")
    answers = naming(owner, f"{disk}/allowed/birds")
    answers["hub id"] = owner.patch("/api/settings", json={"finder": "some/model"})
    assert {name: a.status_code for name, a in answers.items()} == dict.fromkeys(answers, 403)
    assert owner.patch("/api/settings", json={"batch_size": 7}).status_code == 200


def test_a_reviewer_changes_only_the_settings_of_the_search(host):
    reviewer = host.client("rita", "/p/birds")
    for change, status in (({"finder": "", "cutout_turns": 2}, 200), ({"auto_train": False}, 403)):
        assert reviewer.patch("/api/settings", json=change).status_code == status


def test_browsing_starts_and_ends_at_a_root(host, disk, private):
    folder = host.client("ada", "/p/birds").get("/api/folders").json()
    assert (folder["path"], folder["parent"]) == (str(disk / "allowed"), None)
    assert "birds" in folder["folders"] and "link" not in folder["folders"]


def test_a_root_around_the_home_does_not_open_it(team, tmp_path):
    draw_pictures(tmp_path / "pictures", 1)
    draw_pictures(team.home / "inside", 2, seed=1)
    team.roots.allow(tmp_path)
    assert team.projects.open(team.projects.create("All")).add(tmp_path).added == 1
    with pytest.raises(VilodError, match="own files"):
        team.roots.allow(team.home / "projects")


def test_links_in_a_data_set_are_followed_only_within_the_roots(fresh, disk, private):
    folder = draw_pictures(disk / "allowed" / "linking", 2, seed=3)
    (folder / "01.txt").write_text("0 0.5 0.5 0.2 0.2\n")
    (folder / "near.png").symlink_to(disk / "allowed" / "birds" / "00.png")
    for name, target in {"far.png": "00.png", "00.txt": "00.txt", "more": "."}.items():
        (folder / name).symlink_to(private / target)
    answer = fresh.post("/api/sources", json={"path": str(folder)})
    assert answer.json()["added"] == 3
    assert answer.text.count("leads outside") == 3
    assert "confidential" not in answer.text + fresh.get("/api/classes").text


def test_an_uploaded_data_set_reads_nothing_but_itself(host, fresh, disk, private):
    targets = [private / "00.png", disk / "allowed" / "birds" / "00.png"]
    names = [way + str(target) for target in targets for way in ("", "../" * 20)]
    images = [{"id": n, "file_name": name} for n, name in enumerate(names)]
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.write(private / "01.png", "own.png")
        archive.writestr("data.yaml", f"names: [a]\npath: {disk}\ntrain: {private}\nval: list.txt")
        archive.writestr("list.txt", "\n".join(names))
        archive.writestr("coco.json", json.dumps({"images": images, "annotations": []}))
        link = zipfile.ZipInfo("link.png")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, str(targets[0]))
    owner = host.client("otto", fresh.base_url.path)
    owner.post(
        "/api/uploads/u/files", data={"paths": "set.zip"}, files={"files": packed.getvalue()}
    )
    assert owner.post("/api/uploads/u/add").json()["added"] == 1


def test_an_image_that_has_become_a_link_is_not_handed_out(fresh, disk, private):
    folder = draw_pictures(disk / "allowed" / "swapped", 1, seed=4)
    fresh.post("/api/sources", json={"path": str(folder)})
    (folder / "00.png").unlink()
    (folder / "00.png").symlink_to(private / "00.png")
    assert fresh.get("/api/images/1/file").status_code == 400
    packed = fresh.post("/api/downloads/backup", json={"images": True}).json()
    assert packed["report"]["missing"] == [str(folder / "00.png")]


def test_projects_with_the_same_image_share_nothing_else(host, fresh, disk):
    birds = host.client("lena", "/p/birds")
    edit = {"state": "done", "boxes": [box().model_dump()]}
    assert birds.put("/api/images/1/labels", json=edit).status_code == 200
    assert birds.get("/api/images/2/thumbnail").status_code == 200
    report = fresh.post("/api/sources", json={"path": str(disk / "allowed" / "birds" / "00.png")})
    assert (report.json()["known"], report.json()["notes"]) == (0, [])
    assert fresh.get("/api/images/1").json()["boxes"] == []
    assert fresh.get("/api/images/2/thumbnail").status_code == 404


def test_a_project_is_attached_only_with_its_images_within_the_roots(team, tmp_path):
    with Project(tmp_path / "work" / "Road signs") as lone:
        lone.add(draw_pictures(tmp_path / "photos", 2))
    for root in ("work", "photos"):
        with pytest.raises(ForbiddenError, match=root):
            team.projects.attach(lone.folder)
        team.roots.allow(tmp_path / root)
    assert team.projects.attach(lone.folder) == "road-signs"
    with pytest.raises(VilodError, match="already"):
        team.projects.attach(lone.folder)
    assert team.projects.overview()[0].images == 2
    assert team.projects.detach("road-signs") == lone.folder
    team.projects.attach(lone.folder)
    shutil.rmtree(lone.folder)
    assert "no project in" in team.projects.overview()[0].problem
    assert not lone.folder.exists()


def test_a_title_never_steers_a_path_or_takes_a_detached_folder(team):
    assert team.projects.detach(team.projects.create("../Été 2")).name == "ete-2"
    titles = ("Été 2", "鳥", "/")
    assert [team.projects.create(title) for title in titles] == ["ete-2-2", "project", "project-2"]


def test_a_restored_backup_may_not_point_outside(host, tmp_path):
    def restore(images):
        backup = elsewhere.backup(tmp_path / f"{images}.zip", images=images).file
        with open(backup, "rb") as file:  # noqa: PTH123
            sent = {"files": {"files": file}, "data": {"paths": "backup.zip"}}
            ada.post("/uploads/backup/files", **sent).raise_for_status()
        return ada.post("/uploads/backup/restore", json={"title": "Again"})

    ada = host.client("ada", "/p/birds/api")
    with Project(tmp_path / "elsewhere") as elsewhere:
        elsewhere.add(draw_pictures(tmp_path / "private", 2))
        assert restore(images=False).status_code == 403
        assert not (host.team.home / "projects" / "again").exists()
        assert restore(images=True).json() == "again"
    assert host.team.projects.open("again").status().images == 2
    host.team.projects.detach("again")
