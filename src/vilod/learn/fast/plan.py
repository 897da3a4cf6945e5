"""Which sources of boxes the labels call for, and at what resolution."""

from collections.abc import Sequence

import numpy as np

from vilod.core import boxes as geometry
from vilod.core.arrays import Floats
from vilod.core.parallel import each
from vilod.core.progress import Progress
from vilod.learn.base import Example, Needs
from vilod.learn.fast.candidates import tightness
from vilod.learn.fast.general import in_pixels

USEFUL = 0.45
"""The general detector is used if it covers some class this well."""
ENOUGH = 0.75
"""The dense head is skipped if the general detector covers every class this well."""
STICKINESS = 0.05
"""A change of plan means indexing again, so a coverage must pass its limit by this much."""
SAMPLED_PER_CLASS = 8
SIDES = np.array([392, 504, 672, 896, 1176, 1512, 1904, 2408])
SMALL_OBJECT = 34
"""The size in pixels that the view gives to the project's small objects."""
MAX_ENLARGEMENT = 2.0


def plan(examples: Sequence[Example], earlier: Needs | None, progress: Progress) -> Needs:
    sample = {
        example.key: example
        for index in range(len(examples[0].labels.checked))
        for example in [e for e in examples if index in e.labels.classes][:SAMPLED_PER_CLASS]
    }
    covered = _coverage(list(sample.values()), progress)
    had_proposals = 0 if earlier is None else 1 if earlier.proposals else -1
    if covered.max() < USEFUL - had_proposals * STICKINESS:
        return Needs(False, _side(examples, earlier))
    covered = _coverage(examples, progress)
    had_maps = 0 if earlier is None else 1 if earlier.side else -1
    if covered.min() >= ENOUGH + had_maps * STICKINESS:
        return Needs(True, None)
    return Needs(True, _side(examples, earlier))


def _coverage(examples: Sequence[Example], progress: Progress) -> Floats:
    """For each class with boxes, how tightly the best proposals fit them, from 0 to 1."""

    def fits(example: Example) -> Floats:
        proposed = in_pixels(example.image.proposals(), example.image.size)
        return tightness(geometry.iou(example.labels.boxes, proposed).max(axis=1))

    found = list(each(fits, examples, "Indexing labelled images", progress))
    # Each image has one say for each class, so that one crowd doesn't decide.
    classes = [example.labels.classes for example in examples]
    weights = np.concatenate([1 / np.bincount(c)[c] for c in classes])
    fit, every = np.concatenate(found), np.concatenate(classes)
    images, sums = np.bincount(every, weights), np.bincount(every, weights * fit)
    # A class with few images leans on the others.
    leaning: Floats = ((sums + 2 * sums.sum() / images.sum()) / (images + 2))[images > 0]
    return leaning


def _side(examples: Sequence[Example], earlier: Needs | None) -> int:
    natural = np.sqrt([np.prod(example.image.size) for example in examples])
    sizes = [np.sqrt(geometry.areas(example.labels.boxes)) for example in examples]
    shares = np.concatenate([size / side for size, side in zip(sizes, natural, strict=True)])
    classes = np.concatenate([example.labels.classes for example in examples])
    typical = [np.median(shares[classes == index]) for index in np.unique(classes)]
    wanted = SMALL_OBJECT / min(float(np.quantile(shares, 0.25)), *typical)
    wanted = np.clip(min(wanted, MAX_ENLARGEMENT * np.median(natural)), SIDES[0], SIDES[-1])
    if earlier and earlier.side and abs(np.log(wanted / earlier.side)) < np.log(1.3):
        return earlier.side
    return int(SIDES[np.abs(np.log(SIDES / wanted)).argmin()])
