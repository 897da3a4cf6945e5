"""Which labelled images are too alike to be put in different folds."""

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.sparse.csgraph import connected_components

from vilod.core.arrays import Floats, Ints

NEAR_DUPLICATE = (0.985, 0.993, 0.997, 0.9995)
"""Cosine similarities from which two images are linked, loosest first."""
LARGEST_SHARE = 0.4
BLOCK = 1_000


def near_duplicate_groups(embeddings: Floats) -> Ints:
    """A group number for each image. Copies and neighbouring frames share one.

    A fixed camera's frames are all alike, and one group could not be dealt into folds. So the
    links are made stricter until no group holds too large a share.
    """
    for similarity in NEAR_DUPLICATE:
        starts = range(0, len(embeddings), BLOCK)
        links = [csr_array(embeddings[i : i + BLOCK] @ embeddings.T >= similarity) for i in starts]
        groups: Ints = connected_components(vstack(links), directed=False)[1]
        if np.bincount(groups).max() <= max(2, LARGEST_SHARE * len(groups)):
            break
    return groups
