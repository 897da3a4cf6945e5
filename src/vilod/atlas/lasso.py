"""Which points a polygon holds."""

import numpy as np

from vilod.core.arrays import Bools, Floats, Ints

BANDS = 4_096


def enclosed(x: Floats, y: Floats, polygon: Floats) -> Bools:
    """By the even-odd rule. A point at NaN is outside."""
    (left, top), (right, bottom) = polygon.min(axis=0), polygon.max(axis=0)
    rows = np.flatnonzero((x >= left) & (x <= right) & (y >= top) & (y < bottom))
    found = np.zeros(len(x), bool)
    if not len(rows):
        return found

    def band(heights: Floats) -> Ints:
        shares = (heights.astype(float) - top) / (bottom - top)
        return (shares * BANDS).astype(np.uint16)

    # Sorted into horizontal bands, the points that an edge can pass are one slice.
    bands = band(y[rows])
    starts = np.append(0, np.bincount(bands, minlength=BANDS + 1).cumsum())
    rows = rows[np.argsort(bands, kind="stable")]
    xs, ys, inside = x[rows], y[rows], np.zeros(len(rows), bool)
    for (x1, y1), (x2, y2) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        if y1 != y2:
            low, high = band(np.sort(np.array([y1, y2]))).tolist()
            near = slice(starts[low], starts[high + 1])
            passes = (ys[near] < y1) != (ys[near] < y2)
            inside[near] ^= passes & (xs[near] < x1 + (ys[near] - y1) / (y2 - y1) * (x2 - x1))
    found[rows[inside]] = True
    return found
