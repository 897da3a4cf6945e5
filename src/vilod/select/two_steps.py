"""Uncertain images first, then the least similar of them.

From section 2.4 of “Active learning for deep object detection by fully exploiting unlabeled data”.
"""

from collections.abc import Callable

import numpy as np

from vilod.core.arrays import Floats
from vilod.core.detections import Detections
from vilod.select.base import Choice, Pick, Pool, Strategy
from vilod.select.ranking import affordable, best


def with_background(found: Detections) -> Floats:
    """Each detection's class distribution, with background as the last class."""
    scores = found.scores[:, None]
    return np.hstack([scores * found.probabilities, 1 - scores])


def least_similar(embeddings: Floats, count: int) -> list[int]:
    """The first row, then each time the one whose greatest cosine to those kept is lowest."""
    kept: list[int] = []
    nearest = np.full(len(embeddings), -1.0)
    for _ in range(min(count, len(embeddings))):
        kept.append(int(nearest.argmin()))
        nearest = np.fmax(nearest, embeddings @ embeddings[kept[-1]])
        nearest[kept[-1]] = np.inf
    return kept


def in_two_steps(
    uncertainty: Callable[[Floats], Floats], reason: Callable[[float], str], summary: str
) -> Strategy:
    """An image is as uncertain as its most uncertain detection; without any, not at all."""

    def choose(pool: Pool, count: int, rng: np.random.Generator) -> Choice:
        utility = pool.measure(lambda found: uncertainty(with_background(found)).max(initial=0))
        count = affordable(utility, count)
        shortlist = best(utility, count * pool.options.shortlist, rng)
        kept = shortlist[least_similar(pool.embeddings[shortlist], count)].tolist()
        return Choice([Pick(index, reason(float(utility[index]))) for index in kept], utility)

    return Strategy(choose, f"{summary}, then the least similar of those.", needs_model=True)
