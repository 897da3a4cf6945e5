"""The images with the lowest mean confidence: Algorithm 1 of Holm's VILOD thesis (2025)."""

from collections.abc import Callable

import numpy as np

from vilod.core.arrays import Floats
from vilod.core.detections import Detections
from vilod.select.base import Aggregate, Choice, Pick, Pool, Strategy
from vilod.select.ranking import affordable, best

_AGGREGATES: dict[str, Callable[[Floats], np.floating]] = {
    "mean": np.mean,
    "sum": np.sum,
    "max": np.max,
}
_NAMES = {"mean": "Mean", "sum": "Summed", "max": "Greatest"}


def mean_confidence(scores: Floats, min_score: float) -> float:
    """The mean of the scores from `min_score` on. An image with none counts as 0."""
    counted = scores[scores >= min_score]
    return float(counted.mean()) if len(counted) else 0.0


def doubt(found: Detections, aggregate: Aggregate, weights: Floats) -> float:
    """One less each score, times its class's weight, aggregated. No detection is a doubt of 1."""
    if not len(found):
        return 1.0
    return float(_AGGREGATES[aggregate]((1 - found.scores) * weights[found.classes]))


def rarity(counts: Floats) -> Floats:
    """A weight for each class, inverse to its labelled boxes plus one. Their mean is 1."""
    inverse = 1 / (np.nansum(counts, axis=0) + 1)
    return inverse * len(inverse) / max(inverse.sum(), 1e-12)


def choose(pool: Pool, count: int, rng: np.random.Generator) -> Choice:
    options = pool.options
    weights = rarity(pool.labelled.counts) if options.favour_rare else np.ones(len(pool.classes))
    utility, boxes = pool.measure(lambda d: doubt(d, options.aggregate, weights)), pool.measure(len)

    # In the past tense, as a reason still shows beside the pre-labels of later models.
    def reason(index: int) -> str:
        if not boxes[index]:
            return "When it was chosen, the model found nothing here"
        if options.aggregate == "mean" and not options.favour_rare:
            return f"Among the least sure when chosen: {1 - utility[index]:.0%} confidence"
        return f"{_NAMES[options.aggregate]} doubt of {utility[index]:.2f} when chosen"

    chosen = best(utility, affordable(utility, count), rng).tolist()
    return Choice([Pick(index, reason(index)) for index in chosen], utility)


STRATEGY = Strategy(
    choose, "The lowest mean confidence of an image's boxes.", ("detections",), needs_model=True
)
