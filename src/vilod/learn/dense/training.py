"""Training one member for each fold, side by side."""

import threading
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, wait
from dataclasses import dataclass, replace
from math import ceil

import numpy as np
import torch

from vilod.core import boxes as geometry
from vilod.core.arrays import Bools, Floats, Ints
from vilod.core.detections import Labels
from vilod.core.progress import Progress
from vilod.learn.base import DEFAULT_RECIPE, Example, Recipe, Watch
from vilod.learn.classing import linear
from vilod.learn.dense.lessons import Truth, Tutor
from vilod.learn.dense.material import Material, gather
from vilod.learn.dense.monitor import Monitor
from vilod.learn.dense.networks import OBJECT_CELLS, Member
from vilod.learn.dense.source import Dense
from vilod.learn.fast.candidates import Candidates
from vilod.learn.fast.folds import FOLDS, NO_FOLD
from vilod.learn.threads import single_threaded_pool, spread_over_cores

STEPS_AT_100 = 800
"""Steps for 100 images. They grow with the square root of the number of images."""
USUAL_SIDE = 672
"""A larger view counts as several images."""
STEPS = (120, 4_000)
IMAGES_PER_STEP = 4
"""Where the epochs are given. A step reads windows, not images, so this is a convention."""
WARM_STEPS = 40
FURTHER_STEPS = 500
FURTHER_RATE = 3e-3
RATE = 4e-3
WARM_RATE = 8e-4
FRESH_ATTENTION = 3.0
FINEST_CELL = 8.0
CLASS_FREEDOM = 20.0


@dataclass(frozen=True)
class Warm:
    dense: Dense
    classes: Ints
    """For each of its classes, the index that the class has now."""
    fresh: Bools
    """The examples whose labels it has not seen."""


def train(
    examples: Sequence[Example],
    pseudo: Sequence[Example],
    folds: Ints,
    side: int,
    warm: Warm | None,
    seed: int,
    progress: Progress,
    watch: Watch | None = None,
    recipe: Recipe = DEFAULT_RECIPE,
) -> tuple[Dense, list[Candidates], int]:
    """The source, each example's candidates from the member that never saw it, and the steps."""
    rng = np.random.default_rng(seed)
    fresh = warm.fresh if warm else np.ones(len(examples), bool)
    evenly, basis = bool(recipe.epochs or recipe.further), warm.dense.basis if warm else None
    material = gather(examples, pseudo, fresh, side, basis, evenly, rng, progress)
    labels, owners = material.labels, material.owners
    count, cells, area = len(labels[0].checked), _cells(labels), (side / USUAL_SIDE) ** 2
    members = _members(count, warm, seed)
    steps, rate = _schedule(len(examples) * max(1, area), warm, labels, members, recipe)
    attention = (
        1 / np.bincount(owners)[owners] if evenly else np.where(fresh[owners], FRESH_ATTENTION, 1)
    )

    def tutor(fold: int) -> Tutor:
        own = attention * material.learnable(folds, fold)
        # A view that was labelled for other members only is never drawn.
        theirs, drawn = material.taught(pseudo, fold)
        # To draw them λ times as often as a person's labels weighs their loss by λ.
        share = drawn * recipe.pseudo_weight * own.sum() / max(drawn.sum(), 1)
        weights, truth = torch.tensor(np.append(own, share)), Truth(labels + theirs)
        return Tutor(material.bank, truth, weights, cells, int(rng.integers(2**62)))

    tutors = [tutor(fold) for fold in range(FOLDS)]
    # The linear classifier comes later. Until then, one of zeros has no opinion.
    no_opinion = np.zeros((material.looks[0].shape[1] + 1, count), np.float32)
    dense = Dense(side, material.basis, cells, members, no_opinion)
    monitor = Monitor(dense, tutors, examples, folds, steps, area, watch) if watch else None
    _fit(members, tutors, steps, rate, progress, monitor)
    material.bank.release()
    return *_finish(dense, material, examples, folds, progress), steps


def _members(classes: int, warm: Warm | None, seed: int) -> list[Member]:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        members = [Member(classes) for _ in range(FOLDS)]
    if warm:
        for member, earlier in zip(members, warm.dense.members, strict=True):
            _inherit(member, earlier, warm.classes)
    return members


def _schedule(
    images: float,
    warm: Warm | None,
    labels: Sequence[Labels],
    members: Sequence[Member],
    recipe: Recipe,
) -> tuple[int, float]:
    """The steps and the rate."""
    steps, rate = int(np.clip(STEPS_AT_100 * np.sqrt(images / 100), *STEPS)), RATE
    if warm:
        steps, rate = _warm_schedule(steps, warm.fresh, labels, members)
    if recipe.further:
        steps, rate = FURTHER_STEPS, FURTHER_RATE
    if recipe.epochs:
        steps = ceil(recipe.epochs * images / IMAGES_PER_STEP)
    return steps, rate


def _finish(
    dense: Dense, material: Material, examples: Sequence[Example], folds: Ints, progress: Progress
) -> tuple[Dense, list[Candidates]]:
    """Fits the linear classifier, and tests each member with one that is as blind as itself."""

    def classifier(chosen: Bools) -> Floats:
        rows, labels = np.flatnonzero(chosen), material.labels
        looks = np.vstack([material.looks[row] for row in rows])
        classes = np.concatenate([labels[row].classes for row in rows])
        return linear.fit_classifier(looks, classes, len(labels[0].checked), CLASS_FREEDOM)

    learnable = [material.learnable(folds, fold) for fold in range(FOLDS)]
    kinds, *blind_kinds = spread_over_cores(classifier, [np.ones_like(learnable[0]), *learnable])
    dense = replace(dense, kinds=kinds, blind_kinds=blind_kinds)
    if NO_FOLD in folds:
        return dense, []
    blind = [dense.blind(fold) for fold in range(FOLDS)]
    return dense, spread_over_cores(
        lambda index: blind[folds[index]].candidates(examples[index].image),
        range(len(examples)),
        "Testing on held-out images",
        progress,
    )


def _cells(labels: Sequence[Labels]) -> Floats:
    """Scales an octave apart that cover the labelled sizes, with room for unseen ones."""
    sizes = np.sqrt(np.concatenate([geometry.areas(image.boxes) for image in labels]))
    classes = np.concatenate([image.classes for image in labels])
    typical = [np.median(sizes[classes == index]) for index in np.unique(classes)]
    small = min(np.quantile(sizes, 0.03) * 1.2, *typical) / (1 + 20 / len(sizes)) ** 0.5
    finest = max(FINEST_CELL, small / OBJECT_CELLS)
    octaves = np.log2(max(np.quantile(sizes, 0.98), *typical) / OBJECT_CELLS / finest)
    return finest * 2.0 ** np.arange(max(2, np.ceil(octaves + 0.5)))


def _inherit(member: Member, earlier: Member, classes: Ints) -> None:
    """Copies the weights. Of classes that were merged, the first one's are kept."""
    state = member.state_dict()
    now, then = np.unique(classes, return_index=True)
    for name, value in earlier.state_dict().items():
        if name == "known" or ".classes." in name:
            state[name][now] = value[then]
        else:
            state[name].copy_(value)


def _warm_schedule(
    steps: int, fresh: Bools, labels: Sequence[Labels], members: Sequence[Member]
) -> tuple[int, float]:
    """The more is new, the nearer to a training from scratch. A new class counts for much."""
    known = torch.stack([member.known for member in members]).any(dim=0).numpy()
    novel = not all(known[image.classes].all() for image in labels)
    share = min(1.0, max(float(fresh.mean()), 0.5 * novel))
    return max(WARM_STEPS, int(steps * share**1.2)), max(WARM_RATE, RATE * share)


def _fit(
    members: Sequence[Member],
    tutors: Sequence[Tutor],
    steps: int,
    rate: float,
    progress: Progress,
    monitor: Monitor | None,
) -> None:
    taken, stop = [0] * len(members), threading.Event()

    def fit(index: int) -> None:
        member, tutor = members[index].train(), tutors[index]
        member.known[tutor.classes] = True
        optimiser = torch.optim.AdamW(
            member.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True
        )
        for step in range(steps):
            if stop.is_set():
                return
            optimiser.param_groups[0]["lr"] = rate * min(
                (step + 1) / 20, 1, 1.5 * (1 - step / steps)
            )
            optimiser.zero_grad()
            tutor.loss(member).backward()
            optimiser.step()
            if monitor:
                monitor.after_step(index, step + 1)
            taken[index] += 1
        member.eval()

    with single_threaded_pool(len(members)) as pool:
        running = [pool.submit(fit, index) for index in range(len(members))]
        try:
            while True:
                progress("Training", sum(taken), steps * len(members))
                finished, unfinished = wait(running, 0.1, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                if monitor:
                    monitor.report(min(taken))
                if not unfinished:
                    return
        finally:
            stop.set()
