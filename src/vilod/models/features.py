"""What the frozen models make of an image."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from vilod.core import boxes as geometry
from vilod.core.arrays import Array, Arrays, Floats, nested, section

PATCH = 14
EDGE_STRIDE = 8
PATCH_BITS, EDGE_BITS = 4, 2
MIDDLE = 0.6
STEPS = {2: 1.0, 4: 0.36}
"""By bits for a value, the step between levels that loses least of a unit normal variable."""


@dataclass(frozen=True)
class Queries:
    """The general detector's own answer: its boxes that may hold an object, best first."""

    boxes: Floats
    """As shares of the image's width and height."""
    logits: Floats
    """For each of its classes, and last for “nothing”."""

    @property
    def objectness(self) -> Floats:
        return 1 - scipy.special.softmax(self.logits, axis=1)[:, -1]

    @property
    def familiarity(self) -> Floats:
        return scipy.special.softmax(self.logits[:, :-1], axis=1).max(axis=1)


@dataclass(frozen=True)
class Proposals:
    """A general detector's candidate boxes, best first."""

    boxes: Floats
    """As shares of the image's width and height."""
    objectness: Floats
    familiarity: Floats
    """How much of the objectness the detector gives to one of its own classes."""
    looks: Floats
    """The mean patch feature in the middle of each box."""


@dataclass(frozen=True)
class Packed:
    """A feature map at a few bits for each value. Nothing in it is fitted to a project."""

    codes: Array
    """Rows, columns, bytes."""
    mean: Floats
    deviation: Floats
    """For each channel, over the image."""
    strength: Floats
    """For each cell. It keeps small objects, which stand out, from being clipped."""

    @classmethod
    def of(cls, features: Floats, bits: int) -> Self:
        mean, deviation = features.mean(axis=(0, 1)), features.std(axis=(0, 1)) + 1e-6
        values = (features - mean) / deviation
        strength = np.sqrt(np.einsum("yxc,yxc->yx", values, values) / len(mean)) + 1e-3
        values /= strength[..., None] * STEPS[bits]
        levels = np.clip(values + 2 ** (bits - 1), 0, 2**bits - 1).astype(np.uint8)
        per_byte = 8 // bits
        codes = np.bitwise_or.reduce(
            [levels[..., i::per_byte] << i * bits for i in range(per_byte)]
        )
        return cls(codes, mean, deviation, strength.astype(np.float16))

    def unpack(self) -> Floats:
        features = self.levels(self.table()) * self.strength[..., None].astype(np.float32)
        features *= self.deviation
        features += self.mean
        return features

    def table(self) -> Floats:
        """The values that each byte stands for, before strength, deviation and mean."""
        bits = 8 * self.codes.shape[2] // len(self.mean)
        levels = (np.arange(256)[:, None] >> np.arange(0, 8, bits)) % 2**bits
        return ((levels + 0.5 - 2 ** (bits - 1)) * STEPS[bits]).astype(np.float32)

    def levels(self, table: Array) -> Array:
        """The map with each byte replaced by its row of `table`."""
        return table.take(self.codes, axis=0).reshape(*self.codes.shape[:2], -1)


@dataclass(frozen=True)
class Maps:
    """Features all over one view of an image."""

    patches: Packed
    """The vision transformer's: what is there."""
    edges: Packed
    """From early in the detector's ResNet: where exactly it ends."""

    @property
    def size(self) -> tuple[int, int]:
        """The view's width and height in pixels."""
        rows, columns = self.edges.strength.shape
        return columns * EDGE_STRIDE, rows * EDGE_STRIDE

    def arrays(self) -> Arrays:
        return nested(patches=vars(self.patches), edges=vars(self.edges))

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        return cls(Packed(**section(arrays, "patches")), Packed(**section(arrays, "edges")))


def looks_of(patches: Floats, boxes: Floats) -> Floats:
    """The mean feature in the middle of each box, given in shares of the image's size."""
    cells = np.tile(patches.shape[1::-1], 2)
    middles = geometry.from_centres(geometry.centres(boxes), geometry.sizes(boxes) * MIDDLE)
    middles = middles * cells
    middles[:, :2] = np.clip(middles[:, :2], 0, cells[:2] - 0.02)
    middles[:, 2:] = np.clip(middles[:, 2:], middles[:, :2] + 0.01, cells[2:])
    across, down = (
        np.diff(np.clip(np.arange(cells[axis] + 1), middles[:, [axis]], middles[:, [axis + 2]]))
        for axis in (0, 1)
    )
    spans = np.hstack([np.floor(middles[:, :2]), np.ceil(middles[:, 2:])]).astype(int)
    looks = np.empty((len(boxes), patches.shape[2]), np.float32)
    for i, (x1, y1, x2, y2) in enumerate(spans.tolist()):
        looks[i] = down[i, y1:y2] @ (across[i, x1:x2].astype(np.float32) @ patches[y1:y2, x1:x2])
    looks /= geometry.areas(middles)[:, None]
    return looks
