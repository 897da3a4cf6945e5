"""Which images are too alike to be put in different folds or splits."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from scipy.sparse import coo_array, csr_array, vstack
from scipy.sparse.csgraph import connected_components

from vilod.core.arrays import Floats, Ints

NEAR_DUPLICATE = (0.985, 0.993, 0.997, 0.9995)
"""Cosine similarities from which two images are linked, loosest first."""
LARGEST_SHARE = 0.4
BLOCK = 1_000
SHORTEST_CUT = 5.0
"""Seconds. A stretch of video that is no longer than this stays whole."""


def near_duplicate_groups(embeddings: Floats, kin: Ints | None = None) -> Ints:
    """A group number for each image. Copies share one, as do those with one number in `kin`.

    A fixed camera's frames are all alike, and one group could not be dealt into folds. So the
    links are made stricter until no group holds too large a share.
    """
    kin = np.arange(len(embeddings)) if kin is None else kin
    largest = max(2, LARGEST_SHARE * len(kin), np.bincount(kin).max())
    for similarity in NEAR_DUPLICATE:
        starts = range(0, len(embeddings), BLOCK)
        links = [csr_array(embeddings[i : i + BLOCK] @ embeddings.T >= similarity) for i in starts]
        alike = connected_components(vstack(links), directed=False)[1]
        groups = connected(len(kin), sharing(alike.tolist()), sharing(kin.tolist()))
        if np.bincount(groups).max() <= largest:
            break
    return groups


def connected(count: int, *links: Ints) -> Ints:
    """A group number for each of `count` items, given pairs of items that belong together."""
    pairs = np.vstack(links)
    graph = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(count, count))
    return connected_components(graph, directed=False)[1]


def sharing(keys: Sequence[Hashable]) -> Ints:
    """Pairs that link the items with equal keys. None equals nothing."""
    first: dict[Hashable, int] = {}
    pairs = [(first.setdefault(key, i), i) for i, key in enumerate(keys) if key is not None]
    return np.array(pairs, np.int64).reshape(-1, 2)


def stretches(seconds: Floats, most: float) -> Iterator[Ints]:
    """One video's frames in unbroken runs of time: one run, unless it has over `most` frames."""
    waiting = [np.argsort(seconds, kind="stable")]
    while waiting:
        run = waiting.pop()
        if len(run) <= most or np.ptp(seconds[run]) <= SHORTEST_CUT:
            yield run
            continue
        # Frames differ most across the longest pause. Of equal ones, the most central is taken.
        centrality = np.minimum(np.arange(1, len(run)), np.arange(len(run) - 1, 0, -1))
        waiting += np.split(run, [(np.diff(seconds[run]) * np.sqrt(centrality)).argmax() + 1])
