"""Boxes that may hold the same kind of thing as an example, by their patch features."""

import numpy as np

from vilod.core import boxes as geometry
from vilod.core.arrays import Floats, unit_rows
from vilod.models.features import Proposals, looks_of

LEAST_ALIKE = 0.4
NESTED = 0.7
"""Of two boxes, one is a part of the other when this share of it lies inside."""
WINDOW_OVERLAP = 0.2
PLACES = 64
"""Most windows along one side."""


def like_proposals(proposals: Proposals, look: Floats) -> tuple[Floats, Floats]:
    """Distinct boxes, in shares of the image's size, and how promising each is."""
    alike = unit_rows(proposals.looks) @ unit_rows(look)
    rows = np.flatnonzero(alike >= LEAST_ALIKE)
    boxes, objectness = proposals.boxes[rows], proposals.objectness[rows]
    areas = geometry.areas(boxes)
    nested = geometry.intersections(boxes, boxes) / np.maximum(np.minimum.outer(areas, areas), 1e-9)
    kept = geometry.suppress(nested, objectness, NESTED)
    return boxes[kept], (alike[rows] * objectness**0.25)[kept]


def like_windows(patches: Floats, box: Floats, taken: Floats, most: int) -> Floats:
    """Boxes of the example's size in its own image, for what no detector proposes.

    All boxes are in shares of the image's size. None of those returned overlaps one in `taken`.
    """
    size = geometry.sizes(box[None])[0]
    counts = np.clip(6 * (1 - size) / size + 1, 1, PLACES).astype(int)
    across, down = (np.linspace(s / 2, 1 - s / 2, n) for s, n in zip(size, counts, strict=True))
    centres = np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2)
    windows = geometry.from_centres(centres, size)
    windows = windows[geometry.iou(windows, taken).max(axis=1) < WINDOW_OVERLAP]
    # What the whole image shares says nothing about any place in it.
    looks = unit_rows(looks_of(patches - patches.mean(axis=(0, 1)), np.vstack([box, windows])))
    alike = looks[1:] @ looks[0]
    best = np.argsort(-alike)[: min(1_000, int((alike >= LEAST_ALIKE).sum()))]
    overlaps = geometry.iou(windows[best], windows[best])
    return windows[best][geometry.suppress(overlaps, alike[best], WINDOW_OVERLAP)[:most]]
