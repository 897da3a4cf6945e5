"""Finding candidates with the trained networks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import torch
from torch import Tensor

from vilod.core import boxes as geometry
from vilod.core.arrays import Arrays, Floats, nested, section
from vilod.learn.base import Seen
from vilod.learn.classing import linear
from vilod.learn.dense import networks
from vilod.learn.dense.networks import Member
from vilod.learn.dense.precision import compute_type
from vilod.learn.dense.views import Bank, Basis
from vilod.learn.fast.candidates import Candidates
from vilod.learn.fast.folds import FOLDS
from vilod.models.features import looks_of

PRIOR = np.array([-0.4, 0.7, 0.4, -0.7, 1.1, 0.0])
"""The scorer's bias, and its weight for each cue, until labels say otherwise."""
FAINT = -3.2
CLEAR = -1.7
"""Finder logits. Faint candidates are kept only while an image has few others."""
FEW = 20
MAX_CANDIDATES = 2_000
MAX_CELLS = 5_000
SAME_CELL, VOTING = 0.5, 0.6
"""The IoUs from which a better cell's box hides another, and from which that has a vote."""


@dataclass(frozen=True)
class Dense:
    side: int
    basis: Basis
    cells: Floats
    """The finder's scales, as the size of a cell in the view's pixels."""
    members: Sequence[Member]
    kinds: Floats
    """A linear classifier on the full patch features, for classes that look alike."""
    blind_kinds: Sequence[Floats] = ()
    """For each member, one that learned from its folds alone."""

    def blind(self, fold: int) -> Self:
        """What has not seen this fold's labels."""
        return replace(self, members=[self.members[fold]], kinds=self.blind_kinds[fold])

    @torch.no_grad()
    def candidates(self, image: Seen) -> Candidates:
        maps = image.maps(self.side)
        bank = Bank([self.basis.view(maps)])
        rough, first = self._find(bank, maps.size)

        grid = networks.REFINER_GRID
        given = torch.from_numpy(rough)
        images = torch.zeros(len(given), dtype=torch.long)
        crops = bank.read(images, networks.refiner_windows(given), grid, grid)
        outputs = [member.refiner(crops) for member in self._frozen]
        shifts, second = agree(self.members, outputs)
        refined, doubt = networks.refined_boxes(given, shifts)
        shares = geometry.clip(refined.numpy() / np.tile(maps.size, 2), 1, 1).astype(np.float32)

        both = (first + second.numpy()) / 2
        chosen = np.arange(len(both)), both.argmax(axis=1)
        moved = ((refined - given) / networks.extents(given)).abs().mean(dim=1).numpy()
        cues = [first[chosen], second.numpy()[chosen], doubt.mean(dim=1).numpy() + 1.2, -5 * moved]
        cues.append(np.log(geometry.areas(shares) * self.side**2 + 1) / 2 - 4)
        opinions = [both, linear.logits(self.kinds, looks_of(maps.patches.unpack(), shares))]
        boxes = shares * np.tile(image.size, 2).astype(np.float32)
        return Candidates(boxes, np.stack(opinions, axis=1), np.column_stack(cues))

    def arrays(self) -> Arrays:
        states = {
            f"member{index}": {name: value.numpy() for name, value in member.state_dict().items()}
            for index, member in enumerate(self.members)
        }
        own = {"side": np.array(self.side), "cells": self.cells, "kinds": self.kinds}
        own["blind_kinds"] = np.array(self.blind_kinds)
        return own | nested(basis=vars(self.basis), **states)

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        members = [Member(arrays["kinds"].shape[1]).eval() for _ in range(FOLDS)]
        for index, member in enumerate(members):
            state = section(arrays, f"member{index}")
            member.load_state_dict({name: torch.tensor(value) for name, value in state.items()})
        basis = Basis(*(section(arrays, "basis")[name].copy() for name in ("patches", "edges")))
        kinds = arrays["kinds"], list(arrays["blind_kinds"])
        return cls(int(arrays["side"]), basis, arrays["cells"], members, *kinds)

    @cached_property
    def _frozen(self) -> list[Member]:
        return [member.frozen(compute_type()) for member in self.members]

    def _find(self, bank: Bank, size: tuple[int, int]) -> tuple[Floats, Floats]:
        """Rough boxes in the view's pixels, and their class logits."""
        finders = finders_among(self._frozen)
        all_boxes, all_logits = [], []
        for cell in self.cells.tolist():
            columns, rows = (int(np.ceil(length / cell)) for length in size)
            window = torch.tensor([[0, 0, columns * cell, rows * cell]])
            features = bank.read(torch.tensor([0]), window, rows, columns)
            shapes, logits = agree(finders, [member.finder(features) for member in finders])
            all_boxes.append(
                networks.found_boxes(networks.cell_centres(rows, columns), shapes[0]) * cell
            )
            all_logits.append(logits[0])
        logits = torch.cat(all_logits)
        best, classes = logits.max(dim=1)
        wanted = max(10 * FEW, int((best > CLEAR).sum()))
        top = best.topk(max(1, min(wanted, int((best > FAINT).sum()), MAX_CELLS))).indices
        boxes = geometry.clip(torch.cat(all_boxes)[top].numpy(), *size)
        scores, kinds = best[top].sigmoid().numpy(), classes[top].numpy()

        # Each kept box is the weighted mean of the cells that agree with it.
        overlaps = geometry.iou(boxes, boxes) * (kinds[:, None] == kinds)
        np.fill_diagonal(overlaps, 1)
        kept = geometry.suppress(overlaps, scores, SAME_CELL)[:MAX_CANDIDATES]
        kept = kept[: max(FEW, int((best[top][kept] > CLEAR).sum()))]
        votes = (overlaps[kept] > VOTING) * (overlaps[kept] * (scores + 1e-6)) ** 2
        return votes @ boxes / votes.sum(axis=1, keepdims=True), logits[top][kept].numpy()


def finders_among(members: Sequence[Member]) -> list[Member]:
    """One finder is as good as three once the refiners have spoken, if it knows every class."""
    first = max(members, key=lambda member: int(member.known.sum()))
    return [first, *(member for member in members if (member.known & ~first.known).any())]


def agree(
    members: Sequence[Member], outputs: Sequence[tuple[Tensor, Tensor]]
) -> tuple[Tensor, Tensor]:
    """The mean of the members' outputs. One that has never seen a class has no say on it."""
    if len(members) == 1:
        return outputs[0]
    shapes, logits = (torch.stack(parts, dim=-1) for parts in zip(*outputs, strict=True))
    say = torch.stack([member.known for member in members], dim=1) + 1e-6
    return shapes.mean(dim=-1), (logits * say).sum(dim=-1) / say.sum(dim=1)
