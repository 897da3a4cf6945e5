"""A box as the tables and the history hold it."""

from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import Any

import numpy as np

from vilod.core.arrays import Floats

StoredBox = dict[str, Any]
Boxes = list[StoredBox]
Corners = tuple[float, float, float, float]
SIDES = "x1", "y1", "x2", "y2"
corners: Callable[[StoredBox], Corners] = itemgetter(*SIDES)
"""What tells a box from the others in its image, from one change to the next."""


def corners_of(boxes: Iterable[StoredBox], dtype: type = np.float64) -> Floats:
    return np.array([corners(box) for box in boxes], dtype).reshape(-1, 4)
