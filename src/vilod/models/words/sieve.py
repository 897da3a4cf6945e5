"""Which of a back end's boxes to keep."""

from typing import Literal

import numpy as np

from vilod.core import boxes as geometry
from vilod.models.words.base import Hits

Fate = Literal["kept", "faint", "small", "overlap", "part"]
INSIDE = 0.9
"""The share of a part that lies in its whole."""


def sieve(
    hits: Hits, confidence: float, overlap: float, drop_parts: bool, min_area: float
) -> list[Fate]:
    """For each box, the first rule that drops it. A dropped box drops no other."""
    fates = np.full(len(hits.scores), "overlap", object)
    areas = geometry.areas(hits.boxes)
    fates[areas < min_area] = "small"
    fates[hits.scores < confidence] = "faint"
    left = np.flatnonzero(fates == "overlap")
    boxes = hits.boxes[left]
    left = left[geometry.suppress(geometry.iou(boxes, boxes), hits.scores[left], overlap)]
    fates[left] = "kept"
    if drop_parts:
        boxes, words = hits.boxes[left], hits.words[left]
        inside = geometry.intersections(boxes, boxes) >= INSIDE * areas[left, None]
        # Of one word alone: whoever asks for cars and wheels wants both.
        wholes = inside & (words[:, None] == words) & (areas[left, None] < areas[left])
        fates[left[wholes.any(axis=1)]] = "part"
    return list(fates)
