"""Whether one image that arrives by itself is worth a label."""

import numpy as np

from vilod.core.arrays import Floats
from vilod.select.mean_confidence import mean_confidence

FAINT = 0.1
"""Where no box scores this much, the model is sure that the image is empty."""
REMOTE_SHARE = 0.1
"""Every pool has oddities. A smaller share lets them set the limit, and new kinds slip by."""
WITNESSES = 500


def is_uncertain(scores: Floats, min_score: float, below: float) -> bool:
    confidence = mean_confidence(scores, min_score) or float(scores.max(initial=0))
    return FAINT <= confidence < below


def novelty_limit(known: Floats, copy: float) -> float:
    """The likeness to a nearest neighbour that all but the remotest known images reach.

    `known` are unit rows in a random order. Images as alike as `copy` are no neighbours.
    """
    alike = known[:WITNESSES] @ known.T
    nearest = np.where(alike < copy, alike, -1).max(axis=1, initial=-1)
    nearest = nearest[nearest > -1]
    # A fixed camera's frames are all copies of each other, and anything else is new.
    return float(np.quantile(nearest, REMOTE_SHARE)) if len(nearest) else copy
