"""What an import may replace, and under which heading it tells of the rest."""

import base64
import json

import pytest

from tests.formats.files import annotation, picture, write
from tests.support import box
from vilod.core.errors import VilodError
from vilod.project.history import MODEL_KIND, Labelling, write_labels
from vilod.project.records import Edit
from vilod.project.transfer import intake


@pytest.fixture
def project(empty_project):
    return empty_project


@pytest.fixture
def yolo(tmp_path):
    picture(tmp_path / "set/a.jpg")
    write(tmp_path / "set/a.txt", "0 0.5 0.5 0.2 0.4")
    write(tmp_path / "set/classes.txt", "cat\ndog")
    return tmp_path / "set"


def said(report, kind):
    return " ".join(note.message for note in report.notes if note.kind == kind)


def edit_taken_back(project):
    project.labels.save(1, Edit(boxes=[]))
    project.labels.undo(1)


def merge_taken_back(project):
    project.classes.merge(1, 2)
    project.classes.unmerge(1)


def model_labels(project):
    with project.workspace.db.write() as session:
        change = project.workspace.image(session, 1), Labelling("draft", None, None, [])
        write_labels(project.workspace, session, [change], MODEL_KIND)


def model_labels_taken_back(project):
    model_labels(project)
    project.labels.undo(1)


def model_labels_edited(project):
    model_labels(project)
    project.labels.save(1, Edit(boxes=[box()], state="draft"))


def import_taken_back(project):
    project.labels.undo(1)


@pytest.mark.parametrize(
    ("since", "replaced"),
    [
        (edit_taken_back, True),
        (merge_taken_back, True),
        (model_labels, True),
        (model_labels_taken_back, True),
        (model_labels_edited, False),
        (import_taken_back, False),
    ],
)
def test_only_a_person_s_standing_work_is_in_an_import_s_way(project, yolo, since, replaced):
    project.add(yolo)
    since(project)
    write(yolo / "a.txt", "1 0.5 0.5 0.6 0.4")
    report = project.add(yolo)
    assert (report.labeled == 1, not said(report, "conflict")) == (replaced, replaced)


def test_what_was_not_taken_is_left_out_and_the_rest_to_check(project, tmp_path):
    picture(tmp_path / "set/a.jpg")
    images = [{"id": 1, "file_name": "a.jpg", "width": 300, "height": 90}]
    images += [{"id": 2, "file_name": "gone.jpg"}]
    content = {"images": images, "categories": [{"id": 1, "name": "cat"}]}
    content["annotations"] = [annotation(), annotation(bbox=(5, 5, 0, 9)), annotation(2)]
    write(tmp_path / "set/coco.json", json.dumps(content))
    report = project.add(tmp_path / "set")
    assert "gone.jpg" in said(report, "left_out")
    assert "Dropped a box" in said(report, "left_out")
    assert said(report, "warning") == "a.jpg is 100 × 50, not 300 × 90. Check its boxes."


@pytest.mark.parametrize("gap", ["\u00a0", "\u202f", "\u3000", "  ", "\t", "\n  ", " \u200b"])
def test_an_odd_space_makes_no_second_class(project, yolo, gap):
    write(yolo / "data.yaml", json.dumps({"names": ["hard hat", f"hard{gap}hat"]}))
    (yolo / "classes.txt").unlink()
    report = project.add(yolo)
    assert report.new_classes == ["hard hat"]
    assert "share a name" in said(report, "warning")


def test_an_uploaded_folder_gives_up_the_images_in_its_labelme_files(project, tmp_path):
    picture(tmp_path / "a.jpg")
    shape = {"label": "cat", "shape_type": "rectangle", "points": [[5, 5], [20, 20]]}
    data = base64.b64encode((tmp_path / "a.jpg").read_bytes()).decode()
    file = write(tmp_path / "a.json", json.dumps({"shapes": [shape], "imageData": data}))
    with file.open("rb") as content:
        intake.receive(project.workspace, "drop", "pets/a.json", content)
    for dry_run in (True, False):
        report = project.add(intake.upload_folder(project.workspace, "drop"), dry_run=dry_run)
        assert (report.added, report.boxes) == (1, 1)
        assert "out of LabelMe files: 1" in said(report, "summary")


def test_tiles_with_a_scrap_of_a_box_are_no_news_the_second_time(project, yolo):
    picture(yolo / "a.jpg", (180, 100))
    write(yolo / "a.txt", "0 0.25 0.5 0.45 0.4")
    first = project.add(yolo, tile=100)
    assert [found.ignore for found in project.labels.card(2).boxes] == [True]
    assert project.add(yolo).id is None
    assert project.imports.undo(first.id).removed == 2


def test_a_leak_among_tiles_names_their_images(project, yolo):
    picture(yolo / "a.jpg", (180, 100))
    project.add(yolo, tile=100)
    copy = write(yolo.parent / "copy.jpg", (yolo / "a.jpg").read_bytes())
    assert "duplicate a_x0_y0.jpg" in said(project.add(copy, tile=100, split="test"), "warning")


def test_an_export_counts_drafts_and_is_not_named_like_a_label_file(project, yolo, tmp_path):
    picture(yolo / "b.jpg")
    project.add(yolo)
    project.labels.save(2, Edit(boxes=[box()], state="draft"))
    (note,) = project.export("coco", tmp_path / "out").notes
    assert note.startswith("Drafts left out")
    with pytest.raises(VilodError, match="Name a folder"):
        project.export("coco", tmp_path / "labels.json")


def test_a_new_class_that_looks_like_another_is_told(project, yolo):
    write(yolo / "classes.txt", "red fox\nRed_Fox.\nfox")
    told = "“Red_Fox.” and “red fox” are two classes. If one is meant, merge them."
    assert said(project.add(yolo), "summary") == told
    assert not said(project.add(yolo), "summary")
