"""Which labelled images are too alike to be put in different folds."""

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.sparse.csgraph import connected_components

from vilod.core.arrays import Floats, Ints

NEAR_DUPLICATE = 0.985
BLOCK = 1_000


def near_duplicate_groups(embeddings: Floats) -> Ints:
    """A group number for each image. Copies and neighbouring frames share one."""
    starts = range(0, len(embeddings), BLOCK)
    links = [csr_array(embeddings[i : i + BLOCK] @ embeddings.T >= NEAR_DUPLICATE) for i in starts]
    return np.asarray(connected_components(vstack(links), directed=False)[1])
