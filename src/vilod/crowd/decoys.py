"""Boxes for hidden yes-or-no tasks, made from labels so that they look like a model's."""

import numpy as np

from vilod.core.arrays import Floats
from vilod.core.boxes import clip, iou, sizes
from vilod.crowd.fusion import Marking

TRIES = 20


def right_box(truth: Marking, size: Floats, rng: np.random.Generator) -> tuple[Floats, int]:
    """One of the labels, a little off, and its class."""
    index = rng.integers(len(truth.boxes))
    box = truth.boxes[index : index + 1]
    moved = box + rng.uniform(-0.04, 0.04, 4) * np.tile(sizes(box), 2)
    return clip(moved, *size)[0], int(truth.classes[index])


def wrong_box(
    truth: Marking, classes: list[int], size: Floats, rng: np.random.Generator
) -> tuple[Floats, int] | None:
    """An object under another class, or a box like an object's where there is none."""
    box, named = right_box(truth, size, rng)
    there = truth.classes[iou(box[None], truth.boxes)[0] > 0.2]
    others = np.setdiff1d(classes, there)
    extent = sizes(box[None]) * rng.uniform(0.4, 1, (TRIES, 1))
    corner = rng.random((TRIES, 2)) * (size - extent)
    moved = np.hstack([corner, corner + extent])
    clear = moved[iou(moved, truth.boxes).max(axis=1) < 0.1]
    if len(others) and (rng.random() < 0.5 or not len(clear)):
        return box, int(rng.choice(others))
    return (clear[0], named) if len(clear) else None
