import unicodedata

import pytest

from tests.formats.files import Read, picture, write
from vilod.core.errors import VilodError

ROW = "1 0.5 0.5 0.2 0.4\n"
BOX = [("ant", 40, 15, 60, 35)]
NAMES = "names: [zebra, ant, unused]\n"


def single(folder, rows, config=NAMES):
    picture(folder / "images/a.jpg")
    write(folder / "labels/a.txt", rows)
    write(folder / "data.yaml", config)
    return Read(folder)


@pytest.mark.parametrize(
    ("image", "labels", "config", "text"),
    [
        ("train/images/a.jpg", "train/labels/a.txt", "data.yaml", NAMES),
        (
            "images/train/a.jpg",
            "labels/train/a.txt",
            "x.yml",
            "names: {2: unused, 1: ant, 0: zebra}",
        ),
        ("a.jpg", "a.txt", "classes.txt", "\ufeffzebra\r\nant\r\nunused\r\n\r\n"),
        ("Images/a.JPG", "Labels/a.txt", "Labels/classes.txt", "zebra\nant\nunused"),
        ("obj_train_data/a.png", "obj_train_data/a.txt", "obj.names", "zebra\nant\nunused"),
        ("photos/a.jpg", "boxes/a.txt", "data.yaml", NAMES),
    ],
)
def test_layouts(tmp_path, image, labels, config, text):
    picture(tmp_path / image)
    write(tmp_path / labels, ROW)
    write(tmp_path / config, text)
    write(tmp_path / "README.roboflow.txt", "Exported on May 5, 2024 with 1 image.")
    read = Read(tmp_path)
    assert (read.format, read.classes) == ("yolo", ["zebra", "ant", "unused"])
    assert (read.boxes, read.said) == ({image: BOX}, "")


@pytest.mark.parametrize("source", ["", "data.yaml"])
@pytest.mark.parametrize(
    "paths",
    [
        "train: one/images\nval: two/images\ntest:",
        "train: ../one/images\nval: ../two/images",
        "train: /content/set/one/images\nval: [/content/set/two/images]",
        "path: D:\\sets\\x\ntrain: one\\images\nval: C:\\x\\two\\images",
        "path: ../datasets/x\ntrain: one\nval: two\ntest: one",
        "train: one.txt\nval: two.txt",
    ],
)
def test_split_paths_are_resolved_beside_the_yaml(tmp_path, paths, source):
    for part in ("one", "two"):
        picture(tmp_path / part / "images/a.jpg")
        write(tmp_path / f"{part}.txt", f"./{part}/images/a.jpg\n")
    write(tmp_path / "data.yaml", NAMES + paths)
    read = Read(tmp_path / source)
    assert (read.splits, read.said) == ({"one/images/a.jpg": "pool", "two/images/a.jpg": "val"}, "")


def test_a_yaml_never_leads_outside_its_folder(tmp_path):
    picture(tmp_path / "private/a.jpg")
    write(tmp_path / "set/data.yaml", f"{NAMES}train: ../private\nval: {tmp_path / 'private'}")
    with pytest.raises(VilodError, match="nothing outside it is read"):
        Read(tmp_path / "set/data.yaml")


@pytest.mark.parametrize(
    "rows",
    [
        "\ufeff1 0.5 0.5 0.2 0.4\r\n",
        "\n\n 1\t0.5\t0.5  0.2\t0.4 ",
        "1.0 5e-1 .5 2E-1 0.4\r",
        "1 0.4 0.7 0.4 0.3 0.6 0.5",
    ],
)
def test_rows_as_people_save_them_and_polygons(tmp_path, rows):
    assert single(tmp_path, rows).boxes == {"images/a.jpg": BOX}


def test_keypoints_are_not_taken_for_a_polygon(tmp_path):
    read = single(tmp_path, "1 0.5 0.5 0.2 0.4 0.1 0.1 2", NAMES + "kpt_shape: [1, 3]")
    assert read.boxes == {"images/a.jpg": BOX}


def test_a_sixth_column_is_a_confidence(tmp_path):
    assert single(tmp_path, "1 0.5 0.5 0.2 0.4 0.75").labels["images/a.jpg"][0].score == 0.75


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,0.5,0.5,0.2,0.4", "commas"),
        ("1 0,5 0,5 0,2 0,4", "commas"),
        ("1 50 25 20 20", "50 looks like pixels"),
        ("7 0.5 0.5 0.2 0.4", "Class id 7"),
        ("-1 0.5 0.5 0.2 0.4", "Class id -1"),
        ("ant 0.5 0.5 0.2 0.4", "'ant' is not a number"),
        ("1 nan 0.5 0.2 0.4", "'nan' is not a number"),
        ("1 0.5 0.5", "needs 5 numbers"),
        ("1 0.5 0.5 0.2 0.4 17", "17, is no confidence"),
    ],
)
def test_a_bad_row_is_named_and_its_image_gets_no_labels(tmp_path, row, cause):
    read = single(tmp_path, f"{ROW}\n{row}")
    assert read.boxes == {}
    assert read.said.startswith("a.txt:3: ")
    assert cause in read.said


def test_an_empty_file_is_nothing_here_and_no_file_is_unlabeled(tmp_path):
    picture(tmp_path / "images/b.jpg")
    read = single(tmp_path, "")
    assert (read.boxes, len(read.splits)) == ({"images/a.jpg": []}, 2)


def test_boxes_are_clipped_and_those_without_area_are_reported(tmp_path):
    read = single(tmp_path, "1 0.5 0.5 1.0004 1.0004\n0 0.5 0.5 0 0.2")
    assert read.boxes == {"images/a.jpg": [("ant", 0, 0, 100, 50)]}
    assert "a.txt:2: Dropped" in read.said


def test_names_stay_text_and_ids_stay_put(tmp_path):
    read = single(tmp_path, "", "names:\n  0: no\n  1: 1.10\n  3: 斑马\n  4: null\n")
    assert read.classes == ["no", "1.10", "2", "斑马", "null"]


def test_without_names_classes_are_called_by_their_ids(tmp_path):
    read = single(tmp_path, ROW, "epochs: 5")
    assert read.classes == ["0", "1"]
    assert "named by their ids" in read.said


def test_a_broken_yaml_is_named_and_no_classes_are_made_up(tmp_path):
    read = single(tmp_path, ROW, "train: images\nnames: [a, b\n")
    assert (read.boxes, read.classes) == ({}, [])
    assert "data.yaml:3: This is not valid YAML" in read.said


def test_odd_names_pair_and_strays_are_reported(tmp_path):
    stems = ["café 한글", "a#b%20c", "v1.2.final"]
    for stem in stems:
        picture(tmp_path / "images" / f"{unicodedata.normalize('NFD', stem)}.jpg")
        write(tmp_path / "labels" / f"{stem}.txt", ROW)
    write(tmp_path / "labels/stray.txt", ROW)
    read = single(tmp_path, ROW)
    assert list(read.boxes.values()) == [BOX] * 4
    assert read.said == "stray.txt:None: No image has this label file's name."


def test_captions_beside_photos_are_not_labels(tmp_path):
    picture(tmp_path / "test/a.jpg")
    write(tmp_path / "test/a.txt", "2 dogs on a beach, evening light")
    read = Read(tmp_path)
    assert (read.format, read.splits, read.said) == ("images", {"test/a.jpg": None}, "")


@pytest.mark.parametrize(
    ("names", "warning"),
    [
        ("zebra\n\nant\n", "classes.txt:2: This blank line is no class"),
        ("# animals\nant\n", "classes.txt:1: This line is a class, not a comment"),
    ],
)
def test_a_line_that_may_shift_the_ids_is_told(tmp_path, names, warning):
    picture(tmp_path / "images/a.jpg")
    write(tmp_path / "labels/a.txt", ROW)
    write(tmp_path / "classes.txt", names)
    for source in (tmp_path, tmp_path / "images"):
        read = Read(source)
        assert list(read.boxes.values()) == [BOX]
        assert warning in read.said


def test_a_count_that_the_names_miss_is_told(tmp_path):
    single(tmp_path, ROW, "nc: 3\nnames: [zebra lion, ant]")
    read = Read(tmp_path / "data.yaml")
    assert read.boxes == {"images/a.jpg": BOX}
    assert "`nc` is 3, but `names` gives 2" in read.said
