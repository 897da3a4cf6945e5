"""Which class each object was taken for."""

from typing import NamedTuple

import numpy as np

from vilod.core import boxes as geometry
from vilod.core.arrays import Floats, Ints
from vilod.core.detections import Detections, Labels

BACKGROUND = -1


class Pairs(NamedTuple):
    """A row for each object, then one for each detection that is on no object."""

    true: Ints
    predicted: Ints
    boxes: Floats


def pair(found: Detections, truth: Labels) -> Pairs:
    """Matches at IoU 0.5. Detections of an object's own class choose before any other."""
    overlaps = geometry.iou(found.boxes, truth.boxes)
    predicted = np.full(len(truth.boxes), BACKGROUND)
    spare = np.ones(len(found), bool)
    for allowed in (found.classes[:, None] == truth.classes, True):
        free = allowed & spare[:, None] & (predicted == BACKGROUND)
        matches = geometry.match(overlaps * free, found.scores, 0.5)  # ty: ignore[invalid-argument-type]
        predicted[matches[matches >= 0]] = found.classes[matches >= 0]
        spare &= matches < 0
        if not spare.any():
            return Pairs(truth.classes, predicted, truth.boxes)
        # An image says nothing about a class that it was not checked for.
        spare &= truth.checked[found.classes]
    if len(truth.ignored):
        spare &= geometry.share_inside(found.boxes, truth.ignored) < 0.5
    return Pairs(
        np.concatenate([truth.classes, np.full(spare.sum(), BACKGROUND)]),
        np.concatenate([predicted, found.classes[spare]]),
        np.concatenate([truth.boxes, found.boxes[spare]]),
    )
