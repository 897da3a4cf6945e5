"""What a strategy is given, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from vilod.core.arrays import Bools, Floats, Ints
from vilod.core.detections import Detections

Aggregate = Literal["mean", "sum", "max"]
Need = Literal["embeddings", "places", "detections"]


@dataclass(frozen=True)
class Options:
    """The project's settings of the same names."""

    min_score: float = 0.25
    clusters: int = 20
    per_cluster: int = 2
    aggregate: Aggregate = "mean"
    favour_rare: bool = False
    shortlist: int = 3


@dataclass(frozen=True)
class Labelled:
    """The images that are labelled, or chosen already."""

    embeddings: Floats
    counts: Floats
    """Boxes by image and class. A row is NaN for an image that waits for its labels."""


@dataclass(frozen=True)
class Pool:
    """The images to choose from. What indexing has not reached yet is NaN or `None`."""

    embeddings: Floats
    """One row of length one for each image."""
    places: Floats
    """On the map."""
    found: Sequence[Detections | None]
    usable: Bools
    """Neither blurred nor tiny."""
    labelled: Labelled
    classes: Sequence[str]
    options: Options

    def __len__(self) -> int:
        return len(self.found)

    def __getitem__(self, rows: Ints) -> Self:
        return replace(
            self,
            embeddings=self.embeddings[rows],
            places=self.places[rows],
            found=[self.found[row] for row in rows.tolist()],
            usable=self.usable[rows],
        )

    @property
    def embedded(self) -> Ints:
        return np.flatnonzero(~np.isnan(self.embeddings[:, 0]))

    def measure(self, of: Callable[[Detections], float | np.floating]) -> Floats:
        """A number for each scored image, from its detections that reach `min_score`."""
        least = self.options.min_score
        return np.array([np.nan if d is None else of(d[d.scores >= least]) for d in self.found])


@dataclass(frozen=True)
class Pick:
    index: int
    reason: str


@dataclass(frozen=True)
class Choice:
    picks: list[Pick]
    """Different images, best first. Fewer than asked for if too few are indexed for it."""
    utility: Floats
    """How much the strategy wants each image, on any scale. NaN where it can't say."""


@dataclass(frozen=True)
class Strategy:
    choose: Callable[[Pool, int, np.random.Generator], Choice]
    summary: str
    """One sentence for the person who picks a strategy."""
    reads: tuple[Need, ...] = ("embeddings", "detections")
    """What the command line and Python index before they ask."""
    needs_model: bool = False


def spread(size: int, rows: Ints, values: Floats) -> Floats:
    """A utility that is known for some rows only."""
    utility = np.full(size, np.nan)
    utility[rows] = values
    return utility
