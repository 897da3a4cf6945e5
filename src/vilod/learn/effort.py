"""What it takes a person to turn an image's pre-labels into its true labels."""

from dataclasses import dataclass
from typing import Self

from vilod.core import boxes as geometry
from vilod.core.arrays import Floats, Ints

IMAGE_SECONDS = 3.0
"""Looking an image over, and moving on. An assumption."""
CHECK_SECONDS = 1.6
"""Judging one box (Papadopoulos and others, CVPR 2016)."""
DRAW_SECONDS = 7.0
"""Drawing one box by its extreme points (Papadopoulos and others, ICCV 2017)."""
SAME_OBJECT = 0.5


@dataclass(frozen=True)
class Effort:
    """Counts of boxes by what is done to them, and of the images that are finished."""

    images: int = 0
    accepted: int = 0
    renamed: int = 0
    deleted: int = 0
    drawn: int = 0

    @classmethod
    def of(cls, boxes: Floats, classes: Ints, true_boxes: Floats, true_classes: Ints) -> Self:
        """For one image."""
        overlaps = geometry.iou(boxes, true_boxes)
        matches = geometry.match(overlaps, overlaps.max(axis=1, initial=0), SAME_OBJECT)
        hit = matches >= 0
        accepted, found = int((classes[hit] == true_classes[matches[hit]]).sum()), int(hit.sum())
        return cls(1, accepted, found - accepted, len(boxes) - found, len(true_boxes) - found)

    def __add__(self, other: Self) -> Self:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return type(self)(*(mine + theirs for mine, theirs in pairs))

    @property
    def actions(self) -> int:
        """One for each image, and for each box that is drawn, renamed or deleted."""
        return self.images + self.renamed + self.deleted + self.drawn

    @property
    def seconds(self) -> float:
        checks = self.accepted + 2 * (self.renamed + self.deleted)
        return IMAGE_SECONDS * self.images + CHECK_SECONDS * checks + DRAW_SECONDS * self.drawn
