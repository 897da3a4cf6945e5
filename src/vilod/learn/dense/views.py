"""Feature maps narrowed to a project's main directions, and read at any place and scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from vilod.core.arrays import Floats
from vilod.learn.dense.precision import compute_type
from vilod.models.features import EDGE_STRIDE, PATCH, Maps, Packed

PATCH_CHANNELS = 96
EDGE_CHANNELS = 48
CHANNELS = PATCH_CHANNELS + EDGE_CHANNELS
LEVELS = 5
BASIS_CELLS = 30_000


@dataclass(frozen=True)
class View:
    """One image's narrowed maps, as pyramids."""

    patches: list[Tensor]
    edges: list[Tensor]
    size: tuple[int, int]


@dataclass(frozen=True)
class Basis:
    """Whitening projections, each with its offset as the last row. They belong to the model."""

    patches: Floats
    edges: Floats

    @classmethod
    def fit(cls, maps: Sequence[Maps], rng: np.random.Generator) -> Self:
        def whiten(name: str, channels: int) -> Floats:
            drawn = []
            for image in maps:
                cells = getattr(image, name).unpack()
                cells = cells.reshape(-1, cells.shape[2])
                drawn.append(cells[rng.permutation(len(cells))[: BASIS_CELLS // len(maps)]])
            sample = np.vstack(drawn)
            mean = sample.mean(axis=0)
            sample -= mean
            spread, directions = np.linalg.eigh((sample.T @ sample / len(sample)).astype(float))
            spread, directions = spread[-channels:], directions[:, -channels:]
            matrix = directions / np.sqrt(spread + 1e-3 * spread.mean() + 1e-9)
            return np.vstack([matrix, -mean @ matrix]).astype(np.float32)

        return cls(whiten("patches", PATCH_CHANNELS), whiten("edges", EDGE_CHANNELS))

    def view(self, maps: Maps) -> View:
        pairs = (maps.patches, self.patches), (maps.edges, self.edges)
        narrow, fine = (
            [level[0].permute(1, 2, 0).bfloat16() for level in pyramid(_narrowed(*pair))]
            for pair in pairs
        )
        return View(narrow, fine, maps.size)


class Bank:
    """Views of many images, read together."""

    def __init__(self, views: Sequence[View]) -> None:
        self.sizes = torch.tensor([view.size for view in views]).float()
        self._tables = (
            _Table([view.patches for view in views], PATCH),
            _Table([view.edges for view in views], EDGE_STRIDE),
        )

    def read(self, images: Tensor, windows: Tensor, rows: int, columns: int) -> Tensor:
        """Features on a grid over each window, channels last in memory. Zero outside the image."""
        parts = [table.read(images, windows, rows, columns) for table in self._tables]
        return torch.cat(parts, dim=3).permute(0, 3, 1, 2)

    def release(self) -> None:
        """Frees the memory, whoever still refers to the bank."""
        del self._tables


class _Table:
    """Every level of every image in one list of cells, so that reading is one gather."""

    def __init__(self, pyramids: Sequence[list[Tensor]], stride: int) -> None:
        levels = [level for pyramid in pyramids for level in pyramid]
        self._stride = stride
        self._cells = torch.cat([level.flatten(0, 1) for level in levels])
        self._shapes = torch.tensor([level.shape[1::-1] for level in levels])
        counts = self._shapes.prod(dim=1)
        self._starts = counts.cumsum(0) - counts

    def read(self, images: Tensor, windows: Tensor, rows: int, columns: int) -> Tensor:
        steps = (windows[:, 2:] - windows[:, :2]) / torch.tensor([columns, rows])
        level = level_for(steps, self._stride)
        chosen = images * LEVELS + level.long()
        shapes, strides = self._shapes[chosen], (self._stride * 2**level)[:, None]

        def along(axis: int, count: int) -> tuple[Tensor, Tensor]:
            places = windows[:, axis, None] + steps[:, axis, None] * (torch.arange(count) + 0.5)
            places = places / strides - 0.5
            last = shapes[:, axis, None] - 1
            before = places.floor()
            beyond = places - before
            inside = (places >= -0.5) & (places <= last + 0.5)
            cells = torch.stack([before, before + 1]).long().clamp(min=0).minimum(last)
            return cells, torch.stack([1 - beyond, beyond]) * inside

        (xs, across), (ys, down) = along(0, columns), along(1, rows)
        ys = self._starts[chosen, None] + ys * shapes[:, 0, None]
        corners = (ys[:, None, :, :, None] + xs[None, :, :, None, :]).view(4, -1)
        weights = (down[:, None, :, :, None] * across[None, :, :, None, :]).view(4, -1)
        cells = functional.embedding_bag(
            torch.stack(corners.unbind(), dim=1),
            self._cells,
            per_sample_weights=torch.stack(weights.unbind(), dim=1).bfloat16(),
            mode="sum",
        )
        return cells.view(len(images), rows, columns, self._cells.shape[1])


def _narrowed(packed: Packed, weights: Floats) -> Tensor:
    """The projection of `packed.unpack()`, with the scaling done on the few channels left."""
    kind = compute_type()
    table = torch.from_numpy(packed.table()).to(kind).view(torch.uint8).numpy()
    levels = torch.from_numpy(packed.levels(table)).view(kind)
    matrix = torch.from_numpy(packed.deviation[:, None] * weights[:-1]).to(kind)
    offset = torch.from_numpy(packed.mean @ weights[:-1] + weights[-1]).to(kind)
    return offset.addcmul(levels @ matrix, torch.tensor(packed.strength).to(kind)[..., None])


def level_for(steps: Tensor, stride: int) -> Tensor:
    """The level of a pyramid to read, for each row of steps across and down."""
    octaves = (steps[:, 0] * steps[:, 1]).log2() / 2 - np.log2(stride)
    return (octaves + 0.3).floor().clamp(0, LEVELS - 1)


def pyramid(cells: Tensor) -> list[Tensor]:
    """Each level as a batch of one, channels first."""
    levels = [cells[None].permute(0, 3, 1, 2)]
    while len(levels) < LEVELS:
        levels.append(functional.avg_pool2d(levels[-1], 2, ceil_mode=True))
    return levels
