from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from pycocotools.coco import COCO

from tests.formats.files import annotation, coco, picture, write
from vilod.core.detections import Detections
from vilod.core.errors import VilodError
from vilod.formats import FORMAT_NAMES
from vilod.project.class_list import Classes
from vilod.project.labels import Labels
from vilod.project.learning.stored_detections import pack_detections
from vilod.project.transfer.exporting import export_dataset, unique_stems
from vilod.project.transfer.importing import add_source
from vilod.project.workspace import Workspace
from vilod.store.schema import ModelRow, PredictionRow


@pytest.fixture
def workspace(tmp_path):
    """Five done images with clashing names, one of them empty; a draft; an unlabeled one."""
    folder = tmp_path / "set"
    rows = "2 0.5 0.5 0.2 0.4"
    labelled = {"a/001": rows, "b/001": "0 0.2 0.2 0.2 0.2", "x": rows, "test/é #1.2": ""}
    for stem, text in (labelled | {"draft": f"{rows} 0.9"}).items():
        picture(folder / f"{stem}.jpg")
        write(folder / f"{stem}.txt", text)
    picture(folder / "x.png", orientation=6)
    picture(folder / "unlabeled.jpg")
    write(folder / "classes.txt", "zebra\nunused\n../no")
    workspace = Workspace(tmp_path / "project")
    add_source(workspace, folder)
    yield workspace
    workspace.db.close()


def content(workspace):
    names = {found.id: found.name for found in Classes(workspace).all()}
    images = {
        Path(c.path).read_bytes(): (
            c.split,
            [(names[b.class_id], b.x1, b.y1, b.x2, b.y2) for b in c.boxes],
        )
        for c in Labels(workspace).cards()
        if c.state == "done"
    }
    return list(names.values()), images


def tree(folder):
    return {
        p.relative_to(folder).as_posix(): p.is_file() and p.read_bytes() for p in folder.rglob("*")
    }


@pytest.mark.parametrize("format", FORMAT_NAMES)
def test_an_export_imports_to_the_same_thing(workspace, tmp_path, format):
    report = export_dataset(workspace, format, tmp_path / "out")
    assert (report.images, report.boxes) == (5, 4)
    assert "Images whose EXIF orientation a reader must apply: 1." in report.notes
    assert len(list((tmp_path / "out").rglob("é #1.2.jpg"))) == 1
    other = Workspace(tmp_path / "other")
    again = add_source(other, tmp_path / "out")
    assert (again.format, again.added, again.notes) == (format, 5, [])
    assert content(other) == content(workspace)
    other.db.close()


def test_coco_is_one_file_a_split_that_pycocotools_loads(workspace, tmp_path):
    export_dataset(workspace, "coco", tmp_path / "out")
    files = {file.parent: COCO(file) for file in (tmp_path / "out").rglob("*.json")}
    assert {folder.name: len(file.imgs) for folder, file in files.items()} == {
        "train": 4,
        "test": 1,
    }
    for folder, file in files.items():
        assert [found["name"] for found in file.cats.values()] == ["zebra", "unused", "../no"]
        assert all((folder / image["file_name"]).is_file() for image in file.imgs.values())


def test_yolo_without_a_validation_split_still_names_one(workspace, tmp_path):
    report = export_dataset(workspace, "yolo", tmp_path / "out")
    assert yaml.safe_load((tmp_path / "out/data.yaml").read_bytes()) == {
        "train": "images/train",
        "val": "images/train",
        "test": "images/test",
        "names": {0: "zebra", 1: "unused", 2: "../no"},
    }
    assert "`val` repeats `train`" in report.notes[0]


def test_what_a_format_cannot_hold_is_counted(workspace, tmp_path):
    picture(tmp_path / "more/c.jpg")
    boxes = [annotation(iscrowd=1), annotation(attributes={"difficult": True})]
    add_source(workspace, coco(tmp_path / "more/x.json", ["c.jpg"], boxes))
    report = export_dataset(workspace, "yolo", tmp_path / "out")
    assert report.boxes == 5
    assert "Ignore regions left out, as this format has none: 1." in report.notes
    assert "Difficult boxes written as ordinary ones: 1." in report.notes
    assert "Images that were not checked for every class: 6." in report.notes


def test_an_image_that_changed_is_left_out_and_named(workspace, tmp_path):
    picture(tmp_path / "set/x.jpg", size=(9, 9))
    report = export_dataset(workspace, "coco", tmp_path / "out")
    assert report.images == 4
    assert "x.jpg: The file has changed" in report.notes[0]


def test_nothing_done_and_unknown_formats_are_errors(workspace, tmp_path):
    with pytest.raises(VilodError, match=r"Use coco, .*, yolo"):
        export_dataset(workspace, "kitti", tmp_path / "out")
    empty = Workspace(tmp_path / "empty")
    with pytest.raises(VilodError, match="No image is done"):
        export_dataset(empty, "coco", tmp_path / "out")
    empty.db.close()
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("out", "cause"), [("set", "didn't write"), ("set/x.jpg", "is a file")])
def test_other_peoples_files_are_never_written_over(workspace, tmp_path, out, cause):
    before = tree(tmp_path / "set")
    with pytest.raises(VilodError, match=cause):
        export_dataset(workspace, "coco", tmp_path / out)
    assert tree(tmp_path / "set") == before


def test_exporting_again_replaces_our_files_and_keeps_the_users(workspace, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    export_dataset(workspace, "yolo", out)
    theirs = ["runs/best.pt", "images/train/mine.jpg"]
    for name in [*theirs, "labels/train.cache"]:
        write(out / name, "theirs")
    export_dataset(workspace, "coco", out)
    export_dataset(workspace, "coco", tmp_path / "clean")
    extra = {name: data for name, data in tree(out).items() if name not in tree(tmp_path / "clean")}
    assert {name: data for name, data in extra.items() if data} == dict.fromkeys(theirs, b"theirs")


@pytest.mark.parametrize("reason", ["was changed after", "images of this project", "in the way"])
def test_an_export_that_has_come_to_matter_is_not_replaced(workspace, tmp_path, reason):
    out = tmp_path / "out"
    export_dataset(workspace, "yolo", out)
    if reason == "images of this project":
        add_source(workspace, picture(out / "images/train/new.jpg"))
    else:
        write(out / ("classes.txt" if reason == "in the way" else "data.yaml"), "edited")
    before = tree(out)
    with pytest.raises(VilodError, match=reason):
        export_dataset(workspace, "voc", out)
    assert tree(out) == before


def test_an_export_that_is_stopped_leaves_things_as_they_were(workspace, tmp_path):
    def stop(step, done, total):
        if done == 3:
            raise KeyboardInterrupt

    export_dataset(workspace, "yolo", tmp_path / "exports/old")
    before = tree(tmp_path / "exports")
    for name in ("old", "new"):
        with pytest.raises(KeyboardInterrupt):
            export_dataset(workspace, "coco", tmp_path / "exports" / name, progress=stop)
    assert tree(tmp_path / "exports") == before


def test_a_swap_that_fails_half_way_is_taken_back(workspace, tmp_path, monkeypatch):
    def rename(path, target, real=Path.rename):
        if target == tmp_path / "out/train":
            raise PermissionError(13, "In use")
        return real(path, target)

    export_dataset(workspace, "yolo", tmp_path / "out")
    before = tree(tmp_path / "out")
    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(VilodError, match="In use"):
        export_dataset(workspace, "coco", tmp_path / "out")
    assert tree(tmp_path / "out") == before


def test_names_change_only_where_they_must():
    names = ["a/001.jpg", "b/001.jpg", "x.jpg", "X.png", "x_2.jpg", "c/é.1.jpg", "classes.jpg"]
    assert unique_stems(names) == ["a_001", "b_001", "x", "X_3", "x_2", "é.1", "classes_2"]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.text("aA_2/ ", max_size=3).map(lambda middle: f"a{middle}a.jpg"), max_size=12))
def test_names_are_unique_whatever_the_file_system(names):
    assert len({stem.lower() for stem in unique_stems(names)}) == len(names)


def test_linked_images_are_the_sources_and_survive_another_export(workspace, tmp_path):
    before = tree(tmp_path / "set")
    for format in ("yolo", "coco"):
        export_dataset(workspace, format, tmp_path / "out", link=True)
    assert (tmp_path / "out/train/a_001.jpg").readlink() == tmp_path / "set/a/001.jpg"
    export_dataset(workspace, "coco", tmp_path / "out")
    assert not (tmp_path / "out/train/a_001.jpg").is_symlink()
    assert tree(tmp_path / "set") == before
    with pytest.raises(VilodError, match="can't hold links"):
        export_dataset(workspace, "coco", tmp_path / "out.zip", link=True)


@pytest.mark.parametrize("format", FORMAT_NAMES)
def test_model_labels_come_only_on_request_and_stay_a_models(workspace, tmp_path, format):
    unlabeled = next(card for card in Labels(workspace).cards() if card.state == "unlabeled")
    found = Detections(
        boxes=np.array([[1, 2, 30, 40], [5, 5, 9, 9]], np.float32),
        classes=np.array([0, 0]),
        scores=np.array([0.75, 0.25], np.float32),
        probabilities=np.ones((2, 1), np.float32),
    )
    with workspace.db.write() as session:
        workspace.row(session).model_version = 1
        model = {"learner": "fast", "fingerprint": "", "summary": {"thresholds": {"1": 0.5}}}
        session.add(ModelRow(project_id=workspace.id, version=1, class_ids=[1], **model))
        stored = {"model_version": 1, "confidence": 1, "detections": pack_detections(found, [1])}
        session.add(PredictionRow(image_id=unlabeled.id, **stored))
    assert export_dataset(workspace, format, tmp_path / "out").by_model == 0
    report = export_dataset(workspace, format, tmp_path / "out", model_labels=True)
    assert (report.images, report.by_model) == (7, 2)
    other = Workspace(tmp_path / "other")
    add_source(other, tmp_path / "out")
    drafts = [card for card in Labels(other).cards() if card.state == "draft"]
    assert [(b.origin, b.score) for card in drafts for b in card.boxes] == [
        ("model", 0.9),
        ("model", 0.75),
    ]
    other.db.close()
