"""The finder, which looks everywhere, and the refiner, which looks closely at one box."""

import copy
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from vilod.learn.dense.precision import compute_type
from vilod.learn.dense.views import CHANNELS

OBJECT_CELLS = 3.0
"""The finder reads each object at the scale where it is about this many cells across."""
FINDER_WIDTH = 48
FINDER_DEPTH = 2
REFINER_WIDTH = 48
REFINER_GRID = 10
CONTEXT = 1.4
"""The refiner's window, as a multiple of the box."""
BACKGROUND_LOGIT = -4.0


class Head(nn.Module):
    """A body, then in full precision a layer for geometry and a layer for the classes."""

    def __init__(self, body: nn.Module, width: int, outputs: int, classes: int) -> None:
        super().__init__()
        self.body = body.to(memory_format=torch.channels_last)
        self.geometry, self.classes = nn.Linear(width, outputs), nn.Linear(width, classes)
        self._kind = compute_type()
        self._mixed = self._kind == torch.bfloat16
        with torch.no_grad():
            self.geometry.weight *= 0.1
            self.geometry.bias.zero_()
            self.classes.weight *= 0.1
            self.classes.bias.fill_(BACKGROUND_LOGIT)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        with torch.autocast("cpu", enabled=self._mixed):
            hidden = self.body(features.to(self._kind))
        if hidden.dim() == 4:
            hidden = hidden.flatten(2).transpose(1, 2)
        hidden = hidden.float()
        return self.geometry(hidden), self.classes(hidden)

    def freeze(self, kind: torch.dtype) -> None:
        """Folds the batch norms and casts the weights, so that no prediction has to."""
        for layer in [part for part in self.body.modules() if isinstance(part, _Layer)]:
            layer[0] = fuse_conv_bn_eval(layer[0], layer.pop(1))  # ty: ignore[invalid-argument-type]
        self.body.to(kind)
        self._kind, self._mixed = kind, False


class Member(nn.Module):
    """A finder and a refiner that learn from all folds but one."""

    known: Tensor
    """The classes that it has had boxes of."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        finder = [_Layer(CHANNELS, FINDER_WIDTH, 1), *(_Residual() for _ in range(FINDER_DEPTH))]
        self.finder = Head(nn.Sequential(*finder), FINDER_WIDTH, 4, classes)
        refiner = nn.Sequential(
            _Layer(CHANNELS, REFINER_WIDTH, 1),
            _Layer(REFINER_WIDTH, REFINER_WIDTH, 3, stride=2),
            nn.Flatten(),
            nn.Linear(REFINER_WIDTH * (REFINER_GRID // 2) ** 2, 128),
            nn.ReLU(inplace=True),
        )
        self.refiner = Head(refiner, 128, 8, classes)
        self.register_buffer("known", torch.zeros(classes, dtype=torch.bool))

    def frozen(self, kind: torch.dtype) -> Self:
        """A quicker copy that can only predict."""
        member = copy.deepcopy(self).eval().requires_grad_(False)
        member.finder.freeze(kind)
        member.refiner.freeze(kind)
        return member


def cell_centres(rows: int, columns: int) -> Tensor:
    xs, ys = torch.meshgrid(torch.arange(columns), torch.arange(rows), indexing="xy")
    return torch.stack([xs, ys], dim=2).view(-1, 2) + 0.5


def found_boxes(centres: Tensor, geometry: Tensor) -> Tensor:
    """The finder's outputs as boxes, in cells."""
    middle = centres + geometry[..., :2]
    half = geometry[..., 2:].clamp(-3, 3).exp() * (OBJECT_CELLS / 2)
    return torch.cat([middle - half, middle + half], dim=-1)


def extents(boxes: Tensor) -> Tensor:
    """For each edge, the box's length across it."""
    return (boxes[:, 2:] - boxes[:, :2]).clamp(min=2).repeat(1, 2)


def refiner_windows(boxes: Tensor) -> Tensor:
    middle = ((boxes[:, :2] + boxes[:, 2:]) / 2).repeat(1, 2)
    return middle + extents(boxes) * torch.tensor([-1, -1, 1, 1]) * (CONTEXT / 2)


def refined_boxes(boxes: Tensor, geometry: Tensor) -> tuple[Tensor, Tensor]:
    """The refiner's outputs as boxes, and the log of the error that it expects at each edge."""
    return boxes + geometry[:, :4] * 0.2 * extents(boxes), geometry[:, 4:] - 1.2


class _Residual(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layer = _Layer(FINDER_WIDTH, FINDER_WIDTH, 3)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.layer(features)


class _Layer(nn.Sequential):
    def __init__(self, inputs: int, outputs: int, kernel: int, stride: int = 1) -> None:
        convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
        super().__init__(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))
