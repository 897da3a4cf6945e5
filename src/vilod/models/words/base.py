"""What every back end takes and gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from vilod.core import boxes as geometry
from vilod.core.arrays import Arrays, Floats, Ints, Pixels
from vilod.models.features import Queries

FLOOR = 0.05
"""Lower scores are not kept."""
MAX_HITS = 300


class Scene(Protocol):
    """An image, with a place to keep what was computed from it."""

    @property
    def size(self) -> tuple[int, int]: ...

    def pixels(self, size: tuple[int, int]) -> Pixels: ...

    def queries(self) -> Queries: ...

    def cached(self, kind: str, compute: Callable[[], Arrays]) -> Arrays: ...


@dataclass(frozen=True)
class Hits:
    """Boxes in pixels, best first."""

    boxes: Floats
    scores: Floats
    words: Ints
    """Each box's place in the list of words."""

    @classmethod
    def best(cls, boxes: Floats, scores: Floats, size: tuple[int, int]) -> Self:
        """From each box's score for each word. Of equal scores, the first word's counts."""
        boxes, top = geometry.clip(boxes.astype(np.float32), *size), scores.max(axis=1)
        order = np.argsort(-top, kind="stable")
        order = order[((top >= FLOOR) & (geometry.sizes(boxes) >= 1).all(axis=1))[order]][:MAX_HITS]
        return cls(boxes[order], top[order].clip(0, 1), scores.argmax(axis=1)[order])


class Finder(Protocol):
    name: str
    """The back end and its weights, for a person to read."""
    confidence: float
    """The score from which its boxes are usually right."""

    def meaning(self, word: str) -> list[str]:
        """What it looks for, given this word. One that it can't know is a `VilodError`."""

    def find(self, scene: Scene, words: Sequence[str]) -> Hits: ...
