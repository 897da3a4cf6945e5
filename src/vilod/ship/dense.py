"""The dense source's candidates, as `learn.dense.source` finds them."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from vilod.learn.dense import networks as heads
from vilod.learn.dense import source
from vilod.learn.dense.networks import Member
from vilod.learn.dense.source import Dense, agree, finders_among
from vilod.learn.dense.views import CHANNELS, LEVELS, level_for, pyramid
from vilod.models.features import EDGE_BITS, EDGE_STRIDE, PATCH, PATCH_BITS
from vilod.models.frozen import MAP_MULTIPLE
from vilod.ship.tensors import Candidates, areas, constant, iou, logits, looks_of, shape, suppress
from vilod.ship.views import Networks, as_cached, resized, stitched

Pyramids = dict[int, list[Tensor]]
"""By the stride of the finest level."""


def candidates(
    dense: Dense, members: Sequence[Member], networks: Networks, pixels: Tensor
) -> Candidates:
    view = resized(pixels, dense.side, MAP_MULTIPLE)
    size = shape(view)[:2].flip(0).float()
    patches = as_cached(stitched(networks, "Tokens", view, PATCH, tokens=1), PATCH_BITS)
    edges = as_cached(stitched(networks, "Edges", view, EDGE_STRIDE), EDGE_BITS)
    maps = (PATCH, patches, dense.basis.patches), (EDGE_STRIDE, edges, dense.basis.edges)
    pyramids = {
        stride: pyramid(cells @ constant(weights[:-1]) + constant(weights[-1]))
        for stride, cells, weights in maps
    }
    given, first = _find(dense, finders_among(members), pyramids, size)

    crops = _crops(pyramids, heads.refiner_windows(given))
    shifts, second = agree(members, [member.refiner(crops) for member in members])
    refined, doubt = heads.refined_boxes(given, shifts)
    shares, both = (refined / size.repeat(2)).clamp(0, 1), (first + second) / 2
    chosen = both.argmax(dim=1, keepdim=True)
    cues = [
        first.gather(1, chosen)[:, 0],
        second.gather(1, chosen)[:, 0],
        doubt.mean(dim=1) + 1.2,
        -5 * ((refined - given) / heads.extents(given)).abs().mean(dim=1),
        (areas(shares) * dense.side**2 + 1).log() / 2 - 4,
    ]
    opinions = torch.stack([both, logits(dense.kinds, looks_of(patches, shares))], dim=1)
    return Candidates(shares, opinions, torch.stack(cues, dim=1))


def _find(
    dense: Dense, finders: Sequence[Member], pyramids: Pyramids, size: Tensor
) -> tuple[Tensor, Tensor]:
    all_boxes, all_logits = [], []
    for cell in dense.cells.tolist():
        columns, rows = (size / cell).ceil().long()
        centres = heads.cell_centres(rows, columns)
        places, parts = (centres * cell).reshape(1, rows, columns, 2), []
        for stride, levels in pyramids.items():
            level = int(level_for(torch.tensor([[cell, cell]]), stride))
            parts.append(_sample(levels[level], stride * 2**level, places))
        features = torch.cat(parts, dim=1)
        shapes, found = agree(finders, [member.finder(features) for member in finders])
        all_boxes.append(heads.found_boxes(centres, shapes[0]) * cell)
        all_logits.append(found[0])
    found = torch.cat(all_logits)
    best, classes = found.max(dim=1)
    wanted = (best > source.CLEAR).long().sum().clamp(min=10 * source.FEW)
    wanted = wanted.minimum((best > source.FAINT).long().sum()).clamp(1, source.MAX_CELLS)
    top = best.sort(descending=True).indices[:wanted]
    boxes = torch.cat(all_boxes)[top].clamp(min=0).minimum(size.repeat(2))
    scores, kinds = best[top].sigmoid(), classes[top]

    overlaps = iou(boxes, boxes) * (kinds[:, None] == kinds)
    overlaps = overlaps.maximum((top[:, None] == top).float())
    kept = suppress(overlaps > source.SAME_CELL, scores)[: source.MAX_CANDIDATES]
    kept = kept[: (best[top][kept] > source.CLEAR).long().sum().clamp(min=source.FEW)]
    votes = (overlaps[kept] > source.VOTING) * (overlaps[kept] * (scores + 1e-6)) ** 2
    return votes @ boxes / votes.sum(dim=1, keepdim=True), found[top][kept]


def _crops(pyramids: Pyramids, windows: Tensor) -> Tensor:
    grid = heads.REFINER_GRID
    steps = (windows[:, 2:] - windows[:, :2]) / grid
    places = (windows[:, None, :2] + steps[:, None] * heads.cell_centres(grid, grid))[None]
    parts = []
    for stride, levels in pyramids.items():
        chosen = level_for(steps, stride)[:, None]
        read = (_sample(levels[n], stride * 2**n, places) * (chosen == n) for n in range(LEVELS))
        parts.append(sum(read, torch.zeros(1)))
    by_box = torch.cat(parts, dim=1)[0].transpose(0, 1)
    return by_box.reshape(-1, CHANNELS, grid, grid)


def _sample(level: Tensor, stride: int, places: Tensor) -> Tensor:
    """Features at places in the view's pixels. Zero outside."""
    relative = 2 * places / (shape(level)[2:].flip(0) * stride) - 1
    features = functional.grid_sample(level, relative, padding_mode="border", align_corners=False)
    return features * (relative.abs().amax(dim=3) <= 1)[:, None]
