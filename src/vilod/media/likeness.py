"""Telling copies of a picture from other pictures, after resizing and recompression."""

import numpy as np
from PIL import Image

from vilod.core.arrays import Array, Bools, Floats, Ints
from vilod.media.images import ImageFile, load

SIDE = 32
MEAN_DIFFERENCE = 2.5
WORST_DIFFERENCE = 14.0
"""Of 255 levels, in any one cell. It sets apart two shots of a scene in which one thing moved."""
SLIP = 0.1
"""Of a cell. Resizing rounds the sides, which moves edges by about this much."""
FULL_CONTRAST = 20
"""Pale pictures differ little whatever they show, so they must agree more closely."""
ASPECT_TOLERANCE = 0.03
NEIGHBOURS = 8
BLOCK = 4_096


def sketch(file: ImageFile) -> bytes:
    """The picture as 32 × 32 grey cells."""
    # Reduced in two steps, as a JPEG's own reduction blurs small copies more than large ones.
    image = load(file, (4 * SIDE, 4 * SIDE)).convert("L")
    return image.resize((SIDE, SIDE), Image.Resampling.BILINEAR).tobytes()


def near_pairs(sketches: Array, aspects: Floats) -> Ints:
    """Pairs of rows that show the same picture. Each row is compared with a few others only."""
    from scipy.spatial import KDTree

    if len(sketches) < 2:
        return np.empty((0, 2), np.int64)
    coarse = sketches.reshape(-1, 4, SIDE // 4, 4, SIDE // 4).mean(axis=(2, 4)).reshape(-1, 16)
    coarse -= coarse.mean(axis=1, keepdims=True)
    # A tree can't divide equal points, so those are left to the first of them.
    points, first, place = np.unique(coarse, axis=0, return_index=True, return_inverse=True)
    # An approximate search stays quick among the thousands of alike shots of a fixed camera.
    reach, slack = 4 * MEAN_DIFFERENCE, 2
    found = KDTree(points).query(points, NEIGHBOURS + 1, slack, 2, reach * (1 + slack))[1]
    rows, columns = np.nonzero(found < len(points))
    near = np.column_stack([first[rows], first[found[rows, columns]]])
    equal = np.column_stack([np.arange(len(coarse)), first[place]])
    pairs = np.unique(np.sort(np.vstack([near, equal]), axis=1), axis=0)
    shapes = np.abs(np.log(aspects[pairs[:, 0]] / aspects[pairs[:, 1]]))
    pairs = pairs[(pairs[:, 0] < pairs[:, 1]) & (shapes <= ASPECT_TOLERANCE)]
    blocks = np.split(pairs, range(BLOCK, len(pairs), BLOCK))
    return np.vstack([b[_same(sketches[b[:, 0]], sketches[b[:, 1]])] for b in blocks])


def _same(first: Array, second: Array) -> Bools:
    a, b = (rows.reshape(-1, SIDE, SIDE).astype(np.float32) for rows in (first, second))
    brighter = (a - b).mean(axis=(1, 2))
    slope = np.minimum(*(np.hypot(*np.gradient(cells, axis=(1, 2))) for cells in (a, b)))
    difference = np.maximum(np.abs(a - b - brighter[:, None, None]) - SLIP * slope, 0)
    strictness = np.minimum(1, a.std(axis=(1, 2)) / FULL_CONTRAST)
    return (
        (np.sqrt((difference**2).mean(axis=(1, 2))) < strictness * MEAN_DIFFERENCE)
        & (difference.max(axis=(1, 2)) < strictness * WORST_DIFFERENCE)
        & (np.abs(brighter) < WORST_DIFFERENCE)
    )
