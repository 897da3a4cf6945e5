"""Dry runs, zips, adding again, and undo."""

import shutil
import threading
from pathlib import Path

import pytest
from PIL import Image
from sqlalchemy import select

from tests.formats.files import annotation, coco, picture, write
from tests.support import box
from vilod.core.errors import VilodError
from vilod.formats import FORMAT_NAMES
from vilod.project import turns
from vilod.project.records import Edit
from vilod.project.transfer import intake
from vilod.store.schema import ImageRow, JobRow, PointRow, Row

ROW = "1 0.5 0.5 0.2 0.4\n"


@pytest.fixture
def project(empty_project):
    return empty_project


@pytest.fixture
def yolo(tmp_path):
    folder = tmp_path / "set"
    for name in ("train/images/a", "train/images/b", "test/images/a"):
        picture(folder / f"{name}.jpg")
        write(folder / f"{name.replace('images', 'labels')}.txt", ROW)
    write(folder / "data.yaml", "train: train/images\ntest: test/images\nnames: [zebra, ant]")
    return folder


def zipped(folder, name="set"):
    return Path(shutil.make_archive(folder.parent / name, "zip", folder))


def cards(project):
    return {card.name: card for card in project.labels.cards()}


def tables(project):
    with project.workspace.db.read() as session:
        return {name: session.execute(select(t)).all() for name, t in Row.metadata.tables.items()}


def held_files(project):
    folders = (project.folder / "uploads", project.folder / ".scratch")
    return [path for folder in folders for path in folder.rglob("*") if path.is_file()]


@pytest.mark.parametrize("as_zip", [False, True])
def test_a_dry_run_changes_nothing_and_tells_what_the_import_then_does(project, yolo, as_zip):
    project.add(yolo / "train")
    project.labels.save(1, Edit(boxes=[]))
    write(yolo / "train/labels/b.txt", ROW * 2)
    write(yolo / "test/images/cut.jpg", "")
    source, before = zipped(yolo) if as_zip else yolo, tables(project)
    foretold = project.add(source, dry_run=True)
    assert (tables(project), held_files(project)) == (before, [])
    report = project.add(source)
    assert foretold == report.model_copy(update={"id": None, "dry_run": True})
    assert (report.added, report.splits, report.known, report.labeled) == (1, {"test": 1}, 2, 2)
    assert [(note.kind, note.path) for note in report.notes] == [
        ("conflict", str(source / "train/images/a.jpg")),
        ("left_out", str(source / "test/images/cut.jpg")),
    ]
    assert project.imports.report(report.id) == report


def test_a_zip_is_added_once_however_it_comes_again(project, yolo):
    shutil.copy(yolo / "train/images/a.jpg", yolo / "train/images/twin.jpg")
    write(yolo / "train/labels/twin.txt", ROW * 3)
    archive = zipped(yolo)
    report = project.add(archive)
    assert (report.format, report.splits) == ("yolo", {"pool": 3, "test": 1})
    before, files = cards(project), held_files(project)
    with archive.open("rb") as content:
        intake.receive(project.workspace, "drop", "renamed.zip", content)
    for source in (archive, yolo, intake.upload_folder(project.workspace, "drop")):
        again = project.add(source)
        assert (again.id, again.added, again.known, again.notes) == (None, 0, 4, [])
    intake.discard(project.workspace, "drop")
    assert (cards(project), held_files(project)) == (before, files)
    assert [past.id for past in project.imports.all()] == [report.id]

    picture(yolo / "train/images/new.jpg")
    assert project.add(zipped(yolo, "second")).added == 1
    assert sum(path.suffix == ".jpg" for path in held_files(project)) == 5


def test_zips_of_splits_are_uploaded_in_pieces(project, yolo, tmp_path):
    for split in ("train", "test"):
        write(yolo / split / "classes.txt", "zebra\nant")
        data = zipped(yolo / split, split).read_bytes()
        for offset, piece in ((0, data[:100]), (100, data[100:])):
            with write(tmp_path / "piece", piece).open("rb") as content:
                intake.receive(project.workspace, "drop", f"{split}.zip", content, offset)
                with pytest.raises(VilodError, match="got lost"):
                    intake.receive(project.workspace, "drop", f"{split}.zip", content, 7)
    upload = intake.upload_folder(project.workspace, "drop")
    assert project.add(upload, dry_run=True).labeled == 3
    assert project.add(upload).splits == {"pool": 2, "test": 1}


def test_a_zip_without_images_is_named_and_leaves_nothing(project, tmp_path):
    archive = zipped(write(tmp_path / "notes/a.txt", "").parent)
    with pytest.raises(VilodError, match=r"set\.zip holds no images"):
        project.add(archive)
    assert held_files(project) == []


@pytest.mark.parametrize("out", ["out", "out.zip"])
@pytest.mark.parametrize("format", FORMAT_NAMES)
def test_our_own_export_comes_back_as_no_news(project, yolo, tmp_path, format, out):
    project.add(yolo)
    project.labels.save(2, Edit(boxes=[box(x1=10 / 3, origin="accepted", score=0.7)]))
    picture(tmp_path / "more/c.jpg")
    boxes = [annotation(iscrowd=1), annotation(attributes={"difficult": True})]
    project.add(coco(tmp_path / "more/x.json", ["c.jpg"], boxes))
    before = cards(project)
    project.export(format, tmp_path / out)
    report = project.add(tmp_path / out)
    assert (report.id, report.added, report.known, report.notes) == (None, 0, 4, [])
    assert cards(project) == before


def test_an_import_that_is_stopped_keeps_whole_images_and_goes_on_later(project, yolo, monkeypatch):
    def stop(step, done, total):
        if (step, done) == ("Storing", 2):
            raise KeyboardInterrupt

    monkeypatch.setattr(turns, "BATCH", 2)
    archive = zipped(yolo)
    with pytest.raises(KeyboardInterrupt):
        project.reporting(stop).add(archive)
    assert [(c.state, Path(c.path).exists()) for c in cards(project).values()] == [
        ("done", True)
    ] * 2
    assert [(past.added, past.finished) for past in project.imports.all()] == [(2, False)]
    assert (project.add(archive).added, project.status().labeled) == (1, 3)


def test_a_save_gets_through_in_the_middle_of_an_import(project, yolo, monkeypatch):
    def save(step, done, total):
        if (step, done) == ("Storing", 1):
            project.labels.save(1, Edit(boxes=[]))

    monkeypatch.setattr(turns, "BATCH", 1)
    project.reporting(save).add(yolo)
    assert [len(card.boxes) for card in cards(project).values()] == [0, 1, 1]


def test_two_imports_at_once_add_each_image_once(project, yolo):
    threads = [threading.Thread(target=project.add, args=[zipped(yolo, n)]) for n in "xy"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert project.status().images == 3


def test_undo_leaves_no_images_classes_or_files_and_restarts_a_job(project, yolo):
    report = project.add(zipped(yolo))
    with project.workspace.db.write() as session:
        session.add(PointRow(image_id=1, embedding=b""))
    project.background.submit("embed")
    job = project.background.queue.claim("worker")
    undone = project.imports.undo(report.id)
    assert (undone.removed, undone.kept, undone.removed_classes) == (3, [], ["zebra", "ant"])
    assert (project.status().images, project.status().classes, held_files(project)) == (0, [], [])
    assert [past.undone for past in project.imports.all()] == [True]
    project.background.queue.fail(job, "The image is gone.")
    project.add(yolo)
    with project.workspace.db.read() as session:
        assert session.scalars(select(JobRow.state)).all() == ["queued"]
        assert session.scalars(select(ImageRow.id)).all() == [4, 5, 6]


def test_undo_keeps_what_a_person_worked_on_since(project, yolo):
    report = project.add(zipped(yolo))
    edited = project.labels.save(cards(project)["train/images/a.jpg"].id, Edit(boxes=[box(2)]))
    undone = project.imports.undo(report.id)
    assert (undone.removed, undone.kept) == (2, ["train/images/a.jpg"])
    assert project.labels.cards() == [edited]
    assert Path(edited.path).exists()
    assert project.labels.undo(edited.id).boxes[0].origin == "import"


def test_undo_brings_back_the_labels_and_splits_that_were_replaced(project, yolo):
    def content():
        return [(card.split, card.state, card.boxes) for card in project.labels.cards()]

    project.add(yolo)
    before = content()
    write(yolo / "data.yaml", "names: [zebra, ant, bee]")
    write(yolo / "train/labels/a.txt", "2 0.5 0.5 0.1 0.1")
    report = project.add(yolo, split="val")
    assert content() != before
    assert project.imports.undo(report.id).removed_classes == ["bee"]
    assert content() == before
    assert project.imports.undo(report.id).restored == 0
    assert project.add(yolo).notes == []
    with pytest.raises(VilodError, match="no import 99"):
        project.imports.undo(99)


def test_an_image_that_an_export_converts_is_still_known(project, tmp_path):
    Image.effect_noise((40, 30), 50).save(tmp_path / "a.gif")
    project.add(tmp_path / "a.gif")
    project.classes.add("cat")
    project.labels.save(1, Edit())
    project.export("coco", tmp_path / "out")
    report = project.add(tmp_path / "out")
    assert (report.added, report.known, report.notes) == (0, 1, [])
