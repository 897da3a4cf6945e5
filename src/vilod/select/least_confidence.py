"""The images with the lowest mean confidence: Algorithm 1 of Holm's VILOD thesis (2025)."""

import numpy as np

from vilod.core.arrays import Floats
from vilod.select.base import Pick, Pool

CHOICE = 4
"""While indexing goes on, one scored image in this many is picked at most, or it is no choice."""


def mean_confidence(scores: Floats, min_score: float) -> float:
    """The mean of the scores from `min_score` on. An image with none counts as 0."""
    counted = scores[scores >= min_score]
    return float(counted.mean()) if len(counted) else 0.0


def least_confidence(pool: Pool, count: int, rng: np.random.Generator) -> list[Pick]:
    # Shuffled first, so that the order of files does not break ties.
    scored = rng.permutation(np.flatnonzero(~np.isnan(pool.confidence)))
    if len(scored) < len(pool.confidence):
        count = min(count, len(scored) // CHOICE)
    lowest = scored[np.argsort(pool.confidence[scored], kind="stable")[:count]]
    return [Pick(int(index), _reason(float(pool.confidence[index]))) for index in lowest]


def _reason(confidence: float) -> str:
    # In the past tense, as the reason still shows beside the pre-labels of later models.
    if confidence == 0:
        return "When it was chosen, the model found nothing here"
    return f"Among the least sure when chosen: {int(confidence * 100)}% confidence"
