"""What an unlabeled image probably holds, from the model and from its labelled neighbours."""

from dataclasses import dataclass

import numpy as np

from vilod.core.arrays import Floats
from vilod.select.base import Pool
from vilod.select.coverage import Space

SURE_LESSON = 0.15
"""What an object that the model is sure of still teaches, against 1 for a wrong class."""
GUESSED_LESSON = 0.4
FAINT = 0.05
NEIGHBOURS_SAY = 0.15
"""The neighbours' share where the model has spoken too. They see a class that it can't yet."""
KINSHIP = 0.1
FAR = 0.3
"""A labelled image's say falls by e for each `KINSHIP` of similarity. At `FAR` it counts no
more than the mean of all labelled images."""


@dataclass(frozen=True)
class Prospects:
    objects: Floats
    """Expected boxes, by image and class."""
    lessons: Floats
    """As `objects`, each weighed by how much the model has to learn from it."""
    unsure: Floats
    """How many of an image's detections could go either way."""
    promise: Floats
    """The chance that an image holds anything."""


def prospects(pool: Pool, space: Space) -> Prospects:
    counts = pool.labelled.counts[space.compared]
    done = ~np.isnan(counts).any(axis=1)
    counts = np.column_stack([counts[done], counts[done].any(axis=1)])
    size, classes = len(pool), len(pool.classes)
    if not len(counts):
        nothing = np.zeros((size, classes))
        return Prospects(nothing, nothing, np.zeros(size), np.ones(size))

    say = np.exp((space.to_labelled[:, done] - FAR) / KINSHIP)
    usual = np.append(counts[:, :-1].mean(axis=0), (counts[:, -1].sum() + 1) / (len(counts) + 1))
    guess = (say @ counts + usual) / (say.sum(axis=1, keepdims=True) + 1)
    objects, promise = guess[:, :-1], guess[:, -1] ** 2
    lessons, unsure = GUESSED_LESSON * objects, np.zeros(size)
    for index, found in enumerate(pool.found):
        if found is not None:
            kept = found[found.scores >= FAINT]
            scores, shares = kept.scores, kept.probabilities
            doubts = scores * (1 - scores) + scores * (1 - shares.max(axis=1))
            seen = np.array([scores, doubts + SURE_LESSON * scores]) @ shares
            for estimate, own in zip((objects, lessons), seen, strict=True):
                estimate[index] = NEIGHBOURS_SAY * estimate[index] + (1 - NEIGHBOURS_SAY) * own
            unsure[index] = (doubts > 0.2).sum()
            promise[index] = 1 - (1 - promise[index]) * (1 - scores.max(initial=0) ** 2)
    return Prospects(objects, lessons, unsure, promise)
