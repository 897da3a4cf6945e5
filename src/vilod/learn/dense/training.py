"""Training one member for each fold, side by side."""

import threading
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, wait
from dataclasses import dataclass, replace
from itertools import islice
from math import ceil

import numpy as np
import torch

from vilod.core import boxes as geometry
from vilod.core.arrays import Bools, Floats, Ints
from vilod.core.detections import Labels
from vilod.core.parallel import each
from vilod.core.progress import Progress
from vilod.learn.base import DEFAULT_RECIPE, Example, Recipe, Watch
from vilod.learn.classing import linear
from vilod.learn.dense.lessons import Truth, Tutor
from vilod.learn.dense.monitor import Monitor
from vilod.learn.dense.networks import OBJECT_CELLS, Member
from vilod.learn.dense.source import Dense
from vilod.learn.dense.views import Bank, Basis, View
from vilod.learn.fast.candidates import Candidates
from vilod.learn.fast.folds import FOLDS, NO_FOLD
from vilod.learn.threads import single_threaded_pool, spread_over_cores
from vilod.models.features import looks_of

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
MIRRORED_FROM = 0.2
"""With a smaller share of new labels, computing mirrored maps takes longer than it is worth."""
MAX_PIXELS = 160e6
"""The most pixels of views that are held for training: about 550 MB."""
FINEST_CELL = 8.0
BASIS_IMAGES = 32
CLASS_FREEDOM = 20.0


@dataclass(frozen=True)
class Warm:
    dense: Dense
    classes: Ints
    """For each of its classes, the index that the class has now."""
    fresh: Bools
    """The examples whose labels it has not seen."""


@dataclass(frozen=True)
class _Studied:
    view: View
    labels: Labels
    """In the view's pixels."""
    looks: Floats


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
    room, evenly = max(8, int(MAX_PIXELS / side**2)), bool(recipe.epochs or recipe.further)
    unlabeled = {example.key: example.image for example in pseudo}
    own_room = max(room - len(unlabeled), room // 2)
    wanted = _views_that_fit(examples, fresh, own_room, rng, both=evenly)
    unlabeled = dict(islice(unlabeled.items(), room - len(wanted)))
    views = [(examples[index], mirrored) for index, mirrored in wanted]
    maps = list(
        each(lambda v: v[0].image.maps(side, v[1]), views, "Indexing labelled images", progress)
    )
    basis = warm.dense.basis if warm else Basis.fit(maps[:BASIS_IMAGES], rng)

    def study(index: int) -> _Studied:
        (example, mirrored), patches = views[index], maps[index].patches.unpack()
        labels = _placed(example, maps[index].size, mirrored)
        looks = looks_of(patches, labels.boxes / np.tile(maps[index].size, 2))
        return _Studied(basis.view(maps[index]), labels, looks)

    studied = spread_over_cores(study, range(len(views)), "Reading features", progress)
    maps.clear()
    more = spread_over_cores(lambda image: basis.view(image.maps(side)), [*unlabeled.values()])
    bank, labels = Bank([one.view for one in studied] + more), [one.labels for one in studied]
    looks, sizes = [one.looks for one in studied], [view.size for view in more]
    del studied, more
    owners = np.array([index for index, _ in wanted])
    count, cells = len(labels[0].checked), _cells(labels)

    def learnable(fold: int) -> Bools:
        others: Bools = folds[owners] != fold
        has_boxes = any(len(labels[i].boxes) for i in np.flatnonzero(others))
        return others if has_boxes else np.ones_like(others)

    def classifier(chosen: Bools) -> Floats:
        rows = np.flatnonzero(chosen)
        classes = np.concatenate([labels[row].classes for row in rows])
        return linear.fit_classifier(
            np.vstack([looks[r] for r in rows]), classes, count, CLASS_FREEDOM
        )

    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        members = [Member(count) for _ in range(FOLDS)]
    area = (side / USUAL_SIDE) ** 2
    images = len(examples) * max(1, area)
    steps, rate = int(np.clip(STEPS_AT_100 * np.sqrt(images / 100), *STEPS)), RATE
    if warm:
        for member, earlier in zip(members, warm.dense.members, strict=True):
            _inherit(member, earlier, warm.classes)
        steps, rate = _warm_schedule(steps, fresh, labels, members)
    if recipe.further:
        steps, rate = FURTHER_STEPS, FURTHER_RATE
    if recipe.epochs:
        steps = ceil(recipe.epochs * images / IMAGES_PER_STEP)
    attention = np.where(fresh[owners], FRESH_ATTENTION, 1)
    if evenly:
        attention = 1 / np.bincount(owners)[owners]

    def tutor(fold: int) -> Tutor:
        given = {example.key: example for example in pseudo if example.part == fold}
        # A view that was labelled for other members only is never drawn.
        drawn = np.array([key in given for key in unlabeled], bool)
        theirs = [
            _placed(given[key], size, False) if key in given else labels[0]
            for key, size in zip(unlabeled, sizes, strict=True)
        ]
        # To draw them λ times as often as a person's labels weighs their loss by λ.
        own = attention * learnable(fold)
        share = drawn * recipe.pseudo_weight * own.sum() / max(drawn.sum(), 1)
        weights = torch.tensor(np.append(own, share))
        return Tutor(bank, Truth(labels + theirs), weights, cells, int(rng.integers(2**62)))

    tutors = [tutor(fold) for fold in range(FOLDS)]
    monitor = None
    if watch:
        # The linear classifier comes later. Until then, one of zeros has no opinion.
        so_far = Dense(
            side, basis, cells, members, np.zeros((looks[0].shape[1] + 1, count), np.float32)
        )
        monitor = Monitor(so_far, tutors, examples, folds, steps, area, watch)
    _fit(members, tutors, steps, rate, progress, monitor)
    bank.release()

    choices = [np.ones(len(owners), bool), *(learnable(fold) for fold in range(FOLDS))]
    kinds, *blind_kinds = spread_over_cores(classifier, choices)
    dense = Dense(side, basis, cells, members, kinds)
    if NO_FOLD in folds:
        return dense, [], steps
    blind = [replace(dense, members=[members[f]], kinds=blind_kinds[f]) for f in range(FOLDS)]
    held_out = spread_over_cores(
        lambda index: blind[folds[index]].candidates(examples[index].image),
        range(len(examples)),
        "Testing on held-out images",
        progress,
    )
    return dense, held_out, steps


def _views_that_fit(
    examples: Sequence[Example], fresh: Bools, room: int, rng: np.random.Generator, both: bool
) -> list[tuple[int, bool]]:
    """Examples by index, plain and then mirrored, as far as memory allows; new labels first."""
    order = rng.permutation(len(examples))
    empty = np.array([len(examples[index].labels.boxes) == 0 for index in order])
    # Images with nothing in them may fill a quarter of the room before the others have theirs.
    surplus = empty & (np.cumsum(empty) > room / 4)
    order = order[np.lexsort((~fresh[order], surplus))].tolist()
    if both:
        return [(index, mirrored) for mirrored in (False, True) for index in order][:room]
    if fresh.mean() < MIRRORED_FROM:
        return [(index, False) for index in order[:room]]
    # A warm start is short, so one view of each image that it knows is all that it can use.
    first = [(index, not fresh[index] and bool(rng.integers(2))) for index in order]
    return [*first, *((index, True) for index in order if fresh[index])][:room]


def _placed(example: Example, size: tuple[int, int], mirrored: bool) -> Labels:
    def move(boxes: Floats) -> Floats:
        boxes = boxes * np.tile(np.divide(size, example.image.size), 2).astype(np.float32)
        return geometry.mirror(boxes, size[0]) if mirrored else boxes

    labels = example.labels
    # A rejected box may well reach into an object that nobody has judged. Its middle does not.
    middles = geometry.from_centres(
        geometry.centres(labels.rejected), geometry.sizes(labels.rejected) / 2
    )
    return replace(
        labels, boxes=move(labels.boxes), ignored=move(labels.ignored), rejected=move(middles)
    )


def _cells(labels: Sequence[Labels]) -> Floats:
    """Scales an octave apart that cover the labelled sizes, with room for unseen ones."""
    sizes = np.sqrt(np.concatenate([geometry.areas(image.boxes) for image in labels]))
    classes = np.concatenate([image.classes for image in labels])
    typical = [np.median(sizes[classes == index]) for index in np.unique(classes)]
    small = min(np.quantile(sizes, 0.03) * 1.2, *typical) / (1 + 20 / len(sizes)) ** 0.5
    finest = max(FINEST_CELL, small / OBJECT_CELLS)
    octaves = np.log2(max(np.quantile(sizes, 0.98), *typical) / OBJECT_CELLS / finest)
    cells: Floats = finest * 2.0 ** np.arange(max(2, np.ceil(octaves + 0.5)))
    return cells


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
