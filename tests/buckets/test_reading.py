"""Projects whose images lie in a real S3 server."""

import json
import shutil
import subprocess
from contextlib import suppress
from zipfile import ZipFile

import pytest

from tests.formats.files import picture, write
from tests.media.clips import scene, write_video
from tests.support import VILOD, box, draw_pictures, serving, slow
from vilod import Project, VilodError
from vilod.core.errors import BucketError, ForbiddenError, ImageError
from vilod.core.progress import silent
from vilod.formats import FORMAT_NAMES
from vilod.jobs.rota import Rota
from vilod.media import s3
from vilod.media.images import load
from vilod.media.objects import located
from vilod.media.read_ahead import expecting
from vilod.project import shifts
from vilod.project.campaigns.campaign_records import NewCampaign
from vilod.project.records import Edit
from vilod.project.transfer.intake import browse
from vilod.project.upkeep.examining import Examination
from vilod.project.upkeep.records import checked
from vilod.store.schema import ImageRow
from vilod.team.team import Team

ROW = b"0 0.5 0.5 0.2 0.2"


def rows(project):
    with project.workspace.db.read() as session:
        return session.query(ImageRow).order_by(ImageRow.name).all()


def contents(project):
    def boxes(row):
        return [(b.class_id, b.x1, b.y1, b.x2, b.y2) for b in project.labels.card(row.id).boxes]

    return [(row.name, row.digest, row.split, row.state, boxes(row)) for row in rows(project)]


@pytest.fixture
def pictures(tmp_path):
    """A YOLO set of 14 images, enough for a check to list their folder."""
    folder = tmp_path / "set"
    for image in draw_pictures(folder / "train/images", 14).iterdir():
        write(folder / f"train/labels/{image.stem}.txt", ROW.decode())
    write(folder / "data.yaml", "train: ../train/images\nnames: [cat]")
    return folder


@pytest.fixture
def project(bucket, pictures, empty_project):
    empty_project.add(bucket.upload(pictures))
    return empty_project


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """The shared one may have the pictures, and spare the bucket."""
    monkeypatch.setenv("VILOD_CACHE", str(tmp_path / "cache"))


def test_every_format_comes_in_as_it_does_from_a_folder(bucket, small_project, tmp_path):
    small_project.add(draw_pictures(tmp_path / "held", 1, seed=1), split="test")
    for image_id in (1, 2, 4):
        small_project.labels.save(image_id, Edit(state="done", boxes=[box(1 + image_id % 2)]))
    for name in FORMAT_NAMES:
        small_project.export(name, tmp_path / name)
        url = bucket.upload(tmp_path / name, f"{name}/")
        with Project(tmp_path / f"a-{name}") as local, Project(tmp_path / f"b-{name}") as remote:
            reports = local.add(tmp_path / name), remote.add(url)
            assert [(report.format, report.boxes) for report in reports] == [(name, 3)] * 2
            assert contents(remote) == contents(local)


@pytest.mark.parametrize(
    ("part", "count"), [("data.yaml", 14), ("train/images", 14), ("train/images/03.png", 1)]
)
def test_a_part_of_a_set_finds_its_labels(bucket, pictures, empty_project, part, count):
    report = empty_project.add(bucket.upload(pictures) + part)
    assert (report.added, report.labeled, report.new_classes) == (count, count, ["cat"])


def test_adding_again_reads_only_what_is_new_or_changed(bucket, project, tmp_path):
    with bucket.watching() as fetched:
        assert project.add(bucket.url).known == 14
    assert fetched == []

    other = draw_pictures(tmp_path / "other", 2, seed=5)
    bucket.put("train/images/00.png", (other / "00.png").read_bytes())
    bucket.put("train/images/new.png", (other / "01.png").read_bytes())
    bucket.put("train/labels/01.txt", ROW.replace(b"0.2", b"0.4"))  # The same size and second.
    with bucket.watching() as fetched:
        report = project.add(bucket.url)
    assert sorted(fetched) == ["train/images/00.png", "train/images/new.png", "train/labels/01.txt"]
    assert (report.added, report.labeled) == (1, 1)

    before = contents(project)
    for copy in project.folder.glob(".fetched/*/*"):
        copy.write_bytes(copy.read_bytes()[:-3])
    assert project.add(bucket.url).labeled == 0
    assert contents(project) == before


def test_a_listing_goes_on_over_its_pages(bucket, pictures):
    names = [name for name, _ in s3.listed(located(bucket.upload(pictures)), deep=True, page=4)]
    assert len(set(names)) == len(names) == 29


def test_odd_keys_stay_text(bucket, empty_project, tmp_path):
    stems = ["a b+c", "n#1", "why?versionId=7", "50%2F", "사진/é", "up..and/x..", "q&r=s", "a::b"]
    files = sorted(draw_pictures(tmp_path / "p", len(stems)).iterdir())
    for stem, file in zip(stems, files, strict=True):
        bucket.put(f"{stem}.png", file.read_bytes())
        bucket.put(f"{stem}.txt", ROW)
    for junk in ("empty/", "._a.png", "__MACOSX/a.png"):
        bucket.put(junk, b"")
    bucket.put("cut.png", files[0].read_bytes()[:99])
    report = empty_project.add(bucket.url)
    assert [note.path for note in report.notes if note.kind == "left_out"] == [
        f"{bucket.url}/cut.png"
    ]
    assert [row.name for row in rows(empty_project)] == sorted(f"{stem}.png" for stem in stems)
    assert empty_project.health.check_files() == []
    assert empty_project.export("coco", tmp_path / "out", link=True).images == len(stems)
    exported = {file.read_bytes() for file in (tmp_path / "out").rglob("*.png")}
    assert exported == {file.read_bytes() for file in files}
    assert empty_project.add(f"{bucket.url}/why?versionId=7.png").known == 1


def test_dots_and_empty_parts_of_a_key_lead_nowhere(bucket, empty_project, tmp_path, monkeypatch):
    with bucket.watching() as fetched, suppress(OSError, BucketError):
        s3.get(located(f"{bucket.url}/a/..//b.png"))
    assert fetched == ["a/..//b.png"]

    # SeaweedFS tidies such keys away, where Amazon's S3 keeps them. So they are stored as others.
    stored = {"../../x": "1", "/x": "2", "./x": "3"}
    for file, name in zip(draw_pictures(tmp_path / "p", 3).iterdir(), stored.values(), strict=True):
        bucket.put(f"{name}.png", file.read_bytes())
        bucket.put(f"{name}.txt", ROW)
    listed, get, shown = s3.listed, s3.get, {name: key for key, name in stored.items()}

    def oddly_listed(folder, **options):
        for name, status in listed(folder, **options):
            yield shown[name[0]] + name[1:] if options.get("deep") else name, status

    def oddly_got(path, *arguments, **options):
        name = stored[str(path).removeprefix(f"{bucket.url}/")[:-4]] + path.suffix
        return get(located(f"{bucket.url}/{name}"), *arguments, **options)

    monkeypatch.setattr(s3, "listed", oddly_listed)
    monkeypatch.setattr(s3, "get", oddly_got)
    assert empty_project.add(bucket.url).labeled == 3
    assert {row.name for row in rows(empty_project)} == {f"{key}.png" for key in stored}
    assert empty_project.export("yolo", tmp_path / "out").images == 3
    assert len(list((tmp_path / "out/images/train").glob("[!.]*.png"))) == 3


def test_a_video_a_zip_and_tiles(bucket, pictures, empty_project, tmp_path):
    write_video(tmp_path / "media/clip.mp4", [scene(seed) for seed in range(3)], rate=1)
    picture(tmp_path / "media/wide.jpg", (200, 100))
    shutil.make_archive(tmp_path / "media/set", "zip", pictures)
    url = bucket.upload(tmp_path / "media")
    assert empty_project.add(url + "clip.mp4").added == 3
    assert empty_project.add(url + "wide.jpg", tile=128).added == 2
    assert empty_project.add(url + "set.zip").labeled == 14
    bucket.delete("clip.mp4")
    assert [problem.path for problem in empty_project.health.check_files()] == [url + "clip.mp4"]


def test_objects_that_change_vanish_and_move(bucket, project, pictures):
    before, images = contents(project), pictures / "train/images"
    bucket.delete("train/images/00.png")
    bucket.put("train/images/01.png", b"other")
    with pytest.raises(ImageError, match=r"00\.png: The file is missing"):
        load(project.image(1).file, (8, 8))
    assert [problem.problem[:20] for problem in project.health.check_files()] == [
        "The file is missing.",
        "The file has changed",
    ]
    bucket.put("moved/a.png", (images / "00.png").read_bytes())
    assert project.relink(f"{bucket.url}/moved").found == 1
    bucket.put("train/images/01.png", (images / "01.png").read_bytes())
    assert project.health.check_files() == []
    assert contents(project) == before


def test_a_project_moves_into_a_bucket_and_out_of_a_lost_one(bucket, pictures, empty_project):
    empty_project.add(pictures)
    before, url = contents(empty_project), bucket.upload(pictures)
    local = pictures.rename(pictures.with_name("elsewhere"))
    assert empty_project.relink(url).found == 14
    with bucket.outage():
        assert empty_project.relink(local).found == 14
        assert empty_project.health.check_files() == []
    assert contents(empty_project) == before


def test_a_backup_points_to_the_objects_or_holds_them(bucket, project, tmp_path):
    assert project.backup(tmp_path / "light.zip").outside == 14
    with ZipFile(tmp_path / "light.zip") as archive:
        assert archive.namelist() == ["vilod.db"]
    assert project.backup(tmp_path / "whole.zip", images=True).missing == []
    with bucket.outage(), Project.restore(tmp_path / "whole.zip", tmp_path / "back") as restored:
        assert restored.health.check_files() == []
        assert contents(restored) == contents(project)


TROUBLES = {
    "can't be reached": {},
    "refuses the credentials": {"AWS_SECRET_ACCESS_KEY": "hunter2"},
    "No credentials": {"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": ""},
    "AWS_PROFILE names": {"AWS_PROFILE": "hunter2"},
}


@pytest.mark.parametrize("message", TROUBLES)
def test_trouble_is_named_and_flags_nothing(bucket, project, tmp_path, message):
    before = contents(project)
    uses = [
        lambda: project.add(bucket.url),
        project.health.check_files,
        project.health.duplicates,
        lambda: project.library.visit(lambda image: load(image.file, (8, 8)), rows(project)),
        lambda: project.export("yolo", tmp_path / "out"),
        lambda: project.backup(tmp_path / "out.zip", images=True),
    ]
    with pytest.MonkeyPatch.context() as patch, bucket.outage(lambda _: not TROUBLES[message]):
        for name, value in TROUBLES[message].items():
            patch.setenv(name, value)
        for use in uses:
            with pytest.raises(BucketError, match=message) as caught:
                use()
            assert "hunter2" not in str(caught.value)
            assert "127.0.0.1" not in str(caught.value)
        project.library.forgive()
    assert not list(tmp_path.glob("out*"))
    assert project.status().unreadable == 0
    assert contents(project) == before
    assert project.export("yolo", tmp_path / "out").images == 14


@pytest.mark.parametrize("status", [200, 404, 502])
def test_a_proxys_own_page_is_an_outage(bucket, project, status):
    page = b"HTTP/1.1 %d Oh\r\nConnection: close\r\nContent-Length: 7\r\n\r\n<html/>" % status
    with bucket.outage(answer=page):
        with pytest.raises(BucketError):
            project.health.check_files()
        with pytest.raises(BucketError):
            load(project.image(1).file, (8, 8))
    assert project.status().unreadable == 0


def test_a_volunteer_waits_out_an_outage_and_learns_no_name(bucket, own_cache, project):
    project.labels.save(1, Edit(state="unlabeled"))
    link = project.campaigns.open(NewCampaign(title="Cats")).link
    while project.campaigns.advance_some(train=lambda: None):
        pass
    key = project.crowd.join(link, "").key
    ticket = project.crowd.take(link, key, known=False).task.ticket
    with bucket.outage(), pytest.raises(BucketError, match=r"^The picture can't be fetched"):
        project.crowd.picture(link, key, ticket)
    assert project.crowd.picture(link, key, ticket).startswith(b"\xff\xd8")


def test_a_worker_takes_up_what_an_outage_has_stopped(bucket, project, monkeypatch):
    rota = Rota()
    worker = shifts.Shifts(lambda: [project.folder], rota)
    project.background.submit("compare")
    with bucket.outage():
        worker.look_around()
        assert rota.run_next()
    worker.look_around()
    assert ["can't be reached" in job.error for job in project.status().jobs] == [True]
    monkeypatch.setattr(shifts, "OUTAGE_SECONDS", 0)
    worker.look_around()
    with bucket.watching() as fetched:
        assert rota.run_next()
    assert len(fetched) == 14
    assert not any(job.error for job in project.status().jobs)


def test_the_doctor_tells_an_outage_from_a_loss(bucket, project):
    def finding():
        (check,) = checked("", Examination(project, False, False, silent).sources)
        return f"{check.state}: {check.found}"

    assert finding().startswith("ok")
    with bucket.outage():
        assert finding().startswith("problem: s3://photos: The storage can't be reached")
    for row in rows(project):
        bucket.delete(row.name)
    assert finding().startswith("problem: Changed or gone")


@pytest.mark.parametrize("name", ["07.txt", "07.png", "data.yaml"])
def test_an_outage_midway_adds_nothing_by_halves(bucket, pictures, empty_project, name):
    url = bucket.upload(pictures)
    with bucket.outage(lambda request: request[1].endswith(name)), pytest.raises(BucketError):
        empty_project.add(url)
    assert empty_project.status().images == 0
    assert empty_project.add(url).labeled == 14


def test_a_download_that_breaks_off_is_tried_again(bucket, project):
    bucket.relay.cuts = 2
    assert load(project.image(1).file, (8, 8)).size == (8, 8)
    assert bucket.relay.cuts == 0


def test_wrong_names_and_too_few_rights(bucket, pictures, empty_project, monkeypatch):
    url = bucket.upload(pictures)
    with pytest.raises(VilodError, match="typo does not exist"):
        empty_project.add(url + "typo")
    with pytest.raises(BucketError, match="no such bucket"):
        empty_project.add("s3://typo/a")
    for name, value in bucket.variables("lister").items():
        monkeypatch.setenv(name, value)
    with pytest.raises(VilodError, match=r"None of the 14 images .* Access is denied"):
        empty_project.add(url)


def test_credentials_come_from_the_standard_files(bucket, pictures, tmp_path, monkeypatch):
    url, given = bucket.upload(pictures), bucket.variables()
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "credentials"))
    monkeypatch.setenv("AWS_PROFILE", "work")
    key, secret = given["AWS_ACCESS_KEY_ID"], given["AWS_SECRET_ACCESS_KEY"]
    start = f"[work]\naws_access_key_id = {key}\naws_secret_access_key = "
    with Project(tmp_path / "project") as project:
        write(tmp_path / "credentials", start + "mistyped")
        with pytest.raises(BucketError, match="refuses the credentials"):
            project.add(url)
        write(tmp_path / "credentials", start + secret)
        assert project.add(url).added == 14
    stored = b"".join(file.read_bytes() for file in project.folder.rglob("*") if file.is_file())
    assert not any(text.encode() in stored for text in (key, secret, given["AWS_ENDPOINT_URL"]))


def test_images_are_fetched_ahead_once_and_only_if_one_is_needed(bucket, project):
    files = [project.image(row.id).file for row in rows(project)]
    with bucket.watching() as fetched, expecting(files):
        pass
    assert fetched == []
    with bucket.watching() as fetched, expecting(files):
        for file in files * 2:
            load(file, (8, 8))
    assert sorted(fetched) == [row.name for row in rows(project)]


def test_a_server_reads_only_its_allowed_prefixes(bucket, pictures, tmp_path):
    url = bucket.upload(pictures)
    with Team(tmp_path / "home") as team:
        project = team.projects.open(team.projects.create("cats"))
        team.roots.allow(url + "train/")
        assert team.roots.all() == [url + "train"]
        start = len(bucket.relay.requests)
        for outside in (url, url + "train/..", url + "train-2", "s3://other/train"):
            for use in (project.add, project.relink, lambda at: browse(at, team.roots.fence())):
                with pytest.raises(ForbiddenError):
                    use(outside)
        assert bucket.relay.requests[start:] == []

        folder = browse(None, team.roots.fence())
        assert (folder.folders, folder.parent) == (["images", "labels"], None)
        report = project.add(url + "train")
        assert (report.added, "cat" in report.new_classes) == (14, False)
        assert all("/train" in target for _, target in bucket.relay.requests[start:])
        team.roots.remove(url + "train")
        assert team.roots.all() == []


@slow
def test_the_commands_and_the_server_work_from_a_bucket(bucket, animals, tmp_path):
    url, folder = bucket.upload(animals), tmp_path / "project"
    with serving(folder, url) as server:
        server.http.put("/api/pause", json={"paused": True})
        assert server.http.get("/api/status").json()["labeled"] == 8
        with bucket.outage():
            answer = server.http.get("/api/images/12/file")
        assert (answer.status_code, "can't be reached" in answer.text) == (503, True)
        for view in ("file", "thumbnail"):
            assert server.http.get(f"/api/images/12/{view}").headers["content-type"] == "image/jpeg"
    with Project(folder) as project:
        project.index()
        project.train()
        project.predict(animals, tmp_path / "local.json")
    options = ["--out", tmp_path / "remote.json", "--draw", tmp_path / "drawn", "--project", folder]
    subprocess.run([*VILOD, "predict", url, *options], check=True)
    local, remote = (json.loads((tmp_path / f"{n}.json").read_text()) for n in ("local", "remote"))
    assert remote == local
    assert local["annotations"]
