"""What is in one image: a model's detections, and a person's labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from vilod.core.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Detections:
    """Parallel arrays with one row for each detection."""

    boxes: Floats
    classes: Ints
    """Indices into the columns of `probabilities`."""
    scores: Floats
    probabilities: Floats
    """The whole class distribution, given that the box holds an object."""

    def __post_init__(self) -> None:
        count = len(self.scores)
        shapes = self.boxes.shape, self.classes.shape, self.probabilities.shape[:-1]
        if shapes != ((count, 4), (count,), (count,)):
            raise ValueError(f"Arrays of shapes {shapes} don't describe {count} detections.")

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*(np.concatenate(column) for column in columns))

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        return type(self)(*(array[rows] for array in vars(self).values()))

    def above(self, thresholds: Floats) -> Self:
        """Those that reach their class's threshold."""
        return self[self.scores >= thresholds[self.classes]]


@dataclass(frozen=True)
class Labels:
    """What a person has said about an image."""

    boxes: Floats
    classes: Ints
    ignored: Floats
    """Regions that are neither object nor background."""
    checked: Bools
    """For each class, whether a missing box means that no such object is there."""
    rejected: Floats = field(default_factory=lambda: np.empty((0, 4), np.float32))
    """Boxes that hold no object, in an image that is not checked as a whole."""


def majority(classes: Ints) -> int | None:
    """The commonest class; the first of them on a tie."""
    return int(np.bincount(classes).argmax()) if len(classes) else None
