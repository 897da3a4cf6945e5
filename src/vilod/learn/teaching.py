"""A teacher's detections as labels for a student."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vilod.core import boxes as geometry
from vilod.core.arrays import Floats
from vilod.core.detections import Detections, Labels
from vilod.learn.base import Example

DOUBTFUL = 0.6
"""From this share of its threshold on, a box is too likely to be taught as background."""
SAME_OBJECT = 0.5


def teachers_labels(found: Detections, thresholds: Floats) -> Labels:
    """The pre-labels. A doubtful box on something else becomes an ignored region."""
    sure, likely = found.above(thresholds), found.above(thresholds * DOUBTFUL)
    apart = geometry.iou(likely.boxes, sure.boxes).max(axis=1, initial=0) < SAME_OBJECT
    return Labels(sure.boxes, sure.classes, likely.boxes[apart], np.ones(len(thresholds), bool))


def as_far_as_known(pseudo: Sequence[Example], labelled: Sequence[Example]) -> list[Example]:
    """A teacher's silence is no background for a class that most labels were not checked for."""
    known = np.mean([e.labels.checked for e in labelled if e.measures], axis=0) >= 0.5
    return [replace(e, labels=replace(e.labels, checked=known)) for e in pseudo]
