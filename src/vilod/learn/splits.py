"""Dealing groups of images into splits, so that each gets its share of every class."""

import numpy as np

from vilod.core.arrays import Floats, Ints


def deal_splits(holds: Floats, shares: Floats, held: Floats, seed: int) -> Ints:
    """Each group's side. Side 0 takes what the others have no room for.

    `holds` counts, for each group, its images with each class, and last all of its images.
    `held` counts the same for what each side has already.
    """
    held = held.copy()
    totals = np.maximum(holds.sum(axis=0) + held.sum(axis=0), 1)
    room = shares * totals[-1]
    weights = 1 / totals
    # Large groups and rare classes go first, while the rest can still even things out.
    urgency = (holds / totals).max(axis=1) * np.random.default_rng(seed).uniform(1, 2, len(holds))
    sides = np.zeros(len(holds), np.int64)
    for group in np.argsort(-urgency).tolist():
        more = holds[group]
        # The sum of held² / share is least where each side holds its share.
        cost = (2 * held + more) @ (more * weights) / np.maximum(shares, 1e-9)
        fits = held[:, -1] + more[-1] / 2 <= room
        sides[group] = np.where(fits, cost, np.inf).argmin()
        held[sides[group]] += more
    return sides
