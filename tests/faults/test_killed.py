"""A process that is killed at each of its steps, and the one that comes after it."""

import json
import os
import shutil
import zipfile
from itertools import count

import pytest

from benchmarks import kills
from tests.faults.processes import call, killed_at
from tests.faults.reading import PROJECT
from tests.faults.test_stored import STORED, shrunk, unpack
from tests.support import box, draw_pictures
from vilod import Project
from vilod.project.records import Edit
from vilod.project.transfer.scratch import scratch
from vilod.project.upkeep.sweeping import sweep


def names(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


@pytest.fixture
def labelled(small_project):
    small_project.labels.save(1, Edit(boxes=[box()]))
    return small_project


def test_an_export_that_replaces_another_leaves_no_mixture_and_no_file_behind(labelled, tmp_path):
    out, clean = tmp_path / "out", tmp_path / "clean"
    labelled.export("yolo", clean)
    (clean / "notes.txt").write_text("mine")
    labelled.export("yolo", out)
    (out / "notes.txt").write_text("mine")
    for moment in count(1):
        killed = killed_at(
            moment, call, labelled.folder, "export", "coco", out, events=["os.rename"]
        )
        labelled.export("yolo", out)
        assert names(out) == names(clean), moment
        if not killed:
            break
    assert moment > 6


def test_an_import_of_a_zip_is_finished_by_the_next_and_leaves_no_copy(labelled, tmp_path):
    source = draw_pictures(tmp_path / "set", 2, seed=1)
    (source / "classes.txt").write_text("cat")
    (source / "00.txt").write_text("0 0.5 0.5 0.2 0.2")
    archive = shutil.make_archive(source, "zip", source)
    for moment in count(1):
        killed = killed_at(moment, call, labelled.folder, "add", archive, events=["os.rename"])
        sweep(labelled.workspace)
        stored = labelled.status().images - 3
        assert len(list(labelled.folder.glob("uploads/**/*.png"))) == stored, moment
        assert not names(labelled.folder / ".scratch")
        labelled.add(archive)
        assert (labelled.status().images, labelled.status().boxes) == (5, 2)
        for past in labelled.imports.all():
            assert past.finished
            if past.source == archive and not past.undone:
                labelled.imports.undo(past.id)
        if not killed:
            break
    assert moment > 4


def test_a_backup_and_a_restore_can_be_repeated(labelled, tmp_path):
    out, restored = tmp_path / "backups" / "backup.zip", tmp_path / "restored"
    for moment in count(1):
        if not killed_at(moment, call, labelled.folder, "backup", out, events=["os.rename"]):
            break
        assert not out.exists() or zipfile.ZipFile(out).testzip() is None
    assert moment > 1 and names(out.parent) == ["backup.zip"]

    assert killed_at(1, Project.restore, out, restored, events=["os.rename"])
    with Project.restore(out, restored) as again:
        assert again.status().boxes == 1
    assert not list(restored.glob(".restoring*"))


@pytest.mark.parametrize("place", [".", "models", "kept/2027-01-01", ".training/a1"])
def test_a_sweep_spares_work_that_is_under_way(labelled, place):
    (labelled.folder / place).mkdir(parents=True, exist_ok=True)
    old, new = (labelled.folder / place / f".{name}.partial" for name in ("old", "new"))
    for file in (old, new):
        file.touch()
    os.utime(old, (0, 0))
    with scratch(labelled.workspace) as folder:
        os.utime(folder, (0, 0))
        sweep(labelled.workspace)
        assert [path.exists() for path in (folder, new, old)] == [True, True, False]


def test_a_killed_migration_leaves_the_project_whole(sqlite, tmp_path):
    record, folder = unpack(STORED[0], tmp_path), tmp_path / "projects" / PROJECT
    for moment in count(1, 3):
        if not killed_at(moment, call, folder, "close", events=[], statements=True):
            break
    assert moment > 15
    with Project(folder) as project:
        assert not shrunk(project.workspace.db, record["rows"][f"projects/{PROJECT}/vilod.db"])
        boxes = [json.loads(card.model_dump_json())["boxes"] for card in project.labels.cards()]
        assert boxes == [card["boxes"] for card in record["shown"]["images"]]


def test_kills_at_random_moments_lose_no_acknowledged_edit(sqlite, data, tmp_path):
    tally = kills.run(data, tmp_path, count=5, seed=0, photos=6)
    assert tally.failures == []
    assert tally.counts["kills"] == 5 and tally.counts["edits acknowledged"] > 5
