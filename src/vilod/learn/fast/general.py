"""The first source of boxes: a frozen general detector, with linear models for the classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from vilod.core import boxes as geometry
from vilod.core.arrays import Floats, Ints, unit_rows
from vilod.core.detections import Labels
from vilod.core.parallel import each
from vilod.core.progress import Progress
from vilod.learn.base import Example
from vilod.learn.classing import linear
from vilod.learn.fast.candidates import Candidates
from vilod.learn.fast.folds import FOLDS, NO_FOLD
from vilod.learn.threads import one_blas_thread
from vilod.models.features import Proposals

PRIOR = np.array([0.3, 0.4, 1.0, 0.6, -0.4, 0.3, 0.7])
"""The scorer's bias, and its weight for each cue, until labels say otherwise."""
CONTEXT_PRIOR = np.array([2.5, -2.5, -1.0, 0.6, 0.7, 0.3])
"""Its boxes are seldom doubled and easy to class, so an overlap or an unsure class says much."""
AKIN = 0.6
"""The cosine to a class's mean look below which a box is the stranger the less it has."""
CLASS_FREEDOM = 10.0
OBJECT_FREEDOM = 3.0
SAME_REJECTED = 0.7
"""From this IoU on, a rejected box speaks for a proposal."""


@dataclass(frozen=True)
class Offer:
    """A labelled image's proposals, each with the class of its object or -1."""

    proposals: Proposals
    classes: Ints
    boxes: Floats
    labels: Labels

    @classmethod
    def of(cls, proposals: Proposals, size: tuple[int, int], labels: Labels) -> Self:
        boxes = in_pixels(proposals, size)
        overlaps = np.pad(geometry.iou(boxes, labels.boxes), ((0, 0), (0, 1)), constant_values=0.5)
        return cls(proposals, np.append(labels.classes, -1)[overlaps.argmax(axis=1)], boxes, labels)


@dataclass(frozen=True)
class General:
    kinds: Floats
    objects: Floats
    """Tells the project's objects from whatever else the detector finds."""
    centres: Floats
    """Each class's mean look. It tells against things that no labelled image showed."""

    @classmethod
    def fit(cls, offers: Sequence[Offer]) -> Self:
        looks = np.vstack([offer.proposals.looks for offer in offers])
        classes = np.concatenate([offer.classes for offer in offers])
        count, matched = len(offers[0].labels.checked), classes >= 0
        kinds = linear.fit_classifier(
            looks[matched], classes[matched], count, CLASS_FREEDOM, even=True
        )
        # An unmatched box is background only if the image was checked for what it looks like.
        background = [
            offer.labels.checked[linear.logits(kinds, offer.proposals.looks).argmax(axis=1)]
            & (geometry.share_inside(offer.boxes, offer.labels.ignored) < 0.5)
            for offer in offers
        ]
        refused = [
            geometry.iou(offer.boxes, offer.labels.rejected).max(axis=1, initial=0) >= SAME_REJECTED
            for offer in offers
        ]
        known = matched | np.concatenate(background) | np.concatenate(refused)
        targets = matched[known].astype(np.int64)
        objects = linear.fit_classifier(looks[known], targets, 2, OBJECT_FREEDOM)
        members = (np.arange(count)[:, None] == classes[matched]).astype(np.float32)
        return cls(kinds, objects, unit_rows(members @ unit_rows(looks[matched])))

    def candidates(self, proposals: Proposals, size: tuple[int, int]) -> Candidates:
        objectness = np.clip(proposals.objectness, 1e-4, 1 - 1e-4)
        ours = np.diff(linear.logits(self.objects, proposals.looks), axis=1)[:, 0]
        cues = (
            scipy.special.logit(objectness),
            np.log(objectness),
            scipy.special.log_expit(ours),
            np.log(proposals.familiarity),
        )
        extent = np.log(geometry.areas(proposals.boxes) + 1e-4) / 2 + 1
        opinions = linear.logits(self.kinds, proposals.looks)[:, None]
        likeness = (unit_rows(proposals.looks) @ self.centres.T).max(axis=1)
        kinship = np.clip(10 * (likeness - AKIN), -4, 0)
        columns = np.column_stack([*cues, extent, kinship])
        return Candidates(in_pixels(proposals, size), opinions, columns)


def train(
    examples: Sequence[Example], folds: Ints, progress: Progress
) -> tuple[General, list[General], list[Candidates]]:
    """The source, one that is blind to each fold, and each example's candidates from those."""

    def offer(example: Example) -> Offer:
        return Offer.of(example.image.proposals(), example.image.size, example.labels)

    offers = list(each(offer, examples, "Indexing labelled images", progress))
    with one_blas_thread():
        if NO_FOLD in folds:
            return General.fit(offers), [], []
        blind = [General.fit([offers[i] for i in np.flatnonzero(folds != f)]) for f in range(FOLDS)]
        held_out = [
            blind[fold].candidates(offer.proposals, example.image.size)
            for example, offer, fold in zip(examples, offers, folds, strict=True)
        ]
        return General.fit(offers), blind, held_out


def in_pixels(proposals: Proposals, size: tuple[int, int]) -> Floats:
    return proposals.boxes * np.tile(size, 2).astype(np.float32)
