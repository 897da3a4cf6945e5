import base64
import json
import shutil

import pytest

from tests.formats.files import Read, picture, write
from vilod.core.errors import VilodError

BOX = [("cat", 10, 10, 30, 30)]


def shape(kind="rectangle", points=((30, 10), (10, 30)), **more):
    return {"label": "cat", "shape_type": kind, "points": points} | more


def labelme(path, *shapes, **more):
    content = {"shapes": shapes, "imagePath": "..\\..\\wrong.jpg", "imageData": None}
    return write(path, json.dumps(content | {"imageWidth": 100, "imageHeight": 50} | more))


def single(folder, *shapes):
    picture(folder / "a.jpg")
    labelme(folder / "a.json", *shapes)
    return Read(folder)


@pytest.mark.parametrize(
    "shapes",
    [
        [shape()],
        [shape(points=[(10, 10), (30, 10), (30, 30), (10, 30)], score=None)],
        [shape(None, [(10, 10), (30, 12), (20, 30)])],
        [shape("circle", [(20, 20), (26, 28)])],
        [shape("polygon", [(x, x), (x + 5, x), (x, x + 5)], group_id=0) for x in (10, 25)],
    ],
)
def test_shapes_give_their_enclosing_box(tmp_path, shapes):
    read = single(tmp_path, *shapes)
    assert (read.format, read.boxes, read.said) == ("labelme", {"a.jpg": BOX}, "")


def test_no_shape_is_nothing_here_but_only_a_point_is_not(tmp_path):
    assert single(tmp_path).boxes == {"a.jpg": []}
    read = single(tmp_path, shape("point", [(1, 1)]), shape("line"))
    assert read.boxes == {}
    assert "left out: 2" in read.said


def test_files_in_a_folder_of_their_own_with_a_list_of_labels(tmp_path):
    picture(tmp_path / "photos/a.jpg")
    labelme(tmp_path / "json/a.json", shape())
    write(tmp_path / "labels.txt", "__ignore__\n_background_\nzebra\ncat")
    write(tmp_path / "photos/a.json", '{"title": "what a photo library keeps"}')
    read = Read(tmp_path)
    assert (read.boxes, read.classes, read.said) == ({"photos/a.jpg": BOX}, ["zebra", "cat"], "")


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (shape(points=[1, 2, 3, 4]), "x and y pairs"),
        (shape(points=[(1, 2)]), "several pairs"),
        (shape(label=""), "no class"),
        (shape(score=80), "80 is no confidence"),
        ("text", "Entry 2 of `shapes` has no `points`"),
    ],
)
def test_a_bad_shape_is_named_and_its_image_gets_no_labels(tmp_path, bad, cause):
    read = single(tmp_path, shape(), bad)
    assert read.boxes == {}
    assert cause in read.said


def test_an_embedded_image_is_named_in_a_folder_and_taken_from_a_zip(tmp_path, empty_project):
    folder = tmp_path / "set"
    image = base64.b64encode(picture(tmp_path / "original.png").read_bytes()).decode()
    labelme(folder / "b.json", shape(), imageData=image)
    with pytest.raises(VilodError, match="Zip the folder"):
        Read(folder)
    assert "b.json:None: Its image exists only inside" in single(folder, shape()).said
    report = empty_project.add(shutil.make_archive(folder, "zip", folder))
    assert (report.added, report.labeled, report.boxes) == (2, 2, 2)
    assert sorted(file.name for file in folder.iterdir()) == ["a.jpg", "a.json", "b.json"]
