"""What a strategy is given, and what it returns."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from vilod.core.arrays import Floats


@dataclass(frozen=True)
class Pool:
    """The images to choose from. What indexing has not reached yet is NaN."""

    embeddings: Floats
    """One row of length one for each image."""
    confidence: Floats
    """The mean score of each image's detections; 0 where it has none."""
    labelled: Floats
    """The embeddings of the images that are labelled or already chosen."""


@dataclass(frozen=True)
class Pick:
    index: int
    reason: str


class Strategy(Protocol):
    def __call__(self, pool: Pool, count: int, rng: np.random.Generator) -> list[Pick]:
        """Different images, best first. Fewer than `count` if too few are indexed for it."""
