"""A disk that fills up under the project, the cache or an export."""

import resource
import shutil
import signal

import pytest

from tests.faults.processes import at_once
from tests.support import box, draw_pictures
from vilod import Project, VilodError
from vilod.jobs.worker import Worker
from vilod.project.handlers import handlers
from vilod.project.records import Edit
from vilod.store.database import StorageError


def save_until_refused(project):
    """The width of the last box that was saved."""
    with pytest.raises(StorageError, match=r"Free some space|has free space"):
        for width in range(11, 10_000):
            project.labels.save(1, Edit(boxes=[box(x2=10 + width / 200)]))
    return (width - 1) / 200


def test_edits_are_refused_and_then_go_on(sqlite, disk, tmp_path):
    with Project(disk.folder / "project") as project:
        project.add(draw_pictures(tmp_path / "pictures", 2))
        project.classes.add("cat")
        archive = shutil.make_archive(
            tmp_path / "more", "zip", draw_pictures(tmp_path / "more", 9, 1)
        )
        disk.fill(but=200_000)
        width = save_until_refused(project)
        assert project.labels.card(1).boxes == [box(x2=10 + width)]
        with pytest.raises((VilodError, OSError), match=r"space|free"):
            project.add(archive)
    disk.free()
    with Project(disk.folder / "project") as project:
        assert project.labels.card(1).boxes == [box(x2=10 + width)]
        assert project.workspace.db.damage() == []
        assert project.add(archive).added == 9


def within_a_size_limit(folder):
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))
    project = Project(folder)
    (folder / "saved").write_text(str(save_until_refused(project)))


def test_a_limit_on_the_size_of_files_loses_no_edit(sqlite, small_project):
    small_project.close()
    assert at_once((within_a_size_limit, small_project.folder)) == [0]
    width = float((small_project.folder / "saved").read_text())
    assert small_project.labels.card(1).boxes == [box(x2=10 + width)]


@pytest.mark.parametrize("name", ["out", "out.zip"])
def test_an_export_that_does_not_fit_leaves_the_one_before(small_project, disk, name):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in disk.folder.rglob("*")}

    small_project.labels.save(1, Edit(boxes=[box()]))
    small_project.export("yolo", disk.folder / name)
    small_project.labels.save(2, Edit(boxes=[box()]))
    disk.fill(but=32_768)
    before = contents()
    with pytest.raises(VilodError, match=f"{name}: No space left"):
        small_project.export("yolo", disk.folder / name)
    assert contents() == before


def test_the_cache_leaves_room_for_edits(sqlite, disk, cache, tmp_path, monkeypatch):
    (cache / "models").mkdir(parents=True, exist_ok=True)
    (disk.folder / "models").symlink_to(cache / "models")
    monkeypatch.setenv("VILOD_CACHE", str(disk.folder))
    with Project(disk.folder / "project") as project:
        project.add(draw_pictures(tmp_path / "pictures", 2))
        project.classes.add("cat")
        worker = Worker(project.background.queue)
        worker.handlers = handlers(project)
        project.background.submit("embed")
        disk.fill(but=700_000)

        assert worker.run_next()
        (job,) = project.status().jobs
        assert job.state == "failed" and "nearly full. Free some space" in job.error
        assert project.image(1).thumbnail().startswith(b"\xff\xd8")
        assert project.labels.save(1, Edit(boxes=[box()])).state == "done"

        disk.free()
        project.background.submit("embed")
        assert worker.run_next() and project.status().embedded == 2
