"""From shapes as label files state them to boxes in the upright image."""

import math
from collections.abc import Sequence

from vilod.core.vocabulary import MAX_BOXES
from vilod.formats.records import Label, Labels, Remark, caution
from vilod.formats.text import LabelError, number
from vilod.media.images import ImageFile, orientation

Corners = tuple[float, float, float, float]
MAX_FRACTION = 1.01
"""Where no corner lies beyond this, the numbers are not pixels."""


def flattened(pairs: object) -> list[float]:
    """x, y, x, y, ... from [[x, y], ...]."""
    if not isinstance(pairs, list) or not all(isinstance(p, list) and len(p) == 2 for p in pairs):
        raise LabelError("`points` must be a list of x and y pairs.")
    return [number(value) for pair in pairs for value in pair]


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


def around_ellipse(x: float, y: float, across: float, down: float, radians: float = 0) -> Corners:
    """The box around an ellipse with these radii that is turned about its centre (x, y)."""
    cos, sin = math.cos(radians), math.sin(radians)
    across, down = math.hypot(across * cos, down * sin), math.hypot(across * sin, down * cos)
    return x - across, y - down, x + across, y + down


def fit(labels: Labels, image: ImageFile) -> tuple[list[Label], list[Remark]]:
    """The boxes in pixels of the upright image, clipped to it."""
    if len(labels.boxes) > MAX_BOXES:
        raise LabelError(f"{image.path.name} has more than the limit of {MAX_BOXES:,} boxes.")
    width, height = image.width, image.height
    remarks: list[Remark] = []
    turn = 1
    if labels.stated_size and labels.stated_size != (width, height):
        if labels.stated_size == (height, width):
            turn = orientation(image)
        # Fractions still fit an image that was only scaled.
        aspect = labels.stated_size[0] / labels.stated_size[1]
        if turn < 5 and not (
            labels.relative and math.isclose(aspect, width / height, rel_tol=0.02)
        ):
            stated = "{:g} × {:g}".format(*labels.stated_size)
            message = f"{image.path.name} is {width} × {height}, not {stated}. Check its boxes."
            remarks.append(caution(labels.file, message))

    across, down = (height, width) if turn >= 5 else (width, height)
    if not labels.relative:
        across = down = 1
    boxes = []
    for box in labels.boxes:
        x1, y1, x2, y2 = box.x1 * across, box.y1 * down, box.x2 * across, box.y2 * down
        if turn >= 5:
            (x1, x2), (y1, y2) = (
                (width - y1, width - y2) if turn in (6, 7) else (y1, y2),
                (height - x1, height - x2) if turn in (7, 8) else (x1, x2),
            )
        (x1, x2), (y1, y2) = _clipped(x1, x2, width), _clipped(y1, y2, height)
        if x1 < x2 and y1 < y2:
            boxes.append(
                Label(box.name, x1, y1, x2, y2, box.score, box.ignore, box.difficult, box.line)
            )
        else:
            message = f"Dropped a box of “{box.name}” with no area in {image.path.name}."
            remarks.append(Remark(labels.file, box.line, message))
    if labels.boxes and not boxes:
        message = f"No box has any area inside {image.path.name}."
        raise LabelError(message, labels.boxes[0].line)
    if boxes and not labels.relative and all(max(box.x2, box.y2) <= MAX_FRACTION for box in boxes):
        raise LabelError(f"The boxes of {image.path.name} are fractions. This format needs pixels.")
    return boxes, remarks


def _clipped(one: float, other: float, limit: int) -> tuple[float, float]:
    low, high = (one, other) if one < other else (other, one)
    if not 0 <= low <= high <= limit:
        low, high = min(max(0, low), limit), min(max(0, high), limit)
    # Rounding takes away the noise of dividing and multiplying, so round trips don't drift.
    return round(low * 1000) / 1000, round(high * 1000) / 1000
