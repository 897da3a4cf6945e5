"""How much of the pool an image stands for that no labelled image does: facility location."""

import numpy as np

from vilod.core.arrays import Floats, unit_rows

WITNESSES = 1_500
"""Images that stand for the pool, and the most labelled images that are compared with it."""
COPY = 0.97
"""The similarity from which two images are copies, which don't vouch for each other."""
NEIGHBOURS = 3


class Space:
    """Cosines about the pool's mean, so that images of one kind still differ."""

    def __init__(self, embeddings: Floats, labelled: Floats, rng: np.random.Generator) -> None:
        mean = np.vstack([embeddings, labelled]).mean(axis=0)
        self.points = unit_rows(embeddings - mean)
        self.compared = rng.permutation(len(labelled))[:WITNESSES]
        self.to_labelled = self.points @ unit_rows(labelled[self.compared] - mean).T
        self.witnesses = rng.permutation(len(embeddings))[:WITNESSES]
        self.kernel = self.points[self.witnesses] @ self.points.T
        """By witness and image."""
        self.kernel[self.kernel > COPY] = 0

    def company(self) -> Floats:
        """From 0 for a lone outlier to 1 for an image with neighbours as near as most have."""
        nearest = min(NEIGHBOURS, len(self.kernel))
        near = np.partition(self.kernel, -nearest, axis=0)[-nearest:].mean(axis=0)
        return (near / max(np.quantile(near, 0.2), 1e-6)).clip(0.1, 1) ** 2


class Coverage:
    """`weights` say how much each image's being covered counts."""

    def __init__(self, space: Space, weights: Floats) -> None:
        self._space, self._weights = space, weights[space.witnesses].astype(np.float32)
        self.closeness = space.to_labelled.max(axis=1, initial=0)
        """Each image's similarity to the nearest labelled or chosen one."""
        self.gains = self._weights @ (space.kernel - self._covered()[:, None]).clip(0)

    def novelty(self) -> Floats:
        """Near 1, but 0 for a copy of a labelled or chosen image."""
        return ((COPY - self.closeness) / 0.25).clip(0, 1)

    def take(self, index: int) -> int:
        """Counts an image as labelled, and tells about how many it is now the nearest to."""
        before, points = self._covered(), self._space.points
        self.closeness = np.maximum(self.closeness, points @ points[index])
        changed = np.flatnonzero(self._covered() > before)
        low, high = before[changed, None], self._covered()[changed, None]
        lost = self._space.kernel[changed].clip(low, high) - low
        self.gains = (self.gains - self._weights[changed] @ lost).clip(0)
        return round(len(changed) * len(points) / len(before))

    def _covered(self) -> Floats:
        return self.closeness[self._space.witnesses]


def reason(alike: int) -> str:
    if alike < 2:
        return "Unlike the labelled images"
    return f"Stands for {alike:,} images that were far from any label"
