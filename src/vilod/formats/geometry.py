"""From shapes as label files state them to boxes in the upright image."""

import math
from collections.abc import Sequence
from dataclasses import replace

from vilod.core.vocabulary import MAX_BOXES
from vilod.formats.records import Label, Labels, Remark
from vilod.formats.text import LabelError
from vilod.media.images import ImageFile, orientation

Corners = tuple[float, float, float, float]


def enclosing(points: Sequence[float]) -> Corners:
    """The box around x, y, x, y, ..."""
    if len(points) < 4 or len(points) % 2:
        raise LabelError("A polygon needs several pairs of coordinates.")
    return min(points[::2]), min(points[1::2]), max(points[::2]), max(points[1::2])


def around(x: float, y: float, width: float, height: float, radians: float = 0) -> Corners:
    """The box around a rectangle that is turned about its centre (x, y)."""
    cos, sin = abs(math.cos(radians)), abs(math.sin(radians))
    across, down = (width * cos + height * sin) / 2, (width * sin + height * cos) / 2
    return x - across, y - down, x + across, y + down


def fit(labels: Labels, image: ImageFile) -> tuple[list[Label], list[Remark]]:
    """The boxes in pixels of the upright image, clipped to it."""
    if len(labels.boxes) > MAX_BOXES:
        raise LabelError(f"{image.path.name} has more than the limit of {MAX_BOXES:,} boxes.")
    width, height = image.width, image.height
    remarks: list[Remark] = []

    def remark(line: int | None, message: str) -> None:
        remarks.append(Remark(labels.file, line, message))

    turn = 1
    if labels.stated_size and labels.stated_size != (width, height):
        if labels.stated_size == (height, width):
            turn = orientation(image)
        if turn < 5:
            stated = "{:g} × {:g}".format(*labels.stated_size)
            remark(None, f"{image.path.name} is {width} × {height}, not {stated}. Check its boxes.")

    boxes = []
    for box in labels.boxes:
        xs, ys = [box.x1, box.x2], [box.y1, box.y2]
        if labels.relative:
            xs, ys = [x * width for x in xs], [y * height for y in ys]
        if turn >= 5:
            xs, ys = (
                [width - y for y in ys] if turn in (6, 7) else ys,
                [height - x for x in xs] if turn in (7, 8) else xs,
            )
        (x1, x2), (y1, y2) = _clipped(xs, width), _clipped(ys, height)
        if x1 < x2 and y1 < y2:
            boxes.append(replace(box, x1=x1, y1=y1, x2=x2, y2=y2))
        else:
            remark(box.line, f"Dropped a box of “{box.name}” with no area in {image.path.name}.")
    if labels.boxes and not boxes:
        message = f"No box has any area inside {image.path.name}."
        raise LabelError(message, labels.boxes[0].line)
    if boxes and not labels.relative and all(max(box.x2, box.y2) <= 1.01 for box in boxes):
        raise LabelError(f"The boxes of {image.path.name} are fractions. This format needs pixels.")
    return boxes, remarks


def _clipped(values: list[float], limit: float) -> list[float]:
    # Rounding takes away the noise of dividing and multiplying, so round trips don't drift.
    return sorted(round(float(min(max(value, 0), limit)), 3) for value in values)
