"""Random projects through every format and back, as a user takes them."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.formats.files import picture
from tests.formats.test_contract import PRECISION, datasets
from vilod import Project
from vilod.formats.registry import FORMATS
from vilod.project.classes import clean_name
from vilod.project.records import Box, Edit

NAMES = [
    "a/001.png",
    "b/001.png",
    "b/001.jpg",
    "test/café 한글 #%20.v2.png",
    "classes.png",
    "=1.png",
]


def build(project, folder, classes, images, names):
    ids = {name: project.classes.add(name) for name in classes}
    for place, (image, name) in enumerate(zip(images, names, strict=False)):
        # The widths tell the images apart, whatever an export calls them.
        size = image.width + 200 * place, image.height
        project.add(picture(folder / name, size), split=image.split)
        boxes = [
            Box(class_id=ids[b.name], x1=b.x1, y1=b.y1, x2=b.x2, y2=b.y2, difficult=b.difficult)
            for b in image.boxes
        ]
        project.labels.save(project.labels.cards()[-1].id, Edit(boxes=boxes))


def content(project, format):
    """All but the corners, and the corners."""
    names = {found.id: found.name for found in project.classes.all()}
    cards = sorted(project.labels.cards(), key=lambda card: card.width)
    images = [
        (
            (Path(card.path).read_bytes(), card.split, card.state, card.unchecked),
            [(names[b.class_id], b.difficult and format.keeps_difficult) for b in card.boxes],
        )
        for card in cards
    ]
    corners = [value for c in cards for b in c.boxes for value in (b.x1, b.y1, b.x2, b.y2)]
    return (list(names.values()), images), corners


def trip(project, format, folder):
    project.export(format.name, folder / "export")
    with Project(folder / "project") as other:
        report = other.add(folder / "export")
    assert report.format == format.name
    return Project(folder / "project")


# An example takes about a second, which is too slow to shrink.
@settings(max_examples=6, phases=[Phase.generate])
@given(
    dataset=datasets().filter(lambda found: all(clean_name(name) == name for name in found[0])),
    names=st.permutations(NAMES),
)
def test_a_project_comes_back_from_every_format_without_drift(dataset, names):
    with TemporaryDirectory() as folder, Project(Path(folder, "first")) as first:
        build(first, Path(folder, "photos"), *dataset, names)
        for format in FORMATS.values():
            with (
                trip(first, format, Path(folder, format.name, "1")) as once,
                trip(once, format, Path(folder, format.name, "2")) as twice,
            ):
                facts, corners = content(first, format)
                close = pytest.approx(corners, abs=PRECISION.get(format.name, 0.01))
                assert content(once, format) == (facts, close)
                assert content(twice, format) == content(once, format)
