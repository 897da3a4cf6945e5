"""Images drawn at random."""

import numpy as np

from vilod.select.base import Pick, Pool


def random(pool: Pool, count: int, rng: np.random.Generator) -> list[Pick]:
    drawn = rng.permutation(len(pool.confidence))[:count]
    return [Pick(int(index), "Drawn at random, as a fair sample of the pool") for index in drawn]
