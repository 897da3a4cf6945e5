"""How near embeddings lie to the centre of each class."""

from typing import Literal

import numpy as np

from vilod.core.arrays import Floats, Ints, unit_rows

Metric = Literal["cosine", "euclidean"]
FAR = -1.0
"""The similarity to a class that has no example. No other is lower."""


def centroids(embeddings: Floats, classes: Ints, count: int) -> Floats:
    """Each class's mean; zeros for one without examples."""
    members = (classes == np.arange(count)[:, None]).astype(np.float32)
    return members @ unit_rows(embeddings) / np.maximum(members.sum(axis=1), 1)[:, None]


def similarities(embeddings: Floats, centres: Floats, metric: Metric) -> Floats:
    """From -1 to 1, a column for each centre. The Euclidean one is 1 less the distance."""
    lengths = np.linalg.norm(centres, axis=1)
    return _from_products(unit_rows(embeddings) @ centres.T, lengths, metric)


def to_the_others(embeddings: Floats, classes: Ints, count: int, metric: Metric) -> Floats:
    """Each example's similarity to the centre of the rest of its class; `FAR` if it is alone."""
    units, sizes = unit_rows(embeddings), np.bincount(classes, minlength=count)[classes, None]
    rest = (centroids(units, classes, count)[classes] * sizes - units) / np.maximum(sizes - 1, 1)
    return _from_products((units * rest).sum(axis=1), np.linalg.norm(rest, axis=1), metric)


def _from_products(products: Floats, lengths: Floats, metric: Metric) -> Floats:
    if metric == "cosine":
        near = products / np.maximum(lengths, 1e-6)
    else:
        near = 1 - np.sqrt(np.maximum(1 - 2 * products + lengths**2, 0))
    return np.where(lengths > 1e-4, near.clip(FAR, 1), FAR).astype(np.float32)
