"""The pretrained models, each loaded when it is first needed."""

import math
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from vilod.core import boxes as geometry
from vilod.core.arrays import Floats, Pixels, unit_rows
from vilod.core.detections import Detections
from vilod.core.progress import Progress
from vilod.models.features import (
    EDGE_BITS,
    EDGE_STRIDE,
    PATCH,
    PATCH_BITS,
    Maps,
    Packed,
    Proposals,
    Queries,
    looks_of,
)
from vilod.models.hub import Weights, fetch
from vilod.models.runtime import Network, converted, load_network
from vilod.models.tiles import stitched

Render = Callable[[tuple[int, int]], Pixels]
"""Gives an image's pixels at a width and height."""

VERSION = 3
"""Part of every cache key. Raise it when a feature's meaning changes."""
EMBEDDING_SIDE = 154
LOOKS_SIDE = 300
PROPOSAL_SIDE = 800
MAP_MULTIPLE = math.lcm(PATCH, EDGE_STRIDE)
MIN_OBJECTNESS = 0.02
MAX_ASPECT = 8


def scaled(size: tuple[int, int], side: int, multiple: int) -> tuple[int, int]:
    """About the area of a square of `side`, in the image's shape, in whole multiples."""
    stretch = float(np.clip(size[0] / size[1], 1 / MAX_ASPECT, MAX_ASPECT)) ** 0.5
    width, height = (max(2, round(side * s / multiple)) * multiple for s in (stretch, 1 / stretch))
    return width, height


class Detector(Protocol):
    key: str
    """Names the weights by their content, for the cache."""

    def detect(self, render: Render, size: tuple[int, int]) -> Detections: ...


class FrozenModels:
    """`own` is the user's detector, which gives the proposals in the proposer's place."""

    def __init__(
        self,
        embedder: str,
        proposer: str,
        folder: Path,
        progress: Progress,
        own: Detector | None = None,
    ) -> None:
        self.own = own
        self._embedder, self._proposer = embedder, proposer
        self._folder = folder
        self._progress = progress
        self._weights: dict[str, Weights] = {}
        self._networks: dict[str, Network] = {}
        self._lock = threading.RLock()

    def embedder_key(self) -> str:
        return self._fetch(self._embedder).key

    def embedding_kind(self) -> str:
        return f"embedding-{EMBEDDING_SIDE}-v{VERSION}-{self.embedder_key()}"

    def stage_two_kind(self, name: str) -> str:
        keys = (self._fetch(model).key for model in (self._embedder, self._proposer))
        return f"{name}-v{VERSION}-{'-'.join(keys)}"

    def tokens(self, pixels: Pixels) -> Floats:
        """The class token, then one for each patch."""
        return self.network("Tokens")(pixels)[0]

    def embed(self, render: Render, size: tuple[int, int]) -> Floats:
        return unit_rows(self.tokens(render(scaled(size, EMBEDDING_SIDE, PATCH)))[0])

    def query(self, render: Render, size: tuple[int, int]) -> Queries:
        pixels = render(scaled(size, PROPOSAL_SIDE, 32))  # If this fails, no network is loaded.
        logits, boxes = self.network("Queries")(pixels)
        boxes = geometry.clip(geometry.from_centres(boxes[:, :2], boxes[:, 2:]), 1, 1)
        objectness = Queries(boxes, logits).objectness
        kept = np.argsort(-objectness)[: max(1, (objectness > MIN_OBJECTNESS).sum())]
        return Queries(boxes[kept], logits[kept])

    def propose(
        self, render: Render, size: tuple[int, int], found: Queries | Detections
    ) -> Proposals:
        if isinstance(found, Queries):
            boxes, cues = found.boxes, (found.objectness, found.familiarity)
        else:
            boxes = geometry.clip((found.boxes / np.tile(size, 2)).astype(np.float32), 1, 1)
            scores = found.scores
            if not len(found):  # Readers count on one proposal at least, as DETR has a best one.
                boxes, scores = np.array([[0, 0, 1, 1]], np.float32), np.zeros(1, np.float32)
            cues = scores, np.ones_like(scores)
        looks = looks_of(self._patches(render(scaled(size, LOOKS_SIDE, PATCH))), boxes)
        return Proposals(boxes, *cues, looks.astype(np.float16))

    def map(self, render: Render, size: tuple[int, int], side: int, mirrored: bool) -> Maps:
        pixels = render(scaled(size, side, MAP_MULTIPLE))
        if mirrored:
            pixels = pixels[:, ::-1]
        edges = self.network("Edges")
        return Maps(
            Packed.of(stitched(self._patches, pixels, PATCH), PATCH_BITS),
            Packed.of(stitched(lambda tile: edges(tile)[0], pixels, EDGE_STRIDE), EDGE_BITS),
        )

    def _patches(self, pixels: Pixels) -> Floats:
        tokens = self.tokens(pixels)
        return tokens[1:].reshape(len(pixels) // PATCH, -1, tokens.shape[1])

    def _fetch(self, model: str) -> Weights:
        with self._lock:
            if model not in self._weights:
                self._weights[model] = fetch(model, self._progress)
            return self._weights[model]

    def network(self, name: str) -> Network:
        """The module of that name in `modules`, which is imported only if it must be built."""
        with self._lock:
            if name not in self._networks:
                self._networks[name] = load_network(*self._recipe(name))
            return self._networks[name]

    def converted(self, name: str) -> Path:
        """That module as an ONNX file, whichever device it runs on here."""
        with self._lock:
            return converted(*self._recipe(name))

    def _recipe(self, name: str) -> tuple[Callable[[], Any], Path]:
        weights = self._fetch(self._embedder if name == "Tokens" else self._proposer)

        def build() -> Any:
            from vilod.models import modules

            return getattr(modules, name)(weights.folder)

        return build, self._folder / f"{name.lower()}-v{VERSION}-{weights.key}.onnx"
