"""An unlabeled image's two views, and the labels that a teacher's detections in them make."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from vilod.core import boxes as geometry
from vilod.core.arrays import Floats
from vilod.core.detections import Detections, Labels
from vilod.core.distortion import Distortion
from vilod.learn.base import Seen
from vilod.learn.teaching import SAME_OBJECT, teachers_labels

Labelled = Literal["both", "weak", "strong"]
"""The view that the teacher labels. The student learns from the other, or from both."""
FAINT = 0.01
WHOLE = 0.9
"""The strong view has a say on a box of which it shows this much,"""
LEARNABLE = 0.75
"""and teaches one of which it shows this much."""


@dataclass(frozen=True)
class Unlabeled:
    key: str
    weak: Seen
    """The image as it is."""
    strong: Seen
    distortion: Distortion

    def labels(
        self, weak: Detections, strong: Detections, thresholds: Floats, labelled: Labelled
    ) -> Labels:
        """In the weak view, from the detections in each view."""
        size = self.weak.size
        strong = replace(
            strong, boxes=geometry.clip(self.distortion.back(strong.boxes, size), *size)
        )
        strong = strong[(strong.scores > FAINT) & (geometry.areas(strong.boxes) > 0)]
        weak = weak[weak.scores > FAINT]
        if labelled == "strong":
            labels = teachers_labels(self._confirmed(strong, weak, mix=0), thresholds)
            return replace(labels, ignored=np.vstack([labels.ignored, self._unseen()]))
        confirmed = self._confirmed(weak, strong, mix=0.5 if labelled == "both" else 0)
        return teachers_labels(confirmed, thresholds)

    def in_strong_view(self, labels: Labels) -> Labels:
        """A box that the view partly hides becomes an ignored region."""
        size = self.weak.size
        shown = self.distortion.visible(labels.boxes, size)
        boxes, ignored = (
            geometry.clip(self.distortion.forward(part, size), *size)
            for part in (labels.boxes, labels.ignored)
        )
        kept = shown >= LEARNABLE
        ignored = np.vstack([ignored, boxes[~kept]])
        return Labels(
            boxes[kept], labels.classes[kept], ignored[geometry.areas(ignored) > 0], labels.checked
        )

    def _confirmed(self, found: Detections, other: Detections, mix: float) -> Detections:
        """Each score is averaged with the other view's, so a box that is not found again sinks.

        `mix` is the other view's share in the corners.
        """
        overlaps = geometry.iou(found.boxes, other.boxes)
        overlaps *= found.classes[:, None] == other.classes
        matches = geometry.match(overlaps, found.scores, SAME_OBJECT)
        in_both = self.distortion.visible(found.boxes, self.weak.size) >= WHOLE
        again = in_both & (matches >= 0)
        boxes, scores = found.boxes.copy(), np.where(in_both, found.scores / 2, found.scores)
        boxes[again] += mix * (other.boxes[matches[again]] - boxes[again])
        scores[again] += other.scores[matches[again]] / 2
        return replace(found, boxes=boxes, scores=scores)

    def _unseen(self) -> Floats:
        """What the strong view leaves out: its holes, and the margins beyond its frame."""
        width, height = size = self.weak.size
        seen = np.vstack([[0, 0, 1, 1], self.distortion.holes]) * np.tile(size, 2)
        (left, top, right, bottom), *holes = geometry.clip(self.distortion.back(seen, size), *size)
        beside = [0, 0, left, height], [right, 0, width, height]
        beyond = [0, 0, width, top], [0, bottom, width, height]
        regions = np.array([*beside, *beyond, *holes], np.float32)
        return regions[geometry.areas(regions) > 0]
