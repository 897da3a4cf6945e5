"""An example as the network is shown it."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from vilod.core import boxes as geometry
from vilod.core.arrays import Floats, Ints, Pixels
from vilod.core.distortion import GREY, Distortion
from vilod.learn.base import Example

MARGIN = 1.2
"""Around a box inside a painted region, so that the paint does not trace its edges."""
LEAST_VISIBLE = 0.25


@dataclass(frozen=True)
class View:
    example: Example
    mirrored: bool = False
    distortion: Distortion | None = None
    painted: bool = True
    """The libraries' losses know no ignored regions, so these are painted over for training."""

    def pixels(self, size: tuple[int, int]) -> Pixels:
        labels, pixels = self.example.labels, self.example.image.pixels(size)
        if self.painted and len(labels.ignored):
            scale = np.tile(np.divide(size, self.example.image.size), 2)
            spared = geometry.from_centres(
                geometry.centres(labels.boxes), geometry.sizes(labels.boxes) * MARGIN
            )
            paint = _covered(labels.ignored * scale, size) & ~_covered(spared * scale, size)
            pixels = np.where(paint[..., None], np.array(GREY, np.uint8), pixels)
        if self.mirrored:
            pixels = pixels[:, ::-1]
        return self.distortion.apply(Image.fromarray(pixels), size) if self.distortion else pixels

    def objects(self) -> tuple[Floats, Ints]:
        """Boxes as shares of the view's size, and their classes."""
        labels = self.example.labels
        boxes = (labels.boxes / np.tile(self.example.image.size, 2)).astype(np.float32)
        shown = np.ones(len(boxes), bool)
        if self.mirrored:
            boxes = geometry.mirror(boxes, 1)
        if self.distortion:
            # In thousandths, as the distortion takes a box below a pixel for empty.
            size = (1_000, 1_000)
            shown = self.distortion.visible(boxes * 1_000, size) >= LEAST_VISIBLE
            boxes = self.distortion.forward(boxes * 1_000, size) / 1_000
        boxes = geometry.clip(boxes, 1, 1)
        shown &= (geometry.sizes(boxes) > 1e-4).all(axis=1)
        return boxes[shown], labels.classes[shown]


def _covered(boxes: Floats, size: tuple[int, int]) -> np.ndarray:
    mask = np.zeros(size[::-1], bool)
    for x1, y1, x2, y2 in np.rint(geometry.clip(boxes, *size)).astype(int).tolist():
        mask[y1:y2, x1:x2] = True
    return mask
