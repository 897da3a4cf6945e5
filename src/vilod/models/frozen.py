"""The pretrained models, each loaded when it is first needed."""

import threading
from collections.abc import Callable
from pathlib import Path

import numpy as np

from vilod.core import boxes as geometry
from vilod.core.arrays import Floats, Pixels, unit_rows
from vilod.core.progress import Progress
from vilod.models.features import Proposals
from vilod.models.hub import Weights, fetch
from vilod.models.runtime import Network, load_network

Render = Callable[[tuple[int, int]], Pixels]
"""Gives an image's pixels at a width and height."""

VERSION = 1
"""Part of every cache key. Raise it when a feature's meaning changes."""
PATCH = 14
EMBEDDING_SIDE = 196
PATCH_SIDE = 388
PROPOSAL_SIDE = 470
MIN_OBJECTNESS = 0.02
MAX_ASPECT = 8


def scaled(size: tuple[int, int], side: int, multiple: int) -> tuple[int, int]:
    """About the area of a square of `side`, in the image's shape, in whole multiples."""
    stretch = float(np.clip(size[0] / size[1], 1 / MAX_ASPECT, MAX_ASPECT)) ** 0.5
    width, height = (max(2, round(side * s / multiple)) * multiple for s in (stretch, 1 / stretch))
    return width, height


class FrozenModels:
    def __init__(self, embedder: str, proposer: str, folder: Path, progress: Progress) -> None:
        self._embedder, self._proposer = embedder, proposer
        self._folder = folder
        self._progress = progress
        self._weights: dict[str, Weights] = {}
        self._networks: dict[str, Network] = {}
        self._lock = threading.RLock()

    def embedding_kind(self) -> str:
        return f"embedding-v{VERSION}-{self._fetch(self._embedder).key}"

    def stage_two_kind(self, name: str) -> str:
        keys = (self._fetch(model).key for model in (self._embedder, self._proposer))
        return f"{name}-v{VERSION}-{'-'.join(keys)}"

    def embed(self, render: Render, size: tuple[int, int]) -> Floats:
        (tokens,) = self._network("Tokens")(render(scaled(size, EMBEDDING_SIDE, PATCH)))
        return unit_rows(tokens[0])

    def propose(self, render: Render, size: tuple[int, int]) -> Proposals:
        logits, boxes, _ = self._network("Queries")(render(scaled(size, PROPOSAL_SIDE, 32)))
        objectness = 1 - np.exp(logits[:, -1] - np.logaddexp.reduce(logits, axis=1))
        kept = np.argsort(-objectness)[: max(1, (objectness > MIN_OBJECTNESS).sum())]
        boxes = geometry.clip(geometry.from_centres(boxes[kept, :2], boxes[kept, 2:]), 1, 1)
        patches = self._patches(render(scaled(size, PATCH_SIDE, PATCH)))
        return Proposals(boxes, objectness[kept], _middles(patches, boxes).astype(np.float16))

    def _patches(self, pixels: Pixels) -> Floats:
        (tokens,) = self._network("Tokens")(pixels)
        return tokens[1:].reshape(len(pixels) // PATCH, -1, tokens.shape[1])

    def _fetch(self, model: str) -> Weights:
        with self._lock:
            if model not in self._weights:
                self._weights[model] = fetch(model, self._progress)
            return self._weights[model]

    def _network(self, name: str) -> Network:
        """The module of that name in `modules`, which is imported only if it must be built."""
        with self._lock:
            if name not in self._networks:
                # Eight-bit weights suit the vision transformer, but not DETR's decoder.
                embedder = name == "Tokens"
                weights = self._fetch(self._embedder if embedder else self._proposer)

                def build():  # type: ignore[no-untyped-def]
                    from vilod.models import modules

                    return getattr(modules, name)(weights.folder)

                file = self._folder / f"{name.lower()}-v{VERSION}-{weights.key}.onnx"
                self._networks[name] = load_network(build, file, int8=embedder)
            return self._networks[name]


def _middles(patches: Floats, boxes: Floats) -> Floats:
    """The mean feature in the middle 60% of each box, by the area of each patch within it."""
    middle = geometry.from_centres(geometry.centres(boxes), geometry.sizes(boxes) * 0.6 + 1e-4)
    shares = []
    for axis, cells in enumerate(patches.shape[1::-1]):
        edges = np.linspace(0, 1, cells + 1, dtype=np.float32)
        share = np.diff(np.clip(edges, middle[:, [axis]], middle[:, [axis + 2]]), axis=1)
        shares.append(share / share.sum(axis=1, keepdims=True))
    weights = (shares[1][:, :, None] * shares[0][:, None, :]).reshape(len(boxes), -1)
    means: Floats = weights @ patches.reshape(-1, patches.shape[2])
    return means
