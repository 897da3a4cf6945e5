"""One training step: windows drawn from the labelled views, and the two networks' losses."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from vilod.core.arrays import Floats
from vilod.core.detections import Labels
from vilod.learn.dense import networks
from vilod.learn.dense.networks import OBJECT_CELLS, REFINER_GRID, Member
from vilod.learn.dense.precision import compute_type
from vilod.learn.dense.views import Bank

WINDOW = 12
"""Cells across a window for the finder."""
WINDOWS = 12
ANYWHERE = 4
"""Windows that are put at random, not on an object."""
CROPS = 80
MISTAKES = 24
"""The finder's best wrong boxes that the refiner is shown in each step."""
JITTER = 0.08
NOISE = 0.4
DROPOUT = 0.15


class Truth:
    """The labels of a bank's views, in the views' pixels, padded to one length."""

    def __init__(self, labels: Sequence[Labels]) -> None:
        def padded(name: str, filler: float) -> Tensor:
            rows = [torch.tensor(getattr(image, name)) for image in labels]
            one = rows[0].new_full((1, *rows[0].shape[1:]), filler)
            return pad_sequence([one, *rows], batch_first=True, padding_value=filler)[1:]

        self.boxes, self.classes = padded("boxes", 0), padded("classes", -1)
        self.ignored, self.rejected = padded("ignored", 0), padded("rejected", 0)
        self.checked = torch.tensor(np.array([image.checked for image in labels]))

    def judged(self, images: Tensor, points: Tensor) -> Tensor:
        """By image, point and class: whether no box there means background."""

        def inside(regions: Tensor) -> Tensor:
            regions, at = regions[images, None], points[:, :, None]
            return ((at > regions[..., :2]) & (at < regions[..., 2:])).all(dim=3).any(dim=2)

        checked = self.checked[images, None] | inside(self.rejected)[..., None]
        return checked & ~inside(self.ignored)[..., None]


class Tutor:
    """Draws one member's batches. `attention` weighs each view, and is zero for its own fold."""

    def __init__(
        self, bank: Bank, truth: Truth, attention: Tensor, cells: Floats, seed: int
    ) -> None:
        self._bank, self._truth = bank, truth
        self._finest, self._coarsest = float(cells[0]), float(cells[-1])
        self._random = torch.Generator().manual_seed(seed)
        self._objects = ((truth.classes >= 0) & (attention > 0)[:, None]).nonzero()
        images, self.classes = self._objects[:, 0], truth.classes[tuple(self._objects.T)]
        # Rare classes, and objects outside crowds, get more than their share.
        rarity = self.classes.bincount()[self.classes] ** -0.5 * images.bincount()[images] ** -0.25
        self._weights = attention[images] * rarity
        # Windows that look for background would find none in an image that was not checked.
        telling = truth.checked.any(dim=1) | truth.rejected.flatten(1).any(dim=1)
        self._background = attention * torch.where(telling, 1, 1e-3)
        self.losses: list[Floats] = []
        """Each step's class loss and box loss, over both networks."""

    def loss(self, member: Member) -> Tensor:
        self.losses.append(np.zeros(2))
        finding, images, mistakes = self._finder_loss(member)
        return finding + self._refiner_loss(member, images, mistakes)

    def _finder_loss(self, member: Member) -> tuple[Tensor, Tensor, Tensor]:
        images, corners, cell = self._windows()
        windows = torch.cat([corners, corners + cell * WINDOW], dim=1)
        shapes, logits = member.finder(self._read(images, windows, WINDOW))
        centres = networks.cell_centres(WINDOW, WINDOW)
        points = corners[:, None] + centres * cell[:, None]
        found = networks.found_boxes(centres, shapes) * cell.repeat(1, 2)[:, None]
        found = found + corners.repeat(1, 2)[:, None]

        # A cell answers for the object whose middle it is in, if the scale suits that object.
        boxes, classes = self._nearby(images, windows)
        sizes, scale = boxes[..., 2:] - boxes[..., :2], cell.prod(dim=1, keepdim=True).sqrt()
        reach = torch.maximum(sizes / 4, 0.75 * cell[:, None])
        offsets = points[:, :, None] - (boxes[..., :2] + sizes / 2)[:, None]
        distance = (offsets.abs() / reach[:, None]).amax(dim=3).masked_fill(classes[:, None] < 0, 9)
        octaves = (sizes.prod(dim=2).sqrt() / (scale * OBJECT_CELLS)).log2()
        large_enough = (octaves > -0.9) | (scale < self._finest * 1.3)
        small_enough = (octaves < 0.9) | (scale > self._coarsest / 1.3)
        nearest, owner = distance.masked_fill(~(large_enough & small_enough)[:, None], 9).min(dim=2)
        window, place = (nearest < 1).nonzero().T
        owners = window, owner[window, place]
        overlap, closeness = _overlap(found[window, place], boxes[owners])

        targets = torch.zeros_like(logits)
        targets[window, place, classes[owners]] = overlap.detach()
        background = self._truth.judged(images, points) & (distance.amin(dim=2) >= 1)[..., None]
        errors = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
        errors = errors * (logits.sigmoid() - targets).square()
        errors = errors * (background | (nearest < 1)[..., None])
        classing, boxing, among = errors.sum(), 2 * (1 - closeness).sum(), max(len(window), WINDOWS)
        loss = (classing + boxing) / among
        self.losses[-1] += classing.item() / among, boxing.item() / among

        wrong = logits.detach().masked_fill(~background, -99).amax(dim=2).view(-1, WINDOW, WINDOW)
        peaks = wrong.masked_fill(wrong < functional.max_pool2d(wrong, 3, 1, 1), -99)
        worst = peaks.flatten().topk(MISTAKES).indices
        return loss, images[worst // WINDOW**2], found.detach().flatten(0, 1)[worst]

    def _refiner_loss(self, member: Member, mistaken: Tensor, mistakes: Tensor) -> Tensor:
        images, true = self._draw(CROPS)
        spread = JITTER * (self._uniform(CROPS, 1) + 0.4) * networks.extents(true)
        given = torch.cat([true + self._normal(CROPS, 4).clamp(-2, 2) * spread, mistakes])
        images = torch.cat([images, mistaken])
        crops = self._read(images, networks.refiner_windows(given), REFINER_GRID)
        shifts, logits = member.refiner(crops)
        refined, doubt = networks.refined_boxes(given, shifts)

        misses = 5 * (refined[:CROPS] - true) / networks.extents(true)
        errors = functional.smooth_l1_loss(
            misses, misses.new_zeros(CROPS, 4), reduction="none", beta=0.1
        )
        doubting = errors.detach() * (-doubt[:CROPS]).exp() + doubt[:CROPS]

        refined = refined.detach()
        best, owner = _overlap(refined[:, None], self._truth.boxes[images])[0].max(dim=1)
        targets = torch.zeros_like(logits)
        classes = self._truth.classes[images, owner].clamp(min=0)
        targets[torch.arange(len(given)), classes] = ((best - 0.35) / 0.5).clamp(0, 1)
        middles = (given[:, None, :2] + given[:, None, 2:]) / 2
        judged = self._truth.judged(images, middles)[:, 0] | (best > 0.5)[:, None]
        scoring = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
        boxing, classing = errors.mean(), 0.5 * (scoring * judged).sum() / len(given)
        self.losses[-1] += classing.item(), boxing.item()
        return boxing + 0.1 * doubting.mean() + classing

    def _windows(self) -> tuple[Tensor, Tensor, Tensor]:
        """Each window's view, top left corner and cell size."""
        images, boxes = self._draw(WINDOWS)
        scale = (boxes[:, 2:] - boxes[:, :2]).prod(dim=1, keepdim=True).sqrt() / OBJECT_CELLS
        scale = scale * 2 ** (1.2 * self._uniform(WINDOWS, 1) - 0.6)
        octaves = np.log2(self._coarsest / self._finest)
        scale[:ANYWHERE] = self._finest * 2 ** (octaves * self._uniform(ANYWHERE, 1) ** 2)
        scale = scale.clamp(0.85 * self._finest, 1.2 * self._coarsest)
        cell = scale * 2 ** (0.08 * self._normal(WINDOWS, 2))
        middles = (boxes[:, :2] + boxes[:, 2:]) / 2
        middles += (self._uniform(WINDOWS, 2) - 0.5) * cell * WINDOW * 0.6
        images[:ANYWHERE] = self._background.multinomial(ANYWHERE, True, generator=self._random)
        middles[:ANYWHERE] = self._uniform(ANYWHERE, 2) * self._bank.sizes[images[:ANYWHERE]]
        return images, middles - cell * WINDOW / 2, cell

    def _nearby(self, images: Tensor, windows: Tensor) -> tuple[Tensor, Tensor]:
        """The boxes that touch each window, so that a crowded image costs no more."""
        boxes, classes = self._truth.boxes[images], self._truth.classes[images]
        touching = (boxes[..., :2] < windows[:, None, 2:]) & (boxes[..., 2:] > windows[:, None, :2])
        touching = touching.all(dim=2) & (classes >= 0)
        order = touching.byte().topk(max(1, int(touching.sum(dim=1).max()))).indices
        rows = torch.arange(len(images))[:, None]
        return boxes[rows, order], classes[rows, order]

    def _draw(self, count: int) -> tuple[Tensor, Tensor]:
        drawn = self._weights.multinomial(count, replacement=True, generator=self._random)
        images, places = self._objects[drawn].T
        return images, self._truth.boxes[images, places]

    def _read(self, images: Tensor, windows: Tensor, grid: int) -> Tensor:
        """Features with channels dropped and shifted, which stands in for other scenes."""
        features = self._bank.read(images, windows, grid, grid).to(compute_type())
        shape = *features.shape[:2], 1, 1
        kept = (self._uniform(*shape) > DROPOUT) / (1 - DROPOUT)
        return features.mul_(kept.to(features)).add_((self._normal(*shape) * NOISE).to(features))

    def _uniform(self, *shape: int) -> Tensor:
        return torch.rand(shape, generator=self._random)

    def _normal(self, *shape: int) -> Tensor:
        return torch.randn(shape, generator=self._random)


def _overlap(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    """IoU and generalised IoU, with gradients."""

    def area(low: Tensor, high: Tensor) -> Tensor:
        width, height = (high - low).clamp(min=0).unbind(dim=-1)
        return width * height

    (a1, a2), (b1, b2) = a.chunk(2, dim=-1), b.chunk(2, dim=-1)
    shared = area(a1.maximum(b1), a2.minimum(b2))
    union = area(a1, a2) + area(b1, b2) - shared + 1e-6
    return shared / union, shared / union + union / (
        area(a1.minimum(b1), a2.maximum(b2)) + 1e-6
    ) - 1
