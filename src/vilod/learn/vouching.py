"""Which images' pre-labels are good enough to stand without a person."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vilod.core.arrays import Bools, Floats, Ints
from vilod.core.detections import Detections, Labels
from vilod.learn.effort import Effort
from vilod.learn.metrics import judge

FEWEST_IMAGES = 10
"""Held-out images with a box, below which the scores have not been put to any test."""
MAX_DOUBT = 0.35
"""No image is accepted in which one box is this likely to be wrong, or to be missing."""
PRIOR_MISTAKES = 3.0
"""The scores are believed as if they had foretold this many mistakes exactly."""


@dataclass(frozen=True)
class Risks:
    """What calibrated scores say about each image's pre-labels."""

    boxes: Floats
    wrong: Floats
    """How many of the boxes are expected to be wrong."""
    missed: Floats
    """How many objects are expected to have no box."""
    shakiest: Floats
    """The chance that the least sure box is wrong."""
    overlooked: Floats
    """The chance of the likeliest object without a box, or half of `missed` if that is more."""

    @classmethod
    def of(cls, found: Sequence[Detections], thresholds: Floats, bare: float) -> Self:
        """`bare` is the chance that an image without any pre-label holds an object."""
        rows = np.zeros((len(found), 5))
        for row, detections in zip(rows, found, strict=True):
            shown = detections.scores >= thresholds[detections.classes]
            wrong, missed = 1 - detections.scores[shown], detections.scores[~shown]
            floor = 0 if shown.any() else bare
            row[:3] = shown.sum(), wrong.sum(), max(missed.sum(), floor)
            # Many faint detections, as in a herd, add up to an object that is probably missed.
            row[3:] = wrong.max(initial=0), max(missed.max(initial=floor), missed.sum() / 2)
        return cls(*rows.T)

    def __getitem__(self, rows: Ints | Bools) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    @property
    def doubt(self) -> Floats:
        return np.maximum(self.shakiest, self.overlooked)

    @property
    def mistakes(self) -> Floats:
        return self.wrong + self.missed


@dataclass(frozen=True)
class Vouched:
    accepted: Bools
    precision: float | None
    """Expected of the accepted images, as is `recall`. None if they hold no box."""
    recall: float | None


@dataclass(frozen=True)
class TrackRecord:
    """How the scores fared on labelled images that their model had not learned from."""

    thresholds: Floats
    bare: float
    foretold: Risks
    wrong: Floats
    missed: Floats

    @classmethod
    def of(cls, held_out: Sequence[Detections], truth: Sequence[Labels], limits: Floats) -> Self:
        shown = [found.above(limits) for found in held_out]
        counts = [tally(found, labels) for found, labels in zip(shown, truth, strict=True)]
        right, given, true = np.array(counts, float).T
        bare = float(((true[given == 0] > 0).sum() + 1) / ((given == 0).sum() + 2))
        return cls(limits, bare, Risks.of(held_out, limits, bare), given - right, true - right)

    def risks(self, found: Sequence[Detections]) -> Risks:
        return Risks.of(found, self.thresholds, self.bare)

    def vouch(self, risks: Risks, precision: float) -> Vouched:
        """Takes images from the surest on, for as long as their boxes reach the precision.

        The mistakes that the scores foretell are scaled by how such forecasts came true on
        held-out images that were as sure, with one standard deviation to spare.
        """
        order = np.argsort(risks.doubt, kind="stable")
        ranked = risks[order]
        boxes, wrong = ranked.boxes.cumsum(), ranked.wrong.cumsum()
        seen, foretold = self._wrong_if_as_sure(ranked.doubt)
        holds = wrong * (seen + np.sqrt(seen)) / foretold <= (1 - precision) * boxes
        count = int(np.flatnonzero(holds & (ranked.doubt <= MAX_DOUBT)).max(initial=-1)) + 1
        accepted = np.zeros(len(order), bool)
        accepted[order[:count]] = True
        if not risks.boxes[accepted].any():
            return Vouched(accepted, None, None)
        last = count - 1
        right = boxes[last] - wrong[last] * seen[last] / foretold[last]
        # No score tells of an object that the model overlooks altogether. The record does.
        as_sure = self.foretold.doubt <= ranked.doubt[last]
        rate = (self.missed[as_sure].sum() + 0.5) / (self.foretold.boxes[as_sure].sum() + 1)
        missed = max(ranked.missed[:count].sum(), rate * boxes[last])
        return Vouched(accepted, float(right / boxes[last]), float(right / (right + missed)))

    def _wrong_if_as_sure(self, doubts: Floats) -> tuple[Floats, Floats]:
        """Wrong boxes seen and foretold in the held-out images of at most each doubt."""
        order = np.argsort(self.foretold.doubt)
        ends = np.searchsorted(self.foretold.doubt[order], doubts, "right")
        seen, foretold = (
            np.append(PRIOR_MISTAKES, wrong[order]).cumsum()[ends]
            for wrong in (self.wrong, self.foretold.wrong)
        )
        return seen, foretold


def tally(found: Detections, truth: Labels) -> tuple[int, int, int]:
    """The boxes that are right at IoU 0.5, those that were given, and the true ones."""
    fit, judged = judge(found, truth)
    return int((fit > 0).sum()), int(judged.sum()), len(truth.boxes)


def review_seconds(images: int, boxes: float, wrong: float, missed: float) -> float:
    """What a person needs for images with this many pre-labels and expected mistakes."""
    return Effort(images, round(boxes - wrong), 0, round(wrong), round(missed)).seconds
