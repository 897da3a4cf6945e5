"""The class of each labelled box, according to models that did not learn from it."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from scipy.special import log_softmax, softmax

from vilod.core import boxes as geometry
from vilod.core.arrays import Floats, Ints
from vilod.core.detections import Detections, Labels
from vilod.learn.classing import linear
from vilod.learn.classing.judging import deal
from vilod.learn.threads import one_blas_thread

FOLDS = 5
FREEDOM = 30.0
"""Less than for classing, as some of these labels are wrong and must not be fitted."""
FEWEST_GROUPS = 3
"""A class in fewer distinct images can't be judged: held out, it is all but unknown."""
WEIGHTS = (0.0, 0.25, 0.5, 1.0, 1.5)
FLOOR = 1e-4


def class_chances(
    cutouts: Floats, found: Sequence[Detections], truth: Sequence[Labels], groups: Ints
) -> list[Floats]:
    """For each image, a row of class probabilities for each of its labelled boxes.

    There are two opinions: a classifier's on the cut-out of the box itself, and that of the
    detection on it, if there is one. The labels decide how much each counts.
    """
    sizes = [len(labels.boxes) for labels in truth]
    classes, groups = np.concatenate([labels.classes for labels in truth]), groups.repeat(sizes)
    count, rows = len(truth[0].checked), np.arange(len(classes))
    detected = np.vstack([_detected(*pair) for pair in zip(found, truth, strict=True)])
    opinions = np.log(np.maximum([_by_cutout(cutouts, classes, count, groups), detected], FLOOR))

    def combined(weights: Sequence[float]) -> Floats:
        return log_softmax(np.tensordot(weights, opinions, 1), axis=1)

    def surprise(weights: Sequence[float]) -> float:
        # Bounded, or the wrong labels themselves would argue for a timid model.
        return -float(np.maximum(combined(weights)[rows, classes], -3).sum())

    chances = np.exp(combined(min(product(WEIGHTS, WEIGHTS), key=surprise)))
    holding = np.bincount(np.unique([classes, groups], axis=1)[0], minlength=count)
    rare = holding[classes] < FEWEST_GROUPS
    chances[rare] = np.eye(count)[classes[rare]]
    return np.split(chances, np.cumsum(sizes)[:-1])


def _by_cutout(cutouts: Floats, classes: Ints, count: int, groups: Ints) -> Floats:
    folds, chances = deal(classes, groups, FOLDS, 0), np.ones((len(classes), count))
    with one_blas_thread():
        for fold in np.unique(folds):
            held, rest = folds == fold, folds != fold
            weights = linear.fit_classifier(cutouts[rest], classes[rest], count, FREEDOM)
            chances[held] = softmax(linear.logits(weights, cutouts[held]), axis=1)
    return chances


def _detected(found: Detections, labels: Labels) -> Floats:
    """The distribution of the best-fitting detection; a flat one where none fits."""
    overlaps = np.pad(
        geometry.iou(labels.boxes, found.boxes), ((0, 0), (0, 1)), constant_values=0.5
    )
    rows = np.vstack([found.probabilities, np.ones(len(labels.checked))])
    return rows[overlaps.argmax(axis=1)]
