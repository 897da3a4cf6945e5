"""Covers the embedding space, as the explorer in Holm's VILOD thesis (2025) does by hand."""

import numpy as np

from vilod.select.base import Choice, Pick, Pool, Strategy, spread
from vilod.select.coverage import Coverage, Space, reason


def choose(pool: Pool, count: int, rng: np.random.Generator) -> Choice:
    rows = rng.permutation(pool.embedded)
    if not len(rows):
        return Choice([], np.full(len(pool), np.nan))
    space = Space(pool.embeddings[rows], pool.labelled.embeddings, rng)
    coverage = Coverage(space, np.ones(len(rows)))
    utility, picks, free = spread(len(pool), rows, coverage.gains), [], np.ones(len(rows), bool)
    for _ in range(min(count, len(rows))):
        # An image also covers itself, so that a remote one gets its turn.
        best = int(np.where(free, coverage.gains + 1 - coverage.closeness, -1).argmax())
        free[best] = False
        picks.append(Pick(int(rows[best]), reason(coverage.take(best))))
    return Choice(picks, utility)


STRATEGY = Strategy(choose, "The parts of the map that no label covers.", reads=("embeddings",))
