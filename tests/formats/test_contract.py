"""What every format must do."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.files import Read, picture
from vilod.core.vocabulary import MAX_BOXES
from vilod.formats.records import Exported, Label
from vilod.formats.registry import FORMATS
from vilod.formats.splits import file_split, folder_split
from vilod.formats.text import LabelError

PRECISION = {"voc": 0.5}
AWKWARD = [
    "no",
    "1",
    "1e3",
    "a/b",
    "../x",
    "<b>",
    "=1+1",
    "斑马",
    "a: b",
    "# c",
    "null",
    "a, b",
    "&",
    "'=1",
    "'",
    '"q"',
    "007",
]
STEMS = ["a", "café 한글", "a#b%20c", "v1.2.final", "train", "0001"]

letters = st.characters(categories=["L", "N", "P", "S"])
class_lists = st.lists(
    st.sampled_from(AWKWARD) | st.text(letters, min_size=1), min_size=1, max_size=4, unique=True
)


@st.composite
def datasets(draw):
    classes = draw(class_lists)
    images = []
    for stem in draw(st.lists(st.sampled_from(STEMS), min_size=1, max_size=3, unique=True)):
        width, height = draw(st.integers(8, 200)), draw(st.integers(8, 200))
        boxes = []
        for _ in range(draw(st.integers(0, 3))):
            x, y = draw(st.floats(0, width - 4)), draw(st.floats(0, height - 4))
            corner = draw(st.floats(x + 3, width)), draw(st.floats(y + 3, height))
            flags = {"ignore": draw(st.booleans()), "difficult": draw(st.booleans())}
            flags["score"] = draw(st.none() | st.floats(0, 1))
            boxes.append(Label(draw(st.sampled_from(classes)), x, y, *corner, **flags))
        split = draw(st.sampled_from(["pool", "val", "test"]))
        images.append(Exported(f"{stem}.bmp", width, height, split, boxes))
    return classes, images


def trip(format, classes, images):
    """The images as they come back, after checking all but their boxes."""
    paths = [f"{format.image_folder(image.split)}/{image.name}" for image in images]
    with TemporaryDirectory() as folder:
        for path, image in zip(paths, images, strict=True):
            picture(Path(folder, path), (image.width, image.height))
        format.write(Path(folder), classes, images)
        read = Read(Path(folder))
    assert (read.format, read.classes, read.said) == (format.name, classes, "")
    assert read.splits == {path: image.split for path, image in zip(paths, images, strict=True)}
    return [replace(i, boxes=read.labels[path]) for path, i in zip(paths, images, strict=True)]


@pytest.mark.parametrize("format", FORMATS.values(), ids=FORMATS)
class TestEveryFormat:
    @settings(max_examples=25, derandomize=True, deadline=None)
    @given(dataset=datasets())
    def test_what_is_written_is_read_back_without_drift(self, format, dataset):
        classes, images = dataset
        once = trip(format, classes, images)
        for before, after in zip(images, once, strict=True):
            for a, b in zip(before.boxes, after.boxes, strict=True):
                assert (b.name, b.score) == (a.name, a.score)
                assert b.ignore == (a.ignore and format.keeps_ignore)
                assert b.difficult == (a.difficult and format.keeps_difficult)
                close = pytest.approx(
                    (a.x1, a.y1, a.x2, a.y2), abs=PRECISION.get(format.name, 0.01)
                )
                assert (b.x1, b.y1, b.x2, b.y2) == close
        assert trip(format, classes, once) == once

    def test_awkward_names_and_thin_boxes_survive(self, format):
        boxes = [Label(name, 99.6, 0, 100, 50) for name in AWKWARD]
        [image] = trip(format, AWKWARD, [Exported("a.png", 100, 50, "pool", boxes)])
        assert [box.name for box in image.boxes] == AWKWARD

    @pytest.mark.parametrize("part", ["folder", "image"])
    def test_a_part_of_a_data_set_comes_with_its_labels(self, format, tmp_path, part):
        images = [
            Exported(f"{split}-1.png", 100, 50, split, [Label(split, 10, 10, 30, 40)])
            for split in ("pool", "val")
        ]
        for image in images:
            path = picture(tmp_path / format.image_folder(image.split) / image.name)
        format.write(tmp_path, ["val", "pool"], images)
        read = Read(path if part == "image" else path.parent)
        assert (read.boxes[path.name], read.splits[path.name]) == ([("val", 10, 10, 30, 40)], "val")
        assert (read.classes, read.said) == (["val", "pool"], "")

    def test_too_many_boxes_are_refused(self, format, tmp_path):
        picture(tmp_path / format.image_folder("pool") / "a.png")
        boxes = [Label("a", 1, 1, 9, 9)] * (MAX_BOXES + 1)
        format.write(tmp_path, ["a"], [Exported("a.png", 100, 50, "pool", boxes)])
        try:
            said = Read(tmp_path).said
        except LabelError as error:
            said = str(error)
        assert "limit of 10,000 boxes" in said

    def test_nothing_here_survives_without_any_class(self, format):
        assert trip(format, [], [Exported("a.png", 9, 9, "pool", [])])[0].boxes == []


@pytest.mark.parametrize(
    ("name", "as_folder", "as_file"),
    [
        ("Valid", "val", "val"),
        ("train2017", "pool", "pool"),
        ("test_images", "test", "test"),
        ("instances_val2017", None, "val"),
        ("latest", None, None),
        ("train_and_test", None, None),
    ],
)
def test_split_names(name, as_folder, as_file):
    assert (folder_split(name), file_split(name)) == (as_folder, as_file)
