"""The score from which a detection is shown as a pre-label."""

from collections.abc import Sequence

import numpy as np

from vilod.core.arrays import Floats
from vilod.core.detections import Detections, Labels
from vilod.learn.metrics import judge

DEFAULT = 0.45
"""For calibrated scores the best threshold is half of the best F1, so somewhat below 0.5."""
CHOICES = np.arange(5, 96) / 100
PRIOR_BOXES = 15


def best_f1(found: Sequence[Detections], truth: Sequence[Labels]) -> Floats:
    """Each class's threshold of best F1 at IoU 0.5, nearer the default the fewer boxes it has."""
    count = len(truth[0].checked)
    right, given = np.zeros((2, count, len(CHOICES)))
    for detections, labels in zip(found, truth, strict=True):
        fit, judged = judge(detections, labels)
        passed = detections.scores[:, None] >= CHOICES
        np.add.at(given, detections.classes[judged], passed[judged])
        np.add.at(right, detections.classes[fit > 0], passed[fit > 0])
    true = np.bincount(np.concatenate([labels.classes for labels in truth]), minlength=count)
    f1 = 2 * right / np.maximum(given + true[:, None], 1)
    best = CHOICES[(f1 - 1e-6 * np.abs(CHOICES - DEFAULT)).argmax(axis=1)]
    return (true * best + PRIOR_BOXES * DEFAULT) / (true + PRIOR_BOXES)
