"""Draws from the heat map's peaks, as one person in Holm's VILOD thesis (2025) does by hand."""

import numpy as np

from vilod.atlas import heat
from vilod.select.base import Choice, Pick, Pool, Strategy, spread
from vilod.select.mean_confidence import mean_confidence
from vilod.select.ranking import affordable, best

PEAKEDNESS = 2
"""An image's chance grows with its own weight in the heat map, times this power of the heat."""


def choose(pool: Pool, count: int, rng: np.random.Generator) -> Choice:
    confidence = pool.measure(lambda found: mean_confidence(found.scores, 0))
    rows = np.flatnonzero(~np.isnan(confidence + pool.places[:, 0]))
    if not len(rows):
        return Choice([], np.full(len(pool), np.nan))
    weights = heat.uncertainty(confidence[rows]) + 1e-9
    warmth = heat.density(pool.places[rows], weights).at(pool.places[rows])
    warmth /= warmth.max()
    utility = spread(len(pool), rows, weights * warmth**PEAKEDNESS * pool.usable[rows])
    # The best after Gumbel noise are a draw without replacement, in proportion to utility.
    drawn = np.log(utility + 1e-300) + rng.gumbel(size=len(pool))
    shown = spread(len(pool), rows, warmth)
    picks = [
        Pick(index, f"When chosen, the map was at {shown[index]:.0%} of its peak heat here")
        for index in best(drawn, affordable(utility, count), rng).tolist()
    ]
    return Choice(picks, utility)


STRATEGY = Strategy(
    choose,
    "Usable images from the hottest parts of the map.",
    ("embeddings", "places", "detections"),
    needs_model=True,
)
