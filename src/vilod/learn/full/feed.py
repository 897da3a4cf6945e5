"""The trunk's outputs for each step: computed anew while it learns, and once when it is frozen."""

import hashlib
import shutil
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from vilod.core.distortion import Distortion
from vilod.core.parallel import each
from vilod.core.progress import Progress, silent
from vilod.learn.base import Example
from vilod.learn.full import kinds
from vilod.learn.full.model import as_batch, encode
from vilod.learn.full.network import Network
from vilod.learn.full.views import View

DISTORTED_SHARE = 0.7


class Feed:
    def __init__(self, network: Network, frozen: bool, images: int, folder: Path) -> None:
        self._network, self._frozen, self._folder = network, frozen, folder
        self._mirrors = [False, True] if images <= kinds.MIRRORED_UP_TO or not frozen else [False]

    def prepare(self, taught: Sequence[Example], judged: Sequence[Example], to: Progress) -> None:
        """Keeps a frozen trunk's outputs on disk, as far as there is room."""
        if not self._frozen:
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        kept = sum(file.stat().st_size for file in self._folder.iterdir())
        room = min(kinds.MAX_KEPT_BYTES - kept, shutil.disk_usage(self._folder).free // 2)
        views = [View(example, painted=False) for example in judged]
        views += [View(example, mirrored) for mirrored in self._mirrors for example in taught]
        views = [view for view in views if not self._file(view).exists()]
        size = self._network.size
        decoded = each(lambda view: view.pixels(size), views, "Running the frozen layers", to)
        with closing(decoded):
            for view, pixels in zip(views, decoded, strict=True):
                data = save({str(i): x for i, x in enumerate(self._encode(pixels))})
                if (room := room - len(data)) < 0:
                    break
                self._file(view).write_bytes(data)

    def draw(self, example: Example, rng: np.random.Generator) -> View:
        mirrored, distorted = bool(rng.choice(self._mirrors)), rng.random() < DISTORTED_SHARE
        if self._frozen or not distorted:
            return View(example, mirrored)
        return View(example, mirrored, Distortion.drawn(int(rng.integers(2**31))))

    def batch(self, views: Sequence[View]) -> list[Tensor]:
        if self._frozen:
            return [torch.cat(same) for same in zip(*map(self.one, views), strict=True)]
        pixels = list(each(lambda view: view.pixels(self._network.size), views, "", silent))
        return self._network.encode(as_batch(pixels, self._network))

    def one(self, view: View) -> list[Tensor]:
        """Without gradients."""
        if not self._frozen:
            return encode(self._network, view.pixels(self._network.size))
        features = None
        with suppress(FileNotFoundError, SafetensorError):  # A kill may have cut a file short.
            stored = load(self._file(view).read_bytes())
            features = [stored[str(index)] for index in range(len(stored))]
        features = features or self._encode(view.pixels(self._network.size))
        return [feature.to(self._network.device, torch.float32) for feature in features]

    def _encode(self, pixels: np.ndarray) -> list[Tensor]:
        return [x.to("cpu", torch.bfloat16).contiguous() for x in encode(self._network, pixels)]

    def _file(self, view: View) -> Path:
        labels, name = view.example.labels, hashlib.sha256(view.example.key.encode())
        if view.painted and len(labels.ignored):
            name.update(labels.ignored.tobytes() + labels.boxes.tobytes())
        return self._folder / f"{name.hexdigest()}-{view.mirrored:d}"
