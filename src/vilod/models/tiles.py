"""Running a network over a view of any size, in tiles."""

import math
from collections.abc import Callable
from itertools import pairwise, product

import numpy as np

from vilod.core.arrays import Floats, Pixels
from vilod.core.tiling import cuts

WIDE_TILE = 440 * 440
NARROW_TILE = 280 * 280
"""The most pixels in a tile. Attention costs less in a narrow one."""
LARGE_VIEW = 600 * 600
"""A view is made this large for small objects, which need little around them."""
MARGIN = 28


def stitched(run: Callable[[Pixels], Floats], pixels: Pixels, stride: int) -> Floats:
    """One feature map of the whole view, a cell for each `stride` pixels.

    Each tile is seen with a margin of its neighbours, which is then cut off. Heads read the
    joined map, so an object on a seam gets one box.
    """
    rows, columns = pixels.shape[0] // stride, pixels.shape[1] // stride
    down, across = tile_counts(*pixels.shape[:2])
    margin = margin_of(len(pixels), pixels.shape[1], stride)
    whole = None
    for (y1, y2), (x1, x2) in product(pairwise(cuts(rows, down)), pairwise(cuts(columns, across))):
        top, left = max(y1 - margin, 0), max(x1 - margin, 0)
        tile = pixels[top * stride : (y2 + margin) * stride, left * stride : (x2 + margin) * stride]
        cells = run(np.ascontiguousarray(tile))
        if whole is None:
            whole = np.empty((rows, columns, cells.shape[2]), np.float32)
        whole[y1:y2, x1:x2] = cells[y1 - top : y2 - top, x1 - left : x2 - left]
    assert whole is not None
    return whole


def tile_counts(height: int, width: int) -> tuple[int, int]:
    """The fewest tiles down and across that are small enough and near to square."""
    down = across = 1
    most = NARROW_TILE if _is_large(height, width) else WIDE_TILE
    while height * width > most * down * across:
        down, across = (down + 1, across) if height / down > width / across else (down, across + 1)
    return down, across


def margin_of(height: int, width: int, stride: int) -> int:
    """In cells."""
    return math.ceil(MARGIN / stride / (2 if _is_large(height, width) else 1))


def _is_large(height: int, width: int) -> bool:
    return height * width > LARGE_VIEW
