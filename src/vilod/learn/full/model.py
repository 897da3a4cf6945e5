"""A trained full detector."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import torch
from scipy.special import expit, logit
from torch import Tensor

from vilod.core import boxes as geometry
from vilod.core.arrays import Array, Arrays, Floats, Pixels, nested, section
from vilod.core.detections import Detections
from vilod.core.parallel import each
from vilod.core.progress import silent
from vilod.learn.base import Needs, Seen
from vilod.learn.full.lineage import Lineage
from vilod.learn.full.network import Network
from vilod.learn.full.precision import mixed
from vilod.models.runtime import device, within_memory

CANDIDATES = 1_000
MAX_BOXES = 300
MIN_SCORE = 0.001
SUREST = 1 - 1e-6
UNCALIBRATED = np.array([0.0, 1.0])


def as_batch(views: Sequence[Pixels], network: Network) -> Tensor:
    return torch.tensor(np.stack(views), device=network.device).permute(0, 3, 1, 2) / 255


@torch.no_grad()
def encode(network: Network, view: Pixels) -> list[Tensor]:
    with mixed(network.device):
        return network.encode(as_batch([view], network))


def candidates(network: Network, features: list[Tensor]) -> tuple[Tensor, Tensor]:
    """The best boxes that have an area, with their scores for each class. This traces."""
    boxes, scores = network.detect([feature.float() for feature in features])
    boxes, best = boxes.clamp(0, 1), scores.max(dim=1).values
    best = best * (boxes[:, 2] > boxes[:, 0]) * (boxes[:, 3] > boxes[:, 1])
    best, order = (sorted_[:CANDIDATES] for sorted_ in best.sort(descending=True))
    order = order[(best >= MIN_SCORE).nonzero()[:, 0]]
    return boxes[order], scores[order]


@torch.no_grad()
def detections(network: Network, features: list[Tensor], size: tuple[int, int]) -> Detections:
    """In full precision, as bfloat16 would round a box's edge to 1/256 of the image."""
    boxes, scores = (tensor.cpu().numpy() for tensor in candidates(network, features))
    found = Detections(
        boxes * np.array(size * 2, np.float32),
        scores.argmax(axis=1),
        scores.max(axis=1),
        scores / scores.sum(axis=1, keepdims=True),
    )
    overlaps = geometry.iou(boxes, boxes) * (found.classes[:, None] == found.classes)
    return found[geometry.suppress(overlaps, found.scores, network.same_object)[:MAX_BOXES]]


def odds(scores: Floats) -> Floats:
    return logit(scores.astype(np.float64).clip(max=SUREST))


def calibrated(found: Detections, calibration: Floats) -> Detections:
    scores = expit(calibration[0] + calibration[1] * odds(found.scores)).astype(np.float32)
    return Detections(found.boxes, found.classes, scores, found.probabilities)


def halved(weights: Array) -> Array:
    """Matrices are kept in half precision, since every version is."""
    fits = weights.ndim > 1 and weights.dtype == np.float32 and np.abs(weights).max() < 6e4
    return weights.astype(np.float16) if fits else weights


@dataclass(frozen=True)
class FullModel:
    stored: Arrays
    """The network, which is built when it is first used."""
    thresholds: Floats
    calibration: Floats
    lineage: Lineage
    _built: list[Network] = field(default_factory=list)
    _lock: threading.RLock = field(default_factory=threading.RLock)

    @property
    def needs(self) -> Needs:
        return Needs(proposals=False, pixels=True)

    @within_memory()
    def predict(self, images: Sequence[Seen]) -> list[Detections]:
        with self._lock:  # A network hooks its modules while it runs.
            if not self._built:
                self._built.append(Network.load(self.stored).to(device()).eval())
            (network,) = self._built
            views = each(lambda image: image.pixels(network.size), images, "", silent)
            return [
                calibrated(detections(network, encode(network, view), image.size), self.calibration)
                for view, image in zip(views, images, strict=True)
            ]

    def arrays(self) -> Arrays:
        own = {"thresholds": self.thresholds, "calibration": self.calibration}
        return own | nested(network=self.stored, lineage=vars(self.lineage))

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        lineage = Lineage(**section(arrays, "lineage"))
        return cls(section(arrays, "network"), arrays["thresholds"], arrays["calibration"], lineage)
