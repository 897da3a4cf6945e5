"""DINOv2 on the cut-out of one box."""

from pathlib import Path

import numpy as np
from PIL import Image

from vilod.core.arrays import Floats, unit_rows
from vilod.core.progress import Progress
from vilod.models.features import PATCH
from vilod.models.frozen import VERSION, FrozenModels, scaled


class CutoutModel:
    def __init__(
        self, embedder: str, side: int, turns: int, folder: Path, progress: Progress
    ) -> None:
        self._models = FrozenModels(embedder, "", folder, progress)
        self._side, self._turns = side, turns

    @property
    def kind(self) -> str:
        return f"cutout-{self._side}x{self._turns}-v{VERSION}-{self._models.embedder_key()}"

    def embed(self, cutout: Image.Image) -> Floats:
        """The class token and the patches' peaks, averaged over the turned views."""
        size = scaled(cutout.size, self._side, PATCH)
        pixels = np.asarray(cutout.resize(size, Image.Resampling.BICUBIC))
        views = (np.rot90(pixels, turn) for turn in (0, 2, 1, 3)[: self._turns])
        tokens = [self._models.tokens(np.ascontiguousarray(view)) for view in views]
        whole, peaks = np.mean([[each[0], each[1:].max(axis=0)] for each in tokens], axis=0)
        # Peaks keep a small detail that a mean would lose. Uncentred, all would look alike.
        return unit_rows(unit_rows(np.array([whole, peaks - peaks.mean()])).ravel())
