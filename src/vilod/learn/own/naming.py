"""Matching a detector's classes to a project's."""

from collections.abc import Mapping, Sequence

import numpy as np

from vilod.core import boxes as geometry
from vilod.core.arrays import Ints
from vilod.core.detections import Detections
from vilod.models.words.vocabulary import spellings

SAME_OBJECT = 0.7


def match_names(theirs: Sequence[str], ours: Mapping[str, int]) -> list[int | None]:
    """For each of their names, the class of that name; else of one that is spelled much the same.

    Case, dashes and underscores make no difference, nor does a plural.
    """
    plain = {spellings(name)[0]: key for name, key in ours.items()}
    singular = {form: key for name, key in ours.items() for form in spellings(name)[1:]}

    def match(name: str) -> int | None:
        forms = spellings(name)
        found = ours.get(name), *(plain.get(form) for form in forms), singular.get(forms[0])
        return next((key for key in found if key is not None), None)

    return [match(name) for name in theirs]


def translated(found: Detections, classes: Ints, count: int) -> Detections:
    """`classes` gives each of the detector's classes a place among `count`, or -1 to drop it."""
    found = found[classes[found.classes] >= 0]
    shares = found.probabilities @ np.equal.outer(classes, np.arange(count))
    kinds = classes[found.classes]
    # Two of its classes may be one of ours, and each may have a box on the same object.
    merged = (kinds[:, None] == kinds) & (found.classes[:, None] != found.classes)
    overlaps = geometry.iou(found.boxes, found.boxes) * merged
    ours = Detections(found.boxes, kinds, found.scores, shares / shares.sum(axis=1, keepdims=True))
    return ours[geometry.suppress(overlaps, found.scores, SAME_OBJECT)]
