"""What a source of boxes hands to the scorer."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vilod.core.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Candidates:
    boxes: Floats
    """In the image's own pixels."""
    opinions: Floats
    """Class logits by box, by the model that gave them, and by class."""
    cues: Floats
    """The source's own signs of a good box, a column each."""

    def __getitem__(self, rows: Ints | Bools) -> Self:
        return type(self)(self.boxes[rows], self.opinions[rows], self.cues[rows])


def tightness(overlaps: Floats) -> Floats:
    """About the share of COCO's ten IoU thresholds that a box passes."""
    return np.clip((overlaps - 0.45) / 0.5, 0, 1)
