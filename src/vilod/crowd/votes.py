"""Verdicts on questions whose answer is a number. No is 0, and yes is 1."""

from dataclasses import dataclass

import numpy as np

from vilod.core.arrays import Bools, Floats, Ints

UNCLEAR = -1


@dataclass(frozen=True)
class Tally:
    value: int
    """What leads."""
    settled: bool


def alike(a: Ints | int, b: Ints | int) -> Bools:
    """Counts agree within a tenth, as nobody counts forty cells the same way twice."""
    return np.asarray(np.abs(a - b) <= np.maximum(np.minimum(a, b), 0) // 10)


def tally(values: Ints, weights: Floats, trusted: Bools, bar: float) -> Tally:
    """Settled when two people or more, one of them trusted, lead the runner-up by `bar`."""
    candidates = np.unique(values)
    backs = alike(candidates[:, None], values)
    support = backs @ weights
    exact = (candidates[:, None] == values) @ weights
    # Rounding keeps the order of the sums from deciding a tie.
    best = np.lexsort((exact.round(9), support.round(9)))[-1]
    backers = backs[best] & (weights > 0)
    lead = support[best] - (backs @ (weights * ~backers)).max()
    settled = lead >= bar and backers.sum() >= 2 and (backers & trusted).any()
    return Tally(int(candidates[best]), bool(settled))
