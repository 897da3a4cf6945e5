"""Which sources of boxes the labels call for, and at what resolution."""

from collections.abc import Sequence

import numpy as np

from vilod.core import boxes as geometry
from vilod.core.arrays import Floats
from vilod.core.parallel import each
from vilod.core.progress import Progress
from vilod.learn.base import Example, Needs
from vilod.learn.fast.candidates import Candidates, tightness
from vilod.learn.fast.general import in_pixels

USEFUL = 0.45
"""The general detector is used if it covers some class this well."""
ENOUGH = 0.84
"""The dense head is skipped if the general detector covers every class this well,"""
SURE = 0.92
"""and its boxes get the right class this often."""
FEWEST_IMAGES = 2
"""A class in fewer images is unknown to the model that is judged on it."""
FORGIVEN = 2
"""Images with a wrong class. So few prove nothing while labels are few."""
STICKINESS = 0.08
"""A change of plan means indexing again, so a limit that was reached is lower by this much."""
SAMPLED_PER_CLASS = 8
SIDES = np.array([392, 504, 672, 896, 1176, 1512, 1904, 2408])
SMALL_OBJECT = 36
"""The size in pixels that the view gives to the project's small objects."""
MAX_ENLARGEMENT = 2.0
SHRINK_BY = 1.5
MAX_HELD_PIXELS = 160e6
"""The most pixels of views that the dense head holds for training: about 550 MB."""


def general_is_useful(
    examples: Sequence[Example], before: Needs | None, progress: Progress
) -> bool:
    """Judged on a sample, so that a useless detector is not run on every labelled image."""
    chosen = {
        example.key: example
        for index in range(len(examples[0].labels.checked))
        for example in [e for e in examples if index in e.labels.classes][:SAMPLED_PER_CLASS]
    }
    sample = list(chosen.values())
    fits = list(each(_fits, sample, "Indexing labelled images", progress))
    return _reaches(_by_class(fits, sample).max(), USEFUL, bool(before and before.proposals))


def general_is_enough(
    examples: Sequence[Example], held_out: Sequence[Candidates], before: Needs | None
) -> bool:
    """Whether its boxes fit every class, and its linear model tells the classes apart."""
    was = before is not None and before.side is None
    covered = _by_class([_fits(example) for example in examples], examples).min()
    return _reaches(covered, ENOUGH, was) and _reaches(_told_apart(examples, held_out), SURE, was)


def _reaches(value: float | np.floating, limit: float, did: bool) -> bool:
    return bool(value >= limit - STICKINESS * did)


def _fits(example: Example) -> Floats:
    """How tightly the best proposal fits each labelled box, from 0 to 1."""
    proposed = in_pixels(example.image.proposals(), example.image.size)
    return tightness(geometry.iou(example.labels.boxes, proposed).max(axis=1))


def _by_class(values: Sequence[Floats], examples: Sequence[Example]) -> Floats:
    """The mean of a value for each box, in each class that has boxes."""
    # Each image has one say for each class, so that one crowd doesn't decide.
    classes = [example.labels.classes for example in examples]
    weights = np.concatenate([1 / np.bincount(c)[c] for c in classes])
    every = np.concatenate(classes)
    images, sums = np.bincount(every, weights), np.bincount(every, weights * np.concatenate(values))
    # A class with few images leans on the others.
    return ((sums + 2 * sums.sum() / images.sum()) / (images + 2))[images > 0]


def _told_apart(examples: Sequence[Example], held_out: Sequence[Candidates]) -> float:
    """The share of images whose objects get the right class, among classes with enough images."""
    images = np.bincount(np.concatenate([np.unique(e.labels.classes) for e in examples]))
    shares = []
    for example, found in zip(examples, held_out, strict=False):
        overlaps, classes = geometry.iou(example.labels.boxes, found.boxes), example.labels.classes
        counted = (overlaps.max(axis=1) >= 0.5) & (images[classes] >= FEWEST_IMAGES)
        if counted.any():
            named = found.opinions[overlaps.argmax(axis=1), 0].argmax(axis=1)
            shares.append(float((named == classes)[counted].mean()))
    return min(1.0, (sum(shares) + FORGIVEN) / max(len(shares), 1))


def side(examples: Sequence[Example], earlier: Needs | None) -> int:
    """The resolution at which the small objects are large enough for the dense head."""
    natural = np.sqrt([np.prod(example.image.size) for example in examples])
    sizes = [np.sqrt(geometry.areas(example.labels.boxes)) for example in examples]
    shares = np.concatenate([size / side for size, side in zip(sizes, natural, strict=True)])
    classes = np.concatenate([example.labels.classes for example in examples])
    typical = [np.median(shares[classes == index]) for index in np.unique(classes)]
    wanted = SMALL_OBJECT / min(float(np.quantile(shares, 0.25)), *typical)
    allowed = SIDES[: max(1, np.searchsorted(SIDES, MAX_ENLARGEMENT * np.median(natural), "right"))]
    nearest = int(allowed[np.abs(np.log(allowed / wanted)).argmin()])
    # Too small a view costs quality, and too large a one only time, as does indexing again.
    if earlier and earlier.side and nearest < earlier.side < SHRINK_BY * max(wanted, SIDES[0]):
        return earlier.side
    return nearest
