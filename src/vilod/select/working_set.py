"""Which images of a pool that is too large get indexed deeply."""

import numpy as np

from vilod.core.arrays import Bools, Floats, Ints

PER_CELL = 4
"""The map is cut into so few cells that each could get this many images."""


def draw(places: Floats, held: Bools, free: Bools, count: int, rng: np.random.Generator) -> Ints:
    """`count` of the `free` rows, which cover the map together with the `held` ones.

    Every cell of the map gets one image first. Its further share grows with the square root of
    its images, so that a small cluster is not lost beside a large one. Within a cell the draw is
    fair, and any start of the result is spread like the whole.
    """
    cells = _cells(places, max(1, int(((held.sum() + count) / PER_CELL) ** 0.5)))
    sizes = np.bincount(cells[held | free], minlength=1)
    rows = rng.permutation(np.flatnonzero(free))
    rows = rows[np.argsort(cells[rows], kind="stable")]
    own, offered = cells[rows], np.bincount(cells[rows], minlength=len(sizes))
    ahead = np.bincount(cells[held], minlength=len(sizes)) - (offered.cumsum() - offered)
    turn = (np.arange(len(rows)) + ahead[own]) / np.sqrt(sizes[own])
    turn += rng.random(len(rows)) * 1e-6
    first = np.argpartition(turn, count)[:count] if count < len(rows) else np.arange(len(rows))
    return rows[first[np.argsort(turn[first])]]


def _cells(places: Floats, side: int) -> Ints:
    """Cell 0 holds the images that have no place yet."""
    placed, cells = ~np.isnan(places[:, 0]), np.zeros(len(places), np.int32)
    if placed.any():
        x, y = (
            ((axis - axis.min()) / max(np.ptp(axis), 1e-9) * side).astype(int).clip(0, side - 1)
            for axis in (places[placed, 0], places[placed, 1])
        )
        cells[placed] = 1 + x * side + y
    return cells
