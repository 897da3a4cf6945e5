"""The frozen networks on an image of any size. `splicing` puts their own graphs in afterwards."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from vilod.models.features import STEPS
from vilod.models.frozen import MAX_ASPECT
from vilod.models.runtime import Network
from vilod.models.tiles import margin_of, tile_counts
from vilod.ship.splicing import DOMAIN
from vilod.ship.tensors import shape
from vilod.ship.tracing import bicubic

Networks = Callable[[str], Network]


class _Resize(torch.autograd.Function):
    """To a size that is known only when the graph runs."""

    @staticmethod
    def forward(_: Any, image: Tensor, size: Tensor) -> Tensor:
        return functional.interpolate(image, size[2:].tolist(), mode="bicubic", antialias=True)

    @staticmethod
    def symbolic(graph: Any, image: Any, size: Any) -> Any:
        return bicubic(graph, image, size)


class _Whole(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, pixels: Tensor, name: str, networks: Networks) -> Any:
        outputs = tuple(torch.tensor(output) for output in networks(name)(pixels.numpy()))
        return outputs if len(outputs) > 1 else outputs[0]

    @staticmethod
    def symbolic(graph: Any, pixels: Any, name: str, _: Networks) -> Any:
        count = 2 if name == "Queries" else 1
        outputs = graph.op(f"{DOMAIN}::{name}", pixels, outputs=count)
        for output in outputs if count > 1 else [outputs]:
            output.setType(pixels.type().with_dtype(torch.float32).with_sizes([None, None]))
        return outputs


class _Tiled(torch.autograd.Function):
    """The cells of all tiles in one list. A tile is its top, left, bottom and right pixel."""

    @staticmethod
    def forward(_: Any, pixels: Tensor, tiles: Tensor, name: str, networks: Networks) -> Tensor:
        pieces = (pixels[y1:y2, x1:x2].contiguous().numpy() for y1, x1, y2, x2 in tiles.tolist())
        return torch.cat([torch.tensor(networks(name)(p)[0]).flatten(0, -2) for p in pieces])

    @staticmethod
    def symbolic(graph: Any, pixels: Any, tiles: Any, name: str, networks: Networks) -> Any:
        channels = networks(name)(torch.zeros(56, 56, 3, dtype=torch.uint8).numpy())[0].shape[-1]
        cells = graph.op(f"{DOMAIN}::{name}", pixels, tiles, channels_i=channels)
        return cells.setType(pixels.type().with_dtype(torch.float32).with_sizes([None, channels]))


def resized(pixels: Tensor, side: int, multiple: int) -> Tensor:
    height, width = shape(pixels)[:2].double()
    stretch = (width / height).clamp(1 / MAX_ASPECT, MAX_ASPECT).sqrt()
    size = (side * torch.stack([1 / stretch, stretch]) / multiple).round().clamp(min=2) * multiple
    return stretched(pixels, size.long())[0].permute(1, 2, 0).to(torch.uint8)


def stretched(pixels: Tensor, size: Tensor) -> Tensor:
    """At this height and width, as a batch of one with its channels first."""
    image = pixels.permute(2, 0, 1)[None].float()
    view: Tensor = _Resize.apply(image, torch.cat([torch.tensor([1, 3]), size]))
    return view.round().clamp(0, 255)


def whole(networks: Networks, name: str, view: Tensor) -> Any:
    return _Whole.apply(view, name, networks)


def stitched(networks: Networks, name: str, view: Tensor, stride: int, tokens: int = 0) -> Tensor:
    """The traced image decides the number of tiles. `tokens` lead each tile's cells."""
    height, width, _ = view.detach().numpy().shape
    margin, spans = margin_of(height, width, stride), []
    for axis, parts in enumerate(tile_counts(height, width)):
        cells = shape(view)[axis] // stride
        cuts = cells * torch.arange(parts + 1) // parts
        first, last = (cuts[:-1] - margin).clamp(min=0), (cuts[1:] + margin).minimum(cells)
        places = torch.arange(cells)  # ty: ignore[no-matching-overload]
        owners = (places[:, None] >= cuts[1:]).long().sum(dim=1)
        spans.append((first, last, owners, places - first[owners]))
    (top, bottom, rows, down), (left, right, columns, across) = spans

    corners = torch.broadcast_tensors(top[:, None], left[None], bottom[:, None], right[None])
    tiles = torch.stack(corners, dim=2).reshape(-1, 4)
    listed: Tensor = _Tiled.apply(view, tiles * stride, name, networks)
    counts = (tiles[:, 2] - tiles[:, 0]) * (tiles[:, 3] - tiles[:, 1]) + tokens
    starts = (counts.cumsum(0) - counts + tokens)[rows[:, None] * shape(left)[0] + columns]
    return listed[starts + down[:, None] * (right - left)[columns] + across]


def as_cached(features: Tensor, bits: int) -> Tensor:
    """Rounded as in the cache, which is what the heads have learned from."""
    mean = features.mean(dim=(0, 1))
    deviation = (features - mean).square().mean(dim=(0, 1)).sqrt() + 1e-6
    values = (features - mean) / deviation
    step = (values.square().mean(dim=2, keepdim=True).sqrt() + 1e-3) * STEPS[bits]
    half = 2 ** (bits - 1)
    levels = (values / step).floor().clamp(-half, half - 1) + 0.5
    return levels * step * deviation + mean
