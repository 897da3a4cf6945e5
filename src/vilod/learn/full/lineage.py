"""Which images a line of models has learned from, and which are set aside to judge it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from vilod.core.arrays import Array, Bools
from vilod.learn.base import Example
from vilod.learn.fast.folds import numbered
from vilod.learn.full.kinds import ASIDE_SHARE, MAX_JUDGED
from vilod.learn.splits import deal_splits

FEWEST_GROUPS = 5
"""With a box. Fewer can't spare one."""


@dataclass(frozen=True)
class Lineage:
    """Each array holds a number for each image."""

    learned: Array
    labelled: Array
    """Those of `learned` whose labels were a person's."""
    aside: Array

    @classmethod
    def new(cls) -> Self:
        return cls(_names([]), _names([]), _names([]))

    def allows(self, examples: Sequence[Example], held: Collection[str]) -> bool:
        """An image that has left, as for the test split, must leave no trace in the weights."""
        present = np.isin(self.labelled, _names(example.key for example in examples))
        return bool(present.all() and not np.isin(self.learned, _names(held)).any())

    def after(self, taught: Sequence[Example], aside: Sequence[Example]) -> Self:
        return type(self)(
            np.union1d(self.learned, _names(e.key for e in taught)),
            np.union1d(self.labelled, _names(e.key for e in taught if not e.pseudo)),
            _names(e.key for e in aside),
        )

    def set_aside(self, examples: Sequence[Example], seed: int) -> Bools:
        """Whole groups that the line never learned from, with a share of each class."""
        groups = np.unique([example.group for example in examples], return_inverse=True)[1]
        measures = np.array([example.measures for example in examples])
        holds = np.zeros((groups.max() + 1, len(examples[0].labels.checked) + 1))
        for group, example in compress(zip(groups, examples, strict=True), measures):
            holds[group, [*np.unique(example.labels.classes).tolist(), -1]] += 1
        boxed = holds[:, :-1].sum(axis=1) > 0
        if boxed.sum() < FEWEST_GROUPS:
            return np.zeros(len(examples), bool)

        names, sides = _names(example.key for example in examples), np.where(holds[:, -1], -1, 0)
        sides[groups[np.isin(names, self.aside)]] = 1
        sides[groups[np.isin(names, self.learned)]] = 0
        share = min(ASIDE_SHARE, MAX_JUDGED / measures.sum())
        held = np.array([holds[sides == side].sum(axis=0) for side in (0, 1)])
        sides[sides < 0] = deal_splits(holds[sides < 0], np.array([1 - share, share]), held, seed)
        return (sides[groups] == 1) & (boxed[sides == 0].any() and boxed[sides == 1].any())


def _names(keys: Iterable[str]) -> Array:
    return numbered([key.encode() for key in keys])
