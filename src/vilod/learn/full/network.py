"""What the training loop needs of a detector's network."""

import json
from collections.abc import Generator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from vilod.core.arrays import Array, Arrays, Bools, Floats, nested, section
from vilod.learn.full.kinds import KINDS

DEFAULT_SIDE = 640
MAX_ASPECT = 3
NEVER = -20.0
"""The logit of a class that is left out of the loss."""


class Target(NamedTuple):
    boxes: Tensor
    """Corners, as shares of the image's size."""
    classes: Tensor


class Losses(NamedTuple):
    """Means over a batch. Only `total` trains; the others are for the curve."""

    total: Tensor
    classes: Tensor
    boxes: Tensor


class Rates(NamedTuple):
    trunk: float
    body: float
    classes: float


@dataclass(frozen=True)
class Source:
    """Pretrained weights, and the input that they are used to."""

    config: dict[str, Any]
    state: Mapping[str, Tensor]
    classes: int = 0
    """How many its class layers know, where these fit any number of classes."""
    side: int = DEFAULT_SIDE
    square: bool = False
    multiple: int = 32
    names: Sequence[str] = ()
    """Of its own classes."""

    def size(self, aspect: float, side: int | None) -> tuple[int, int]:
        aspect = 1 if self.square else min(max(aspect, 1 / MAX_ASPECT), MAX_ASPECT)
        cells = (side or self.side) / self.multiple
        width, height = (max(2, round(cells * min(1, a))) for a in (aspect, 1 / aspect))
        return width * self.multiple, height * self.multiple


@dataclass(frozen=True)
class Blueprint:
    """All that it takes to build a network, with no download. It is stored as JSON."""

    kind: str
    weights: str
    config: dict[str, Any]
    classes: int
    width: int
    height: int
    side: int | None
    """The side that was asked for, if any."""

    def build(self) -> Network:
        return adapter(self.kind).NETWORK(self)


def adapter(kind: str) -> Any:
    KINDS[kind].require()
    return import_module(KINDS[kind].module)


class Network(nn.Module):
    """A detector in two halves: a trunk that can be frozen, and the rest."""

    rates: Rates
    same_object: float
    """The IoU above which the lesser of two boxes of a class is dropped."""
    background: int | None = None
    """The row of the class layers that stands for no object: 0, -1 or none."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.blueprint = blueprint

    def trunk(self) -> list[nn.Module]:
        raise NotImplementedError

    def class_layers(self) -> list[nn.Module]:
        """The layers with an output for each class."""
        raise NotImplementedError

    def encode(self, pixels: Tensor) -> list[Tensor]:
        """The trunk's outputs for a batch of RGB images from 0 to 1, channels first."""
        raise NotImplementedError

    def losses(self, features: list[Tensor], targets: Sequence[Target]) -> Losses:
        raise NotImplementedError

    def detect(self, features: list[Tensor]) -> tuple[Tensor, Tensor]:
        """For one image, boxes as in a `Target`, and each one's score for each class."""
        raise NotImplementedError

    @property
    def size(self) -> tuple[int, int]:
        return self.blueprint.width, self.blueprint.height

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def inherit(self, state: Mapping[str, Tensor], likeness: Floats | None = None) -> None:
        """Takes the weights that fit.

        Each class starts as a mean of the old classes, weighed by its row of `likeness`. Without
        any weight, it starts as the average one.
        """
        own = self.state_dict()
        taken = {k: v for k, v in state.items() if k in own and v.shape == own[k].shape}
        layers = set(self.class_layers())
        names = [name for name, m in self.named_modules(remove_duplicate=False) if m in layers]
        for key in (f"{name}.{part}" for name in names for part in ("weight", "bias")):
            if key in state and state[key].shape[1:] == own[key].shape[1:]:
                old, new = state[key].to(own[key]), own[key].clone()
                rows = old[self._class_rows]
                shares = old.new_full((self.blueprint.classes, len(rows)), 1e-12)
                shares += 0 if likeness is None else old.new_tensor(likeness)
                shares /= shares.sum(dim=1, keepdim=True)
                new[self._class_rows] = torch.tensordot(shares, rows, dims=1)
                if self.background is not None:
                    new[self.background] = old[self.background]
                taken[key] = new
        self.load_state_dict(taken, strict=False)

    @contextmanager
    def blind_to(self, classes: Bools) -> Generator[None]:
        """Keeps these classes out of the loss, for images that were not checked for them."""
        rows = torch.zeros(len(classes) + (self.background is not None), dtype=torch.bool)
        rows[self._class_rows] = torch.tensor(classes)
        with ExitStack() as hooks:
            for layer in self.class_layers() if classes.any() else []:
                hooks.enter_context(layer.register_forward_hook(partial(_silenced, rows)))
            yield

    def arrays(self) -> Arrays:
        weights = {name: tensor.cpu().numpy() for name, tensor in self.state_dict().items()}
        return {"blueprint": as_array(vars(self.blueprint))} | nested(weights=weights)

    @staticmethod
    def load(arrays: Arrays) -> Network:
        with torch.random.fork_rng(devices=[]):
            network = Blueprint(**from_array(arrays["blueprint"])).build()
        network.load_state_dict({k: torch.tensor(v) for k, v in section(arrays, "weights").items()})
        return network

    @property
    def _class_rows(self) -> slice:
        return {None: slice(None), 0: slice(1, None), -1: slice(-1)}[self.background]


def _silenced(rows: Tensor, layer: nn.Module, _: object, logits: Tensor) -> Tensor:
    mask = rows[:, None, None] if isinstance(layer, nn.Conv2d) else rows
    return logits.masked_fill(mask.to(logits.device), NEVER)


def standardised(pixels: Tensor, mean: Sequence[float], deviation: Sequence[float]) -> Tensor:
    shift, scale = (pixels.new_tensor(each).view(-1, 1, 1) for each in (mean, deviation))
    return (pixels - shift) / scale


def centred(corners: Tensor) -> Tensor:
    """Boxes as centre and size."""
    return torch.cat([(corners[:, :2] + corners[:, 2:]) / 2, corners[:, 2:] - corners[:, :2]], 1)


def cornered(boxes: Tensor) -> Tensor:
    return torch.cat([boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, :2] + boxes[:, 2:] / 2], 1)


def as_array(notes: object) -> Array:
    """JSON in a form that safetensors can hold."""
    return np.frombuffer(json.dumps(notes).encode(), np.uint8)


def from_array(array: Array) -> Any:
    return json.loads(array.tobytes())
