"""Undoing the bias of a labelled set that was chosen for being hard."""

import numpy as np

from vilod.core.arrays import Floats, Ints

EDGES = (0.1, 0.3, 0.65)
"""Quantiles of the pool. The bands are narrow where the chosen images crowd."""
FEWEST = 15
MOST_COPIES = 8


def copies(labelled: Floats, unlabeled: Floats) -> Ints:
    """How often to count each labelled image, so that together they resemble the pool.

    Both arguments are mean confidences: held out for the labelled images, and as last predicted
    for the rest of the pool. Each band of confidence gets about its share of the pool.
    """
    if min(len(labelled), len(unlabeled)) < FEWEST:
        return np.ones(len(labelled), np.int64)
    edges = np.quantile(np.append(labelled, unlabeled), EDGES)
    bands = np.searchsorted(edges, labelled)
    others = np.bincount(np.searchsorted(edges, unlabeled), minlength=len(EDGES) + 1)
    weights = 1 + others[bands] / np.bincount(bands)[bands]
    return np.rint(weights / weights.min()).clip(1, MOST_COPIES).astype(np.int64)
