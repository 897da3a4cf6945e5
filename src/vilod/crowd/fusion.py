"""Matching the boxes that several people drew in one image, and fusing them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vilod.core.arrays import Bools, Floats, Ints
from vilod.core.boxes import iou, match

SAME_OBJECT = 0.4
"""Lower than the 0.5 that is asked of a box against the truth, as both boxes are off."""
PEOPLE = 3
CONTESTED_SHARE = 0.1
"""Without this allowance, a crowded image would always hold an object that is in dispute."""
AGREEMENT = 0.6
"""The F1 from which one marking agrees with another."""


@dataclass(frozen=True)
class Marking:
    boxes: Floats
    classes: Ints


@dataclass(frozen=True)
class Fusion:
    marking: Marking
    settled: bool


def fuse(markings: Sequence[Marking], weights: Floats, trusted: Bools, bar: float) -> Fusion:
    """Keeps the objects that most of the weight saw.

    Settled when three people or more, one of them trusted, weigh half as much again as `bar`, and
    nearly every object is decided by `bar`: whether it is there, and its class.
    """
    total = weights.sum()
    boxes, classes, contested = [], [], 0
    for corners, named, weight in _objects(markings, weights):
        lead = 2 * weight.sum() - total
        if lead > 1e-9:
            names = np.unique(named)
            support = (names[:, None] == named) @ weight
            boxes.append(_mean_box(corners, weight))
            classes.append(names[support.round(9).argmax()])
            lead = min(lead, 2 * support.max() - weight.sum())
        contested += abs(lead) < bar
    enough = np.count_nonzero(weights) >= PEOPLE and total >= 1.5 * bar and trusted.any()
    fused = Marking(np.array(boxes, float).reshape(-1, 4), np.array(classes, np.int64))
    return Fusion(fused, bool(enough and contested <= CONTESTED_SHARE * len(boxes)))


def agrees(marking: Marking, truth: Marking) -> bool:
    overlaps = iou(marking.boxes, truth.boxes) * (marking.classes[:, None] == truth.classes)
    found = np.count_nonzero(match(overlaps, overlaps.max(axis=1, initial=0), 0.5) >= 0)
    return bool(2 * found >= AGREEMENT * (len(marking.boxes) + len(truth.boxes)))


def _objects(markings: Sequence[Marking], weights: Floats) -> list[tuple[Floats, Ints, Floats]]:
    """For each object the boxes, classes and weights of those who marked it, one box a person."""
    rows = [np.unique(np.column_stack([m.boxes, m.classes]), axis=0) for m in markings]
    # Weightiest first; the boxes break ties, so that the order of arrival changes nothing.
    order = sorted(np.flatnonzero(weights), key=lambda i: (-weights[i], rows[i].tolist()))
    groups: list[list[list[float]]] = []
    for person in order:
        means = [np.average(g[:, :4], axis=0, weights=g[:, 5]) for g in map(np.array, groups)]
        overlaps = iou(rows[person][:, :4], np.array(means).reshape(-1, 4))
        partners = match(overlaps, overlaps.max(axis=1, initial=0), SAME_OBJECT)
        for row, partner in zip(rows[person].tolist(), partners.tolist(), strict=True):
            if partner < 0:
                groups.append([])
            groups[partner].append([*row, weights[person]])
    return [(g[:, :4], g[:, 4].astype(np.int64), g[:, 5]) for g in map(np.array, groups)]


def _mean_box(boxes: Floats, weights: Floats) -> Floats:
    """A box counts by its person's weight, and by how well the others' boxes bear it out."""
    borne_out = iou(boxes, boxes) @ weights
    return np.average(boxes, axis=0, weights=weights * borne_out**3)
