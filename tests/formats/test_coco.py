import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO

from tests.formats.files import Read, annotation, coco, picture, write
from vilod.core.errors import VilodError
from vilod.formats.coco import write_predictions
from vilod.formats.text import LabelError
from vilod.media.images import load, probe

BOX = [("cat", 10, 10, 30, 30)]


def single(folder, annotations, image="a.jpg", **more):
    picture(folder / "a.jpg")
    return Read(coco(folder / "x.json", [image], annotations, **more))


def test_ids_of_every_kind(tmp_path):
    categories = [{"id": 10**15, "name": "c"}, {"id": 0, "name": "a"}, {"id": 7, "name": 1}]
    annotations = [annotation("x-1", key) for key in (0, "7", 7.0, 10**15)]
    read = single(tmp_path, annotations, {"id": "x-1", "file_name": "a.jpg"}, categories=categories)
    assert read.classes == ["a", "1", "c"]
    assert [box[0] for box in read.boxes["a.jpg"]] == ["a", "1", "1", "c"]


def test_an_image_without_annotations_is_unlabeled(tmp_path):
    read = single(tmp_path, [])
    assert (read.boxes, list(read.splits)) == ({}, ["a.jpg"])


def test_the_box_is_used_whatever_the_segmentation(tmp_path):
    rle = annotation(segmentation={"counts": "abc", "size": [50, 100]}, iscrowd=1)
    polygon = annotation(bbox=[], segmentation=[[10, 10, 30, 12, 20, 30]])
    turned = annotation(bbox=[15, 10, 10, 20], attributes={"rotation": 90})
    read = single(tmp_path, [rle, annotation(segmentation=[]), polygon, turned])
    assert read.boxes["a.jpg"] == [*BOX * 3, ("cat", 10, 15, 30, 25)]
    assert [box.ignore for box in read.labels["a.jpg"]] == [True, False, False, False]


@pytest.mark.parametrize("parent", ["pets", "dog"])
def test_an_unused_parent_is_no_class_but_an_unused_child_is(tmp_path, parent):
    categories = [{"id": 0, "name": parent, "supercategory": "none"}]
    categories += [{"id": 1, "name": "cat", "supercategory": parent}]
    categories += [{"id": 2, "name": "dog", "supercategory": parent}]
    assert single(tmp_path, [annotation()], categories=categories).classes == ["cat", "dog"]


@pytest.mark.parametrize(
    "name",
    [
        "sub/a.jpg",
        "sub\\a.jpg",
        "./images/sub/a.jpg",
        "../images/sub/a.jpg",
        "C:\\x\\a.jpg",
        "old/a.jpg",
    ],
)
def test_file_names_are_resolved(tmp_path, name):
    picture(tmp_path / "images/sub/a.jpg")
    file = coco(tmp_path / "annotations/x.json", [name], [annotation()])
    assert Read(file).boxes == Read(tmp_path).boxes == {"images/sub/a.jpg": BOX}


def test_missing_images_are_reported_and_outside_ones_refused(tmp_path):
    outside = picture(tmp_path / "private.jpg")
    picture(tmp_path / "set/a.jpg")
    names = ["a.jpg", "gone.jpg", "../private.jpg", str(outside)]
    coco(tmp_path / "set/x.json", names, [annotation(key) for key in (1, 2, 3, 4, 5)])
    read = Read(tmp_path / "set")
    assert (read.boxes, list(read.splits)) == ({"a.jpg": BOX}, ["a.jpg"])
    assert "“gone.jpg” is missing" in read.said
    assert read.said.count("outside the data set") == 2
    assert "not listed: 1" in read.said


@pytest.mark.parametrize("place", ["annotations/instances_{}.json", "{}/_annotations.coco.json"])
def test_namesakes_in_other_splits_are_kept_apart(tmp_path, place):
    for name in ("train2017/1.jpg", "val2017/1.jpg", "val2017/2.jpg", "test2017/1.jpg"):
        picture(tmp_path / name)
    coco(tmp_path / place.format("train2017"), ["1.jpg", "2.jpg"], [annotation(1), annotation(2)])
    coco(tmp_path / place.format("val2017"), ["1.jpg"], [annotation(bbox=[0, 0, 5, 5])])
    read, small = Read(tmp_path), [("cat", 0, 0, 5, 5)]
    assert read.boxes == {"train2017/1.jpg": BOX, "val2017/1.jpg": small}
    assert list(read.splits.values()) == ["test", "pool", "val", "val"]
    assert Read(tmp_path / "val2017").boxes == {"1.jpg": small}


def test_a_name_that_fits_two_images_is_not_guessed(tmp_path):
    picture(tmp_path / "a/1.jpg")
    picture(tmp_path / "b/1.jpg")
    coco(tmp_path / "x.json", ["1.jpg"], [annotation()])
    read = Read(tmp_path)
    assert read.boxes == {}
    assert "its namesakes" in read.said


def test_a_persons_labels_go_before_predictions_in_the_same_folder(tmp_path):
    coco(tmp_path / "a-predictions.json", ["a.jpg"], [annotation(score=0.9)] * 2)
    single(tmp_path, [annotation()])
    read = Read(tmp_path)
    assert read.boxes == {"a.jpg": BOX}
    assert "Both x.json and a-predictions.json" in read.said


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_boxes_stated_for_the_unrotated_image_are_turned(tmp_path, orientation):
    stored, exif = Image.new("RGB", (100, 50)), Image.Exif()
    stored.paste("white", (10, 5, 30, 15))
    exif[274] = orientation
    stored.save(tmp_path / "a.png", exif=exif)
    expected = load(probe(tmp_path / "a.png"), (50, 100)).getbbox()
    x1, y1, x2, y2 = expected
    for size, bbox in (((100, 50), [10, 5, 20, 10]), ((50, 100), [x1, y1, x2 - x1, y2 - y1])):
        image = {"id": 1, "file_name": "a.png", "width": size[0], "height": size[1]}
        read = Read(coco(tmp_path / "x.json", [image], [annotation(bbox=bbox)]))
        assert (read.boxes, read.said) == ({"a.png": [("cat", *expected)]}, "")


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (annotation(category_id=9), "category id 9"),
        (annotation(bbox=[1, 2, 3]), "four numbers"),
        (annotation(bbox=[1, 2, 3, None]), "None is not a number"),
        (annotation(bbox=None), "neither a `bbox` nor a polygon"),
    ],
)
def test_a_bad_annotation_is_named_and_its_image_gets_no_labels(tmp_path, bad, cause):
    read = single(tmp_path, [annotation(), bad])
    assert read.boxes == {}
    assert "a.jpg" in read.said
    assert cause in read.said


def test_fractions_are_not_taken_for_pixels(tmp_path):
    with pytest.raises(LabelError, match="fractions"):
        single(tmp_path, [annotation(bbox=[0.1, 0.1, 0.5, 0.5])])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"images": [\n{"file_name": ', "line 2: This is not valid JSON"),
        ("[1, 2]", "not a coco or labelstudio data set"),
        ('{"images": [{"id": 1}], "categories": []}', "has no `file_name`"),
    ],
)
def test_a_file_that_is_not_coco_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(VilodError, match=cause):
        Read(write(tmp_path / "x.json", text))


def test_an_empty_annotation_file_is_reported_but_other_broken_json_is_not(tmp_path):
    picture(tmp_path / "test/a.jpg")
    write(tmp_path / "test/_annotations.coco.json", "")
    write(tmp_path / "settings.json", "// not ours")
    read = Read(tmp_path)
    assert [remark.path.name for remark in read.remarks] == ["_annotations.coco.json"]
    assert read.splits == {"test/a.jpg": "test"}


def test_predictions_load_in_pycocotools(tmp_path):
    found = np.array([[1, 2, 11, 22]], np.float32), np.array([1]), np.array([0.5], np.float32)
    nothing = tuple(array[:0] for array in found)
    path = tmp_path / "new/p.json"
    write_predictions(
        path, ["cat", "斑马"], [("a/é.jpg", 100, 50, *found), ("b.jpg", 9, 9, *nothing)]
    )
    loaded = COCO(path)
    [box] = loaded.anns.values()
    assert (box["bbox"], box["score"], box["area"]) == ([1, 2, 10, 20], 0.5, 200)
    assert loaded.cats[box["category_id"]]["name"] == "斑马"
    assert [image["file_name"] for image in loaded.imgs.values()] == ["a/é.jpg", "b.jpg"]
    with pytest.raises(VilodError, match="Can't write"):
        write_predictions(path.parent, [], [])
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [path]
