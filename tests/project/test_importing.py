import os
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from sqlalchemy import func, select

from tests.formats.files import annotation, coco, picture, write
from vilod.core.errors import VilodError
from vilod.media import scan
from vilod.project.class_list import Classes
from vilod.project.labels import Labels
from vilod.project.records import Edit
from vilod.project.transfer.importing import add_source
from vilod.project.workspace import Workspace
from vilod.store.schema import ChangeRow, ImageRow, PointRow

ROW = "1 0.5 0.5 0.2 0.4\n"


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path / "project")
    yield workspace
    workspace.db.close()


@pytest.fixture
def yolo(tmp_path):
    """One labelled image in each of two splits."""
    folder = tmp_path / "set"
    for split in ("train", "test"):
        picture(folder / split / "images/a.jpg")
        write(folder / split / "labels/a.txt", ROW)
    write(folder / "data.yaml", "train: train/images\ntest: test/images\nnames: [zebra, ant]")
    return folder


def cards(workspace):
    return {card.name: card for card in Labels(workspace).cards()}


def class_names(workspace):
    return [found.name for found in Classes(workspace).all()]


def said(report):
    return "\n".join(f"{note.path}:{note.line}: {note.message}" for note in report.notes)


def traces(workspace):
    with workspace.db.read() as session:
        return workspace.row(session).labels_serial, session.scalar(
            select(func.count(ChangeRow.id))
        )


def test_a_plain_folder_goes_to_the_pool_but_for_its_bad_files(workspace, tmp_path):
    names = ["a/001.jpg", "test/001.jpg", "x #1%.jpg", "x #1%.png"]
    for name in names:
        picture(tmp_path / "photos" / name)
    write(tmp_path / "photos/cut.jpg", (tmp_path / "photos/a/001.jpg").read_bytes()[:-40])
    write(tmp_path / "photos/._x.jpg", "junk")
    report = add_source(workspace, tmp_path / "photos")
    assert (report.format, report.added, report.labeled) == ("images", 4, 0)
    assert [note.path for note in report.notes] == [str(tmp_path / "photos/cut.jpg")]
    found = [(name, card.split, card.path) for name, card in cards(workspace).items()]
    assert found == [(name, "pool", str(tmp_path / "photos" / name)) for name in names]


@pytest.mark.parametrize(
    ("source", "cause"),
    [("gone", "does not exist"), ("empty", "holds no images"), ("bad", "a.jpg: The file is empty")],
)
def test_nothing_to_add_is_an_error_with_the_cause(workspace, tmp_path, source, cause):
    write(tmp_path / "empty/notes.txt", "")
    write(tmp_path / "bad/a.jpg", "")
    with pytest.raises(VilodError, match=cause):
        add_source(workspace, tmp_path / source)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid such names")
def test_a_name_that_is_not_utf8_is_reported(workspace, yolo):
    picture(yolo / "a.jpg").rename(yolo / os.fsdecode(b"caf\xe9.jpg"))
    report = add_source(workspace, yolo)
    assert report.added == 2
    assert "Rename it" in report.model_dump_json()


@pytest.mark.parametrize(
    ("part", "split", "expected"),
    [
        ("", None, ["test", "pool"]),
        ("data.yaml", "val", ["val", "val"]),
        ("train", None, ["pool"]),
        ("test/images", None, ["test"]),
        ("test/images/a.jpg", "pool", ["pool"]),
    ],
)
def test_any_part_of_a_data_set_comes_with_its_labels(workspace, yolo, part, split, expected):
    report = add_source(workspace, yolo / part, split=split)
    assert (report.format, report.labeled, report.boxes) == ("yolo", len(expected), len(expected))
    assert class_names(workspace) == ["zebra", "ant"]
    found = cards(workspace).values()
    assert [card.split for card in found] == expected
    assert {(card.state, card.boxes[0].origin, card.boxes[0].x2) for card in found} == {
        ("done", "import", 60)
    }


def test_adding_again_reads_and_changes_nothing(workspace, yolo, monkeypatch):
    add_source(workspace, yolo)
    before = traces(workspace)
    monkeypatch.setattr(scan, "probe", None)
    report = add_source(workspace, yolo)
    assert (report.added, report.known, report.labeled, report.notes) == (0, 2, 0, [])
    assert traces(workspace) == before


def test_adding_again_picks_up_images_and_labels(workspace, yolo):
    add_source(workspace, yolo, labels=False)
    assert class_names(workspace) == []
    assert [(c.split, c.state) for c in cards(workspace).values()] == [
        ("test", "unlabeled"),
        ("pool", "unlabeled"),
    ]
    picture(yolo / "train/images/b.jpg")
    report = add_source(workspace, yolo / "train")
    assert (report.added, report.known, report.labeled) == (1, 1, 1)
    write(yolo / "train/labels/a.txt", ROW * 2)
    write(yolo / "train/labels/b.txt", "")
    report = add_source(workspace, yolo / "train")
    assert (report.added, report.labeled, report.boxes) == (0, 2, 2)


def test_a_link_and_its_target_are_one_image(workspace, yolo, tmp_path):
    link = tmp_path / "pool/other name.jpg"
    link.parent.mkdir()
    link.symlink_to(yolo / "train/images/a.jpg")
    assert add_source(workspace, link.parent).labeled == 0
    report = add_source(workspace, yolo / "train")
    assert (report.added, report.labeled) == (0, 1)
    write(link.with_suffix(".txt"), ROW * 3)
    write(link.with_name("classes.txt"), "zebra\nant")
    assert add_source(workspace, link.parent).boxes == 3
    assert [card.path for card in cards(workspace).values()] == [str(link)]


def test_only_an_explicit_split_moves_a_known_image(workspace, yolo):
    add_source(workspace, yolo)
    add_source(workspace, yolo / "test", split="val")
    add_source(workspace, yolo)
    assert cards(workspace)["test/images/a.jpg"].split == "val"


def test_a_changed_file_is_measured_again_and_keeps_its_labels(workspace, yolo):
    add_source(workspace, yolo)
    with workspace.db.write() as session:
        for row in session.scalars(select(ImageRow)).all():
            row.indexed_for, row.problem = "models", "Gone."
            session.add(PointRow(image_id=row.id, embedding=b""))
    picture(yolo / "train/images/a.jpg", size=(200, 100))
    report = add_source(workspace, yolo, labels=False)
    assert (
        said(report)
        == f"{yolo}/train/images/a.jpg:None: The file has changed. Its labels are kept: check them."
    )
    with workspace.db.read() as session:
        rows = session.execute(select(ImageRow.width, ImageRow.indexed_for, ImageRow.problem))
        assert rows.all() == [(100, "models", None), (200, None, None)]
        assert session.scalar(select(func.count(PointRow.image_id))) == 1
    write(yolo / "train/images/a.jpg", "")
    add_source(workspace, yolo)
    card = cards(workspace)["train/images/a.jpg"]
    assert (card.problem, len(card.boxes)) == ("The file is empty.", 1)


def test_a_persons_work_is_kept_and_the_conflict_listed(workspace, yolo):
    add_source(workspace, yolo)
    Labels(workspace).save(cards(workspace)["train/images/a.jpg"].id, Edit(boxes=[]))
    report = add_source(workspace, yolo)
    assert cards(workspace)["train/images/a.jpg"].boxes == []
    assert "train/images/a.jpg:None: Conflict" in said(report)


def test_model_labels_make_a_draft_and_never_replace_a_persons(workspace, yolo):
    add_source(workspace, yolo / "test")
    for split in ("train", "test"):
        write(yolo / split / "labels/a.txt", "0 0.5 0.5 0.2 0.4 0.75")
    report = add_source(workspace, yolo)
    found = [(c.state, c.boxes[0].origin, c.boxes[0].score) for c in cards(workspace).values()]
    assert found == [("done", "import", None), ("draft", "model", 0.75)]
    assert report.labeled == 0
    assert "drafts to check: 1" in said(report)
    assert "Conflict" in said(report)


@pytest.mark.parametrize("rows", [ROW + "5 0.5 0.5 0.2 0.4", "\n1 0.5 0.5 0 0"])
def test_an_image_with_unusable_labels_is_added_but_not_done(workspace, yolo, rows):
    write(yolo / "train/labels/a.txt", rows)
    report = add_source(workspace, yolo, empty_is_done=True)
    assert cards(workspace)["train/images/a.jpg"].state == "unlabeled"
    assert [(note.path, note.line) for note in report.notes] == [
        (str(yolo / "train/labels/a.txt"), 2)
    ]


def test_listed_images_without_boxes_are_done_only_on_request(workspace, tmp_path):
    for name in ("a.jpg", "b.jpg", "unlisted.jpg"):
        picture(tmp_path / "set" / name)
    polygon = annotation(bbox=None, segmentation=[[1, 1, 9, 9, 1, 9]])
    coco(tmp_path / "set/x.json", ["a.jpg", "b.jpg"], [polygon])
    report = add_source(workspace, tmp_path / "set")
    assert "1. They are unlabeled; --empty-is-done" in said(report)
    assert "enclosing box: 1" in said(report)
    add_source(workspace, tmp_path / "set", empty_is_done=True)
    assert [card.state for card in cards(workspace).values()] == ["done", "done", "unlabeled"]


def test_images_are_checked_for_the_classes_of_their_own_data_set(workspace, yolo):
    picture(yolo / "cats/b.jpg")
    coco(yolo / "cats/x.json", ["b.jpg"], [annotation()])
    assert add_source(workspace, yolo).format == "coco+yolo"
    names = {found.id: found.name for found in Classes(workspace).all()}
    unchecked = [[names[key] for key in card.unchecked] for card in cards(workspace).values()]
    assert unchecked == [["zebra", "ant"], ["cat"], ["cat"]]


def test_merged_classes_stay_merged(workspace, yolo):
    add_source(workspace, yolo)
    zebra, ant = Classes(workspace).all()
    Classes(workspace).merge(ant.id, zebra.id)
    assert add_source(workspace, yolo).labeled == 0
    assert class_names(workspace) == ["zebra"]


def test_duplicates_and_leaks_are_noted(workspace, yolo):
    for copy in ("test/images/b.jpg", "train/images/c.jpg"):
        shutil.copy(yolo / "test/images/a.jpg", yolo / copy)
    report = add_source(workspace, yolo, labels=False)
    assert report.added == 4
    assert "c.jpg:None: A leak" in said(report)
    assert "b.jpg:None: A duplicate" in said(report)


def test_a_failed_import_leaves_no_trace(workspace, yolo):
    write(yolo / "data.yaml", "names: [zebra, '']")
    with pytest.raises(VilodError, match="class name needs"):
        add_source(workspace, yolo)
    assert (cards(workspace), class_names(workspace)) == ({}, [])


def test_importing_and_exporting_do_without_torch():
    code = "import sys, vilod.project.project; print(*sys.modules)"
    assert "torch" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


@pytest.mark.parametrize(
    ("name", "format", "splits", "classes", "boxes"),
    [
        ("wildlife", "yolo", {"pool": 1052, "val": 225, "test": 227}, 4, 2685),
        ("bccd", "voc", {"pool": 205, "val": 87, "test": 72}, 3, 4886),
        ("hardhat", "coco", {"pool": 360, "test": 120}, 2, 2362),
        ("boards", "coco", {"pool": 224, "test": 112}, 8, 338),
    ],
)
def test_real_data_sets(workspace, data, name, format, splits, classes, boxes):
    report = add_source(workspace, data / name)
    assert (report.format, report.labeled, report.boxes) == (format, sum(splits.values()), boxes)
    assert Counter(card.split for card in cards(workspace).values()) == splits
    assert len(class_names(workspace)) == classes


def test_a_moved_folder_keeps_its_labels_and_a_copied_one_is_new(workspace, tmp_path):
    for name in ("a.jpg", "b.jpg"):
        picture(tmp_path / "old" / name)
    add_source(workspace, tmp_path / "old")
    Labels(workspace).save(2, Edit(state="done"))
    (tmp_path / "old/a.jpg").rename(tmp_path / "old/c.jpg")
    (tmp_path / "old").rename(tmp_path / "new")

    assert add_source(workspace, tmp_path / "new").added == 0
    assert [(card.path, card.state) for card in Labels(workspace).cards()] == [
        (str(tmp_path / "new/c.jpg"), "unlabeled"),
        (str(tmp_path / "new/b.jpg"), "done"),
    ]
    shutil.copytree(tmp_path / "new", tmp_path / "copy")
    assert add_source(workspace, tmp_path / "copy").added == 2
