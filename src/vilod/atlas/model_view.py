"""An image as the model sees it, so that images with like detections lie together."""

import numpy as np

from vilod.core.arrays import Floats
from vilod.core.detections import Detections

SIZE_WEIGHT = 0.5


def describe(found: Detections, size: tuple[int, int]) -> Floats:
    """For each class, how sure the model is of it and how many it expects; then their size."""
    evidence = found.scores[:, None] * found.probabilities
    sides = (found.boxes[:, 2:] - found.boxes[:, :2]) / size
    # Squared scores keep a long tail of faint detections from outweighing one real object.
    weights = found.scores**2
    mean_sides = weights @ sides / (weights.sum() + 0.01)
    expected = np.log1p((evidence**2).sum(axis=0))
    return np.concatenate([evidence.max(axis=0, initial=0), expected, SIZE_WEIGHT * mean_sides])
