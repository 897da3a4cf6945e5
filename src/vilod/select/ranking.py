"""The images of highest utility."""

import numpy as np

from vilod.core.arrays import Floats, Ints

CHOICE = 4
"""While indexing goes on, one scored image in this many is picked at most, or it is no choice."""


def affordable(utility: Floats, count: int) -> int:
    """How many of `count` images may be chosen among those that have a utility."""
    known = int((~np.isnan(utility)).sum())
    return min(count, known if known == len(utility) else known // CHOICE)


def best(utility: Floats, count: int, rng: np.random.Generator) -> Ints:
    # Shuffled first, so that the order of files does not break ties.
    known = rng.permutation(np.flatnonzero(~np.isnan(utility)))
    return known[np.argsort(-utility[known], kind="stable")[:count]]
