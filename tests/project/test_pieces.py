"""Videos and tiles, from import to export."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

from tests.media.clips import scene, write_video
from tests.support import box
from vilod import VilodError
from vilod.project.records import Edit

BOXES = [[10, 10, 30, 30], [60, 40, 70, 20], [85, 110, 10, 10], [20, 125, 150, 50]]


@pytest.fixture
def project(empty_project):
    return empty_project


@pytest.fixture
def clip(tmp_path):
    return write_video(tmp_path / "videos" / "clip.mp4", [scene(n // 2) for n in range(12)], rate=2)


@pytest.fixture
def large(tmp_path):
    """A COCO set of one image, which makes four tiles of 100 pixels."""
    folder = tmp_path / "large"
    folder.mkdir()
    scene(0, (180, 180)).save(folder / "field.png")
    coco = {
        "images": [{"id": 1, "file_name": "field.png"}],
        "categories": [{"id": 1, "name": "cat"}],
        "annotations": [{"image_id": 1, "category_id": 1, "bbox": bbox} for bbox in BOXES],
    }
    (folder / "labels.json").write_text(json.dumps(coco))
    return folder


def pieces(project):
    return sorted(project.folder.glob("pieces/*/*"))


def exported(project, out, **options):
    report = project.export("coco", out, **options)
    (coco,) = (json.loads(file.read_text()) for file in out.rglob("*.json"))
    names = [image["file_name"].split("/")[-1] for image in coco["images"]]
    return names, sorted(found["bbox"] for found in coco["annotations"]), " ".join(report.notes)


def test_each_frame_knows_its_video_and_time(project, clip):
    assert project.add(clip, every=0.5).added == 6
    cards = project.labels.cards()
    assert [(c.frame.video, c.frame.seconds) for c in cards] == [(str(clip), n) for n in range(6)]
    assert cards[1].name == "clip_000001000.jpg"


def test_adding_a_video_again_repeats_no_frame(project, clip, tmp_path):
    project.add(clip, every=2, split="test")
    shutil.copy(clip, clip.with_name("copy.mov"))
    assert project.add(clip.parent).added == 0
    assert project.add(shutil.make_archive(tmp_path / "videos", "zip", clip.parent)).added == 0
    moved = clip.rename(tmp_path / "renamed.mp4")
    assert project.add(moved, every=1).added == 3
    assert {(c.frame.video, c.split) for c in project.labels.cards()} == {(str(moved), "test")}


def test_a_bad_video_is_named_and_the_rest_added(project, clip):
    clip.with_name("broken.mp4").write_text("nothing")
    report = project.add(clip.parent)
    assert report.added == 6
    assert [n.path for n in report.notes if n.kind == "left_out"] == [f"{clip.parent}/broken.mp4"]
    with pytest.raises(VilodError, match="not a video"):
        project.add(clip.with_name("broken.mp4"))


def test_the_real_video_yields_frames(project, data):
    project.add(data / "video")
    seconds = [card.frame.seconds for card in project.labels.cards()]
    assert 12 < len(seconds) < 25, "cars pass, and between them the road is empty"
    assert seconds[-1] > 25


@pytest.mark.parametrize(
    ("source", "tile", "count"), [("clip", None, 6), ("clip", 240, 12), ("large", 100, 4)]
)
def test_a_dry_run_and_an_undo_leave_no_pieces(project, request, source, tile, count):
    source = request.getfixturevalue(source)
    assert project.add(source, tile=tile, dry_run=True).added == count
    assert not pieces(project)
    report = project.add(source, tile=tile)
    assert (report.added, project.add(source).added) == (count, 0)
    assert project.imports.undo(report.id).removed == count
    assert not pieces(project)
    assert project.add(source, tile=tile).added == count


def test_an_undo_keeps_the_frame_that_was_labelled(project, clip):
    report = project.add(clip)
    project.labels.save(2, Edit())
    project.imports.undo(report.id)
    assert [str(file) for file in pieces(project)] == [project.labels.card(2).path]
    assert project.add(clip).added == 5


def test_boxes_are_cut_onto_tiles_and_joined_in_an_export(project, large, tmp_path):
    project.add(large, tile=100)
    card = project.labels.card(2)
    assert (card.tile.image, card.tile.x, card.tile.y) == (str(large / "field.png"), 80, 0)
    assert [(b.x1, b.y1, b.x2, b.y2) for b in card.boxes] == [(0, 40, 50, 60)]
    with Image.open(card.path) as tile:
        assert np.array_equal(tile, scene(0, (180, 180)).crop((80, 0, 180, 100)))
    assert exported(project, tmp_path / "out")[:2] == (["field.png"], sorted(BOXES))
    assert len(exported(project, tmp_path / "tiles", tiles=True)[0]) == 4
    again = project.add(tmp_path / "out")
    assert (again.added, again.labeled) == (0, 0)


def test_a_partly_done_image_is_exported_as_its_done_tiles(project, large, tmp_path):
    project.add(large, tile=100, labels=False)
    project.labels.save(2, Edit(boxes=[box(project.classes.add("cat"))]))
    names, boxes, notes = exported(project, tmp_path / "out")
    assert (names, boxes) == (["field_x80_y0.png"], [[10, 10, 40, 30]])
    assert "partly done" in notes


def test_tiles_outlive_their_image_which_can_be_found_again(project, large, tmp_path):
    project.add(large, tile=100)
    large.rename(tmp_path / "elsewhere")
    assert [(p.kind, p.name) for p in project.health.check_files()] == [
        ("tiled image", "field.png")
    ]
    assert len(exported(project, tmp_path / "out")[0]) == 4
    assert project.relink(tmp_path / "elsewhere").found == 1
    assert exported(project, tmp_path / "out")[0] == ["field.png"]


def test_an_image_keeps_the_form_that_it_came_in(project, large, tmp_path):
    project.add(large, tile=100)
    assert project.add(large.rename(tmp_path / "moved"), tile=64).added == 0
    scene(1).save(tmp_path / "whole.jpg")
    project.add(tmp_path / "whole.jpg")
    report = project.add(tmp_path / "whole.jpg", tile=100)
    assert report.added == 0
    assert "keeps so" in report.notes[0].message


def test_a_tile_in_which_a_model_found_nothing_is_not_done(project, large):
    (large / "labels.json").unlink()
    (large / "classes.txt").write_text("cat\n")
    (large / "field.txt").write_text("0 0.1 0.1 0.1 0.1 0.9\n")
    project.add(large, tile=100, empty_is_done=True)
    assert [card.state for card in project.labels.cards()] == ["draft", *["unlabeled"] * 3]


@pytest.mark.parametrize(
    "options", [{"tile": 5}, {"overlap": 20}, {"tile": 100, "overlap": 60}, {"every": -1}]
)
def test_bad_options_are_named(project, large, options):
    with pytest.raises(VilodError, match=[*options][-1]):
        project.add(large, **options)
