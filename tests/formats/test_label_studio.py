import json

import pytest

from tests.formats.files import Read, picture, write

BOX = [("cat", 10, 10, 30, 40)]
SIZE = {"original_width": 100, "original_height": 50}
PLACE = {"x": 10, "y": 20, "width": 20, "height": 60, "rotation": 0}


def region(name="cat", **value):
    return {"type": "rectanglelabels", "value": PLACE | {"rectanglelabels": [name]} | value} | SIZE


def task(*regions, image="/data/upload/3/ab12cd34-a.jpg", **more):
    return {"data": {"photo": image}, "annotations": [{"result": list(regions)}]} | more


def read_tasks(folder, *tasks, images=("a.jpg",)):
    for name in images:
        picture(folder / name)
    write(folder / "project-3-at-2024.json", json.dumps(tasks))
    return Read(folder)


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("/data/upload/3/ab12cd34-x.jpg", "x.jpg"),
        ("/data/upload/3/ab12cd34-x.jpg", "media/ab12cd34-x.jpg"),
        ("/data/upload/3/ab12cd34-caf%C3%A9_1.jpg", "café (1).jpg"),
        ("/data/local-files/?d=home/ann/set/b/x%20%23.jpg", "b/x #.jpg"),
        ("http://localhost:8080/data/local-files/?d=set%5Cb%5Cx.jpg", "b/x.jpg"),
        ("https://example.com/b/x%20y.jpg?signature=1", "x y.jpg"),
        ("s3://bucket/b/x%20y.jpg", "b/x%20y.jpg"),
    ],
)
def test_addresses_lead_to_the_users_own_files(tmp_path, address, name):
    read = read_tasks(tmp_path, task(region(), image=address), images=[name])
    assert (read.format, read.boxes, read.said) == ("labelstudio", {name: BOX}, "")


def test_a_missing_image_is_not_mistaken_for_its_namesake(tmp_path):
    tasks = [task(region(part), image=f"/data/local-files/?d=set/{part}/1.jpg") for part in "ab"]
    tasks += [task(region(), image=f"s3://bucket/{part}/2.jpg") for part in "cd"]
    read = read_tasks(tmp_path, *tasks, images=["b/1.jpg", "2.jpg"])
    assert read.boxes == {"b/1.jpg": [("b", 10, 10, 30, 40)]}
    assert "“set/a/1.jpg” is missing" in read.said
    assert "c/2.jpg” can't be told" in read.said


@pytest.mark.parametrize(
    "regions",
    [
        [region(x=30, y=20, width=30, height=40, rotation=90)],
        [{"value": {"points": [[10, 20], [30, 25], [20, 80]], "polygonlabels": ["cat"]}}],
        [{"value": {"x": 20, "y": 50, "radiusX": 10, "radiusY": 30, "ellipselabels": ["cat"]}}],
        [{"value": PLACE}, {"value": PLACE | {"labels": ["cat"]}}],
        [region(), {"value": PLACE | {"choices": ["sleeping"]}}],
        [region() | {"original_width": 1000, "original_height": 500}],
    ],
)
def test_regions_give_their_enclosing_box(tmp_path, regions):
    read = read_tasks(tmp_path, task(*regions))
    assert (read.boxes, read.said) == ({"a.jpg": BOX}, "")


def test_percent_of_the_unrotated_image_are_turned(tmp_path):
    picture(tmp_path / "a.jpg", orientation=6)
    assert read_tasks(tmp_path, task(region()), images=[]).boxes["a.jpg"] == [
        ("cat", 10, 10, 40, 30)
    ]


MINE, GUESS = {"result": [region() | {"score": 0.9}]}, {"result": [region("dog")], "score": 0.5}
POINT = {"value": {"x": 1, "y": 1, "width": 0.3, "keypointlabels": ["nose"]}}


@pytest.mark.parametrize(
    ("annotations", "predictions", "expected", "said"),
    [
        ([], [7], None, ""),
        ([{"result": []}], [GUESS], [], ""),
        ([{"result": [], "was_cancelled": True}], [], None, "skipped"),
        ([MINE], [GUESS], [("cat", None)], ""),
        ([], [GUESS], [("dog", 0.5)], ""),
        ([], [{"result": [region()]}], [("cat", 1)], ""),
        ([], [{"result": []}], None, ""),
        ([GUESS, MINE], [], [("cat", None)], "several annotations"),
        ([MINE | {"ground_truth": True}, GUESS], [], [("cat", None)], "several annotations"),
        ([{"result": [POINT]}], [], None, "left out: 1"),
        ([{"result": [region(), {"value": {"rle": [1]}}]}], [], None, "Brush masks"),
        ([{"result": [region(), {"value": PLACE | {"x": 1}}]}], [], None, "has no class"),
        ([{"result": [region(x=None)]}], [], None, "a.jpg: None is not a number"),
    ],
)
def test_whose_labels_a_task_has(tmp_path, annotations, predictions, expected, said):
    read = read_tasks(tmp_path, task(annotations=annotations, predictions=predictions))
    boxes = read.labels.get("a.jpg")
    assert (boxes and [(box.name, box.score) for box in boxes]) == expected
    assert said in read.said and bool(said) == bool(read.said)


def test_json_min(tmp_path):
    rows = [
        {"image": "/data/upload/1/ab12cd34-a.jpg", "annotation_id": key, "boxes": [value | SIZE]}
        for key, value in enumerate([region("dog")["value"], region()["value"]])
    ]
    bare = {"image": "/data/upload/1/ab12cd34-b.jpg", "annotation_id": 3}
    read = read_tasks(tmp_path, *rows, bare, images=["a.jpg", "b.jpg"])
    assert read.boxes == {"a.jpg": BOX}


def test_a_file_for_each_task_makes_one_data_set(tmp_path):
    for name in ("b", "a"):
        picture(tmp_path / f"img/{name}.jpg")
        write(tmp_path / f"ann/{name}.json", json.dumps(task(region(name), image=f"{name}.jpg")))
    read = Read(tmp_path)
    assert (read.classes, len(read.boxes), read.said) == (["a", "b"], 2, "")
