"""Likely mistakes in one image's labels, by models that did not learn from them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vilod.core import boxes as geometry
from vilod.core.arrays import Floats
from vilod.core.detections import Detections, Labels
from vilod.core.vocabulary import Mistake

HARM: dict[Mistake, float] = {"class": 1.0, "doubled": 0.9, "missed": 0.7, "loose": 0.6}
"""Puts the kinds on one scale: how sure a sign it is, and how much the mistake misleads."""
BENEFIT = 3.0
"""The odds that a person is given over the model when the two disagree on a class."""
CONFIDENT = 0.6
TWINS = 0.7
CERTAIN_TWINS = 0.9
APART = 0.3
"""The IoU below which a detection and a label are not about the same object."""
SLACK = 0.22
"""How far below the project's usual IoU a label must fit its detection to be loose."""


@dataclass(frozen=True)
class Suspect:
    kind: Mistake
    score: float
    label: int | None
    """The labelled box that should go or change. None for a missed object."""
    box: Floats | None
    """What should stand there, with `named` as its class. None for a doubled box."""
    named: int


def usual_fit(found: list[Detections], truth: list[Labels]) -> float:
    """The median IoU of labels with their detections. Small objects fit less well."""
    fits = np.concatenate(
        [
            geometry.iou(labels.boxes, one.boxes[one.scores >= CONFIDENT]).max(axis=1, initial=0)
            for one, labels in zip(found, truth, strict=True)
        ]
    )
    return float(np.median(fits[fits >= APART])) if (fits >= APART).any() else 0.0


def suspects(found: Detections, labels: Labels, chances: Floats, usual: float) -> list[Suspect]:
    """`chances` has a row of class probabilities for each labelled box."""
    doubled = list(_doubled(found, labels, chances))
    spare = {suspect.label for suspect in doubled}
    others = *_wrong_class(labels, chances), *_loose(found, labels, usual), *_missed(found, labels)
    return doubled + [suspect for suspect in others if suspect.label not in spare]


def _crowding(labels: Labels) -> Floats:
    """The largest share of each box that another covers. The model errs most in a crowd."""
    shared = geometry.intersections(labels.boxes, labels.boxes)
    np.fill_diagonal(shared, 0)
    return shared.max(axis=1, initial=0) / np.maximum(geometry.areas(labels.boxes), 1e-9)


def _wrong_class(labels: Labels, chances: Floats) -> Iterator[Suspect]:
    trust = 1 - _crowding(labels) / 2
    for index, (row, given) in enumerate(zip(chances, labels.classes, strict=True)):
        if row.max() > row[given]:
            chance = float(row.max() / (row.max() + BENEFIT * row[given]))
            score = HARM["class"] * chance * float(row.max() ** 0.5 * trust[index])
            yield Suspect("class", score, index, labels.boxes[index], int(row.argmax()))


def _doubled(found: Detections, labels: Labels, chances: Floats) -> Iterator[Suspect]:
    twins = np.triu(geometry.iou(labels.boxes, labels.boxes), 1)
    fits = geometry.iou(labels.boxes, found.boxes) * (found.scores >= CONFIDENT / 2)
    belief = chances[np.arange(len(chances)), labels.classes]
    gone: set[int] = set()
    for a, b in np.argwhere(twins >= TWINS).tolist():
        # Two animals can stand one behind the other. The model then sees two as well.
        two_objects = (fits[[a, b]] >= 0.5).any(axis=0).sum() > 1
        if gone & {a, b} or (two_objects and twins[a, b] < CERTAIN_TWINS):
            continue
        same = labels.classes[a] == labels.classes[b]
        merit = fits[[a, b]].max(axis=1, initial=0) if same else belief[[a, b]]
        spare = a if merit[0] < merit[1] else b
        gone.add(spare)
        score = HARM["doubled"] * float(twins[a, b]) ** 2
        yield Suspect("doubled", score, spare, None, int(labels.classes[spare]))


def _loose(found: Detections, labels: Labels, usual: float) -> Iterator[Suspect]:
    overlaps = geometry.iou(labels.boxes, found.boxes)
    sure, trust = overlaps * (found.scores >= CONFIDENT), 1 - 0.8 * _crowding(labels)
    for index in np.flatnonzero(sure.max(axis=1, initial=0) >= APART).tolist():
        best = sure[index].argmax()
        # Any detection that fits the label speaks for it, and a neighbour's is no evidence.
        if overlaps[index].max() < usual - SLACK and overlaps[:, best].argmax() == index:
            gap = min(1.0, 2 * (usual - overlaps[index].max()))
            score = HARM["loose"] * float(found.scores[best] * gap * trust[index])
            yield Suspect("loose", score, index, found.boxes[best], int(labels.classes[index]))


def _missed(found: Detections, labels: Labels) -> Iterator[Suspect]:
    found = found[(found.scores >= CONFIDENT) & labels.checked[found.classes]]
    covered = geometry.share_inside(found.boxes, labels.boxes)
    free = (geometry.iou(found.boxes, labels.boxes).max(axis=1, initial=0) < APART) & (
        geometry.share_inside(found.boxes, labels.ignored) < 0.5
    )
    found, covered = found[free], covered[free]
    for index in geometry.suppress(geometry.iou(found.boxes, found.boxes), found.scores, 0.5):
        # What lies inside a labelled box is as often a part of that object.
        score = HARM["missed"] * float(found.scores[index] * (1 - covered[index] / 2))
        yield Suspect("missed", score, None, found.boxes[index], int(found.classes[index]))
