"""From Label Studio's regions to boxes."""

import math
from dataclasses import replace
from pathlib import Path

from vilod.formats.documents import Json, mapping
from vilod.formats.geometry import Corners, around, around_ellipse, enclosing, flattened
from vilod.formats.records import UNSCORED, Label, Labels
from vilod.formats.text import LabelError, class_name, confidence, number, stated_size

CLASS_KEYS = ("rectanglelabels", "polygonlabels", "ellipselabels", "labels")
PLACE_KEYS = ("x", "y", "width", "height", "radiusX", "radiusY", "points")


def read_regions(file: Path, regions: list[Json], prediction: Json | None) -> tuple[Labels, int]:
    """Also counts what has no box. A region holds the keys of a result and those of its value."""
    if any("rle" in region for region in regions):
        raise LabelError("Brush masks are not decoded.")
    shapes = [region for region in regions if _has_area(region)]
    named = [shape for shape in shapes if any(map(shape.get, CLASS_KEYS))]
    if len(named) < len(shapes):
        # A region's outline, its class and its other answers can be results of their own.
        places = set(map(_place, named))
        if any(_place(shape) not in places for shape in shapes):
            raise LabelError("A region has no class.")
    boxes = [box for shape in named for box in _labels(shape, prediction)]
    if prediction is not None and all(box.score is None for box in boxes):
        boxes = [replace(box, score=UNSCORED) for box in boxes]
    converted = sum("width" not in shape or bool(shape.get("rotation")) for shape in named)
    size = _size(named[0]) if named else None
    return Labels(file, tuple(boxes), True, size, converted), len(regions) - len(shapes)


def _has_area(region: Json) -> bool:
    # A key point has a `width` too.
    return "height" in region or "radiusX" in region or "points" in region


def _place(shape: Json) -> str:
    return str([shape.get(key) for key in PLACE_KEYS])


def _size(shape: Json) -> tuple[float, float] | None:
    return stated_size(shape.get("original_width"), shape.get("original_height"))


def _labels(shape: Json, prediction: Json | None) -> list[Label]:
    """A box for each of the region's classes."""
    names = next(filter(None, map(shape.get, CLASS_KEYS)))
    # A prediction that a person has submitted keeps its score, and is theirs all the same.
    score = None if prediction is None else confidence(shape.get("score", prediction.get("score")))
    notes = mapping(shape.get("meta")).get("text")
    notes = notes if isinstance(notes, list) else []
    x1, y1, x2, y2 = (percent / 100 for percent in _corners(shape))
    return [
        Label(class_name(name), x1, y1, x2, y2, score, "ignore" in notes, "difficult" in notes)
        for name in (names if isinstance(names, list) else [names])
    ]


def _corners(shape: Json) -> Corners:
    if "points" in shape:
        return enclosing(flattened(shape["points"]))
    radians = math.radians(number(shape.get("rotation") or 0))
    aspect = 1.0
    if radians:
        if not (size := _size(shape)):
            raise LabelError("A rotated region needs `original_width` and `original_height`.")
        aspect = size[0] / size[1]
    # Turning needs one unit on both axes, so x is stretched for the time being.
    x, y = number(shape.get("x")) * aspect, number(shape.get("y"))
    if "radiusX" in shape:
        radii = number(shape["radiusX"]) * aspect, number(shape.get("radiusY"))
        x1, y1, x2, y2 = around_ellipse(x, y, *radii, radians)
    else:
        # A rectangle turns about its own top left corner.
        width, height = number(shape.get("width")) * aspect, number(shape["height"])
        cos, sin = math.cos(radians), math.sin(radians)
        centre = x + (width * cos - height * sin) / 2, y + (width * sin + height * cos) / 2
        x1, y1, x2, y2 = around(*centre, abs(width), abs(height), radians)
    return x1 / aspect, y1, x2 / aspect, y2
