"""Which of the earlier images a bounded round trains on again."""

from collections.abc import Sequence

import numpy as np

from vilod.core.arrays import Bools, Ints

KEPT_PER_CLASS = 5


def resting(classes: Sequence[Ints], new: Bools, ratio: tuple[int, int], seed: list[int]) -> Bools:
    """The images that sit the round out. `classes` holds those of each image's boxes.

    `ratio` is earlier to new images. The draw has the first of these sizes. Only where more are
    new than the second, as after an import, does it grow, so that they don't swamp the rest.
    """
    earlier, usual = ratio
    size = earlier * max(usual, int(new.sum())) // usual
    order = np.random.default_rng(seed).permutation(np.flatnonzero(~new)).tolist()
    drawn = list(dict.fromkeys([*_some_of_each(classes, order)[: size // 2], *order]))[:size]
    rests = ~new
    rests[drawn] = False
    return rests


def _some_of_each(classes: Sequence[Ints], order: list[int]) -> list[int]:
    """A few images of each class, taking turns, as a model forgets a class that it is not shown."""
    holding: dict[int, list[int]] = {}
    for image in order:
        for kind in set(classes[image].tolist()):
            holding.setdefault(kind, []).append(image)
    rarest_first = sorted(holding.values(), key=len)
    turns = (each[turn : turn + 1] for turn in range(KEPT_PER_CLASS) for each in rarest_first)
    return list(dict.fromkeys(image for turn in turns for image in turn))
