"""A trained YOLO's embedding of a whole image."""

import threading
from collections.abc import Callable
from typing import Any

import torch

from vilod.core.arrays import Floats
from vilod.learn.base import Seen
from vilod.learn.full.model import FullModel, as_batch
from vilod.learn.full.network import Network
from vilod.models.runtime import device, within_memory


@within_memory()
def embedder(model: FullModel) -> Callable[[Seen], Floats]:
    """The mean output of the last layer before the head, which is Ultralytics' own choice."""
    network, lock = Network.load(model.stored).to(device()).eval(), threading.Lock()
    yolo: Any = network.model

    @within_memory()
    @torch.no_grad()
    def embed(image: Seen) -> Floats:
        batch = as_batch([image.pixels(network.size)], network)
        with lock:  # One call uses all cores.
            (mean,) = yolo.predict(batch, embed=[len(yolo.model) - 2])
        return mean.cpu().numpy()

    return embed
