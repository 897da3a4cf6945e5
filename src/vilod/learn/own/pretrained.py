"""A `transformers` or Ultralytics model with its own classes, run as a full detector is."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from vilod.core import boxes as geometry
from vilod.core.arrays import Pixels
from vilod.core.detections import Detections
from vilod.core.distortion import GREY
from vilod.core.errors import VilodError
from vilod.core.progress import Progress
from vilod.learn.full.lineage import Lineage
from vilod.learn.full.model import UNCALIBRATED, FullModel, detections, encode
from vilod.learn.full.network import Blueprint, Network, Source, adapter
from vilod.learn.own.detector import About
from vilod.models.frozen import PROPOSAL_SIDE, Render
from vilod.models.runtime import device, within_memory

KINDS = {"transformers": ("transformers", 0.5), "yolo": ("Ultralytics", 0.25)}
"""With the score from which each library shows a box."""


@dataclass(frozen=True)
class Pretrained:
    about: About
    network: Network
    padded: bool
    """Images keep their shape in a square, as YOLO has learned them. The others get stretched
    ones: DETR takes padding for outside the image, and would scale its boxes wrongly."""

    @within_memory()
    def detect(self, render: Render, size: tuple[int, int]) -> Detections:
        frame = (max(size), max(size)) if self.padded else size
        found = detections(self.network, encode(self.network, self._view(render, size)), frame)
        found = replace(found, boxes=geometry.clip(found.boxes, *size))
        return found[geometry.areas(found.boxes) > 0]

    def as_model(self) -> FullModel:
        thresholds = np.array(self.about.thresholds)
        return FullModel(self.network.arrays(), thresholds, UNCALIBRATED, Lineage.new())

    def _view(self, render: Render, size: tuple[int, int]) -> Pixels:
        if not self.padded:
            return render(self.network.size)
        side = self.network.size[0]
        width, height = (max(1, round(length * side / max(size))) for length in size)
        view = np.full((side, side, 3), GREY, np.uint8)
        view[:height, :width] = render((width, height))
        return view


@within_memory()
def open_pretrained(source: str, progress: Progress) -> Pretrained:
    kind = "yolo" if Path(source).suffix == ".pt" else "transformers"
    found: Source = adapter(kind).pretrained(source, progress)
    size = found.size(1, None if found.square or kind == "yolo" else PROPOSAL_SIDE)
    network = Blueprint(kind, source, found.config, len(found.names), *size, None).build()
    try:
        network.load_state_dict(found.state)
    except RuntimeError as error:
        raise VilodError(f"The weights of {source} don't fit the layers that it names.") from error
    padded = kind == "yolo"
    digest = hashlib.sha256(repr((found.config, found.names, size, padded)).encode())
    for weights in network.arrays().values():
        digest.update(weights.tobytes())
    library, threshold = KINDS[kind]
    names = list(found.names)
    about = About(source, library, digest.hexdigest()[:16], names, [threshold] * len(names))
    return Pretrained(about, network.to(device()).eval(), padded)
