"""Images drawn at random."""

import numpy as np

from vilod.select.base import Choice, Pick, Pool, Strategy

REASON = "Drawn at random, as a fair sample"


def choose(pool: Pool, count: int, rng: np.random.Generator) -> Choice:
    drawn = rng.permutation(len(pool))[:count].tolist()
    picks = [Pick(index, REASON) for index in drawn]
    return Choice(picks, np.ones(len(pool)))


STRATEGY = Strategy(choose, "A fair sample.", reads=())
