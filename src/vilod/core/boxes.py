"""Geometry of boxes given as rows of `x1 y1 x2 y2`."""

import numpy as np

from vilod.core.arrays import Floats, Ints


def sizes(boxes: Floats) -> Floats:
    """Widths and heights; zero where corners are out of order."""
    return np.maximum(boxes[:, 2:] - boxes[:, :2], 0)


def areas(boxes: Floats) -> Floats:
    return sizes(boxes).prod(axis=1)


def centres(boxes: Floats) -> Floats:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def from_centres(centre: Floats, size: Floats) -> Floats:
    return np.hstack([centre - size / 2, centre + size / 2])


def clip(boxes: Floats, width: float, height: float) -> Floats:
    return np.clip(boxes, 0, np.array([width, height] * 2, boxes.dtype))


def at_most(size: tuple[int, int], side: int) -> tuple[int, int]:
    """An image's width and height, scaled down until neither is over `side`."""
    scale = min(1, side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def mirror(boxes: Floats, width: float) -> Floats:
    """The boxes in the image flipped left to right."""
    return np.column_stack([width - boxes[:, 2], boxes[:, 1], width - boxes[:, 0], boxes[:, 3]])


def intersections(a: Floats, b: Floats) -> Floats:
    """The area shared by each box of `a` (rows) and each of `b` (columns)."""
    across = np.minimum(a[:, None, 2], b[:, 2]) - np.maximum(a[:, None, 0], b[:, 0])
    down = np.minimum(a[:, None, 3], b[:, 3]) - np.maximum(a[:, None, 1], b[:, 1])
    return np.maximum(across, 0) * np.maximum(down, 0)


def iou(a: Floats, b: Floats) -> Floats:
    shared = intersections(a, b)
    return shared / np.maximum(areas(a)[:, None] + areas(b) - shared, 1e-12)


def share_inside(boxes: Floats, regions: Floats) -> Floats:
    """For each box, the largest share of it that one region covers."""
    covered = intersections(boxes, regions).max(axis=1, initial=0)
    return covered / np.maximum(areas(boxes), 1e-12)


def suppress(overlaps: Floats, scores: Floats, limit: float) -> Ints:
    """Non-maximum suppression: the boxes, best first, that no better kept box overlaps."""
    clashes = overlaps > limit
    dropped = np.zeros(len(scores), bool)
    kept = []
    for index in np.argsort(-scores, kind="stable").tolist():
        if not dropped[index]:
            kept.append(index)
            dropped |= clashes[index]
    return np.array(kept, np.int64)


def match(overlaps: Floats, scores: Floats, least: float) -> Ints:
    """For each detection (row), its true box (column) or -1. Better scores choose first."""
    matches = np.full(len(scores), -1)
    free = np.where(overlaps >= least, overlaps, -1.0)
    hopeful = np.flatnonzero(free.max(axis=1, initial=-1) >= 0)
    for index in hopeful[np.argsort(-scores[hopeful], kind="stable")]:
        best = free[index].argmax()
        if free[index, best] >= 0:
            matches[index] = best
            free[:, best] = -1
    return matches
