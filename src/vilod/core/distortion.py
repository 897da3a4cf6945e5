"""An image's strong view: mirrored, zoomed, recoloured and with patches cut out."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from PIL import Image, ImageEnhance

from vilod.core import boxes as geometry
from vilod.core.arrays import Floats, Pixels

VERSION = 1
"""Part of the cache's keys. Raise it when a seed comes to mean another view."""
ZOOM_OCTAVES = 0.4
COLOUR_OCTAVES = 0.5
HOLES = 3
HOLE_SIDES = (0.03, 0.12)
GREY = (124, 116, 104)


@dataclass(frozen=True)
class Distortion:
    """Lengths are shares of the image's sides, so it fits the image at any resolution."""

    zoom: float
    shift: Floats
    colours: Floats
    """Factors for brightness, contrast and saturation."""
    holes: Floats
    """Boxes in the distorted image."""

    @classmethod
    def drawn(cls, seed: int) -> Self:
        rng = np.random.default_rng(seed)
        zoom = 2 ** rng.uniform(-ZOOM_OCTAVES, ZOOM_OCTAVES)
        return cls(
            zoom,
            rng.random(2) * (1 - zoom),
            2 ** rng.uniform(-COLOUR_OCTAVES, COLOUR_OCTAVES, 3),
            geometry.from_centres(rng.random((HOLES, 2)), rng.uniform(*HOLE_SIDES, (HOLES, 2))),
        )

    def apply(self, image: Image.Image, size: tuple[int, int]) -> Pixels:
        """The view at `size`, from the image at about `zoom` times that."""
        enhancers = ImageEnhance.Brightness, ImageEnhance.Contrast, ImageEnhance.Color
        for enhancer, factor in zip(enhancers, self.colours, strict=True):
            image = enhancer(image).enhance(factor)
        across, down = np.divide(image.size, size) / self.zoom
        left, top = -self.shift / self.zoom * image.size
        matrix = -across, 0, image.width - left, 0, down, top
        view = image.transform(
            size, Image.Transform.AFFINE, matrix, Image.Resampling.BICUBIC, fillcolor=GREY
        )
        for hole in np.rint(self.holes * np.tile(size, 2)).astype(int).tolist():
            view.paste(GREY, tuple(hole))
        return np.asarray(view)

    def forward(self, boxes: Floats, size: tuple[int, int]) -> Floats:
        """The image's boxes in the view. They may reach beyond it."""
        moved = geometry.mirror(boxes, size[0]) * self.zoom + np.tile(self.shift * size, 2)
        return moved.astype(np.float32)

    def back(self, boxes: Floats, size: tuple[int, int]) -> Floats:
        moved = (boxes - np.tile(self.shift * size, 2)) / self.zoom
        return geometry.mirror(moved.astype(np.float32), size[0])

    def visible(self, boxes: Floats, size: tuple[int, int]) -> Floats:
        """The share of each of the image's boxes that the view shows."""
        moved = self.forward(boxes, size)
        framed = geometry.areas(geometry.clip(moved, *size))
        holes = geometry.clip(self.holes * np.tile(size, 2), *size)
        shown = framed - geometry.intersections(moved, holes).sum(axis=1)
        return (shown / np.maximum(geometry.areas(moved), 1e-6)).clip(0, 1)
