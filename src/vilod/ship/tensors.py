"""Geometry and linear models on tensors, for any number of boxes."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from vilod.core.arrays import Array
from vilod.models.features import MIDDLE

ROUNDS = 16
"""Suppression is exact where no chain of overlapping boxes is longer."""


class Candidates(NamedTuple):
    boxes: Tensor
    """As shares of the image's size."""
    opinions: Tensor
    cues: Tensor


def constant(array: Array) -> Tensor:
    return torch.tensor(array, dtype=torch.float32)


def shape(tensor: Tensor) -> Tensor:
    """Unlike `Tensor.shape`, it is read when the graph runs."""
    return torch._shape_as_tensor(tensor)


def areas(boxes: Tensor) -> Tensor:
    sides = (boxes[:, 2:] - boxes[:, :2]).clamp(min=0)
    return sides[:, 0] * sides[:, 1]


def intersections(a: Tensor, b: Tensor) -> Tensor:
    sides = (a[:, None, 2:].minimum(b[:, 2:]) - a[:, None, :2].maximum(b[:, :2])).clamp(min=0)
    return sides[..., 0] * sides[..., 1]


def iou(a: Tensor, b: Tensor) -> Tensor:
    shared = intersections(a, b)
    return shared / (areas(a)[:, None] + areas(b) - shared).clamp(min=1e-12)


def earlier(rows: Tensor) -> Tensor:
    """By row and column: whether the column comes first."""
    places = torch.arange(shape(rows)[0])  # ty: ignore[no-matching-overload]
    return places[:, None] > places


def suppress(clashes: Tensor, scores: Tensor) -> Tensor:
    """The rows, best first, that no better kept row clashes with."""
    order = scores.sort(descending=True).indices
    threats = (clashes[order][:, order] & earlier(scores)).float()
    kept = torch.ones_like(scores)
    for _ in range(ROUNDS):
        kept = (threats @ kept[:, None] == 0)[:, 0].float()
    return order[kept.nonzero()[:, 0]]


def logits(weights: Array, looks: Tensor) -> Tensor:
    return functional.normalize(looks) @ constant(weights[:-1]) + constant(weights[-1])


def looks_of(patches: Tensor, boxes: Tensor) -> Tensor:
    def weights(axis: int) -> Tensor:
        cells = shape(patches)[1 - axis]
        low, high = boxes[:, axis, None] * cells, boxes[:, axis + 2, None] * cells
        inset = (high - low) * (1 - MIDDLE) / 2
        low = (low + inset).minimum(cells - 0.02)
        high = (high - inset).maximum(low + 0.01)
        edges = torch.arange(cells + 1).float().maximum(low).minimum(high)  # ty: ignore[no-matching-overload]
        return (edges[:, 1:] - edges[:, :-1]) / (high - low)

    return (weights(1)[:, :, None] * weights(0)[:, None]).flatten(1) @ patches.flatten(0, 1)
