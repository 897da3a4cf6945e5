"""Coverage, uncertainty and class balance at once, as the best labeler in Holm's thesis works."""

import numpy as np

from vilod.core.arrays import Floats
from vilod.select import coverage
from vilod.select.base import Choice, Pick, Pool, Strategy, spread
from vilod.select.prospects import Prospects, prospects

EVEN_AT = 15
"""The number of labelled images at which coverage and the lessons count the same."""
LEAST_COVERAGE = 0.2
WHILE_UNSEEN = 0.5
"""Coverage's least share while some class has no box."""
CROWDING = 0.75
"""Boxes in one image are alike, so n of them count as this power of n."""


def coverage_share(counts: Floats) -> float:
    boxes = np.nansum(counts, axis=0)
    if not boxes.any():
        return 1.0
    holding = int((counts > 0).any(axis=1).sum())
    return max(EVEN_AT / (EVEN_AT + holding), LEAST_COVERAGE if boxes.all() else WHILE_UNSEEN)


def worth(lessons: Floats, known: Floats) -> Floats:
    """By image and class: the growth of the log of what is known. A rare class grows faster."""
    return np.log1p(_discounted(lessons) / (known + 1))


def choose(whole: Pool, count: int, rng: np.random.Generator) -> Choice:
    rows = rng.permutation(whole.embedded)
    if not len(rows):
        return Choice([], np.full(len(whole), np.nan))
    pool = whole[rows]
    space = coverage.Space(pool.embeddings, pool.labelled.embeddings, rng)
    ahead = prospects(pool, space)
    covering = coverage.Coverage(space, ahead.promise * pool.usable)
    share = coverage_share(pool.labelled.counts)
    known = np.nansum(_discounted(pool.labelled.counts), axis=0)
    fit = ahead.promise * space.company() * np.where(pool.usable, 1, 1e-3)

    picks: list[Pick] = []
    free, utility = np.ones(len(pool), bool), np.zeros(len(pool))
    for _ in range(min(count, len(pool))):
        by_class = worth(ahead.lessons, known)
        wanted = fit * (covering.novelty() + 1e-3) * free
        covers = share * _scaled(wanted * covering.gains * (1 - covering.closeness))
        teaches = (1 - share) * _scaled(wanted * by_class.sum(axis=1))
        if not picks:
            utility = covers + teaches
        best = int(np.where(free, covers + teaches + 1e-6 * wanted, -1).argmax())
        reason = coverage.reason(covering.take(best))
        if teaches[best] > covers[best]:
            reason = _lesson(pool, ahead, best, int(by_class[best].argmax()))
        picks.append(Pick(int(rows[best]), reason))
        known += _discounted(ahead.objects[best])
        free[best] = False
    return Choice(picks, spread(len(whole), rows, utility))


def _discounted(boxes: Floats) -> Floats:
    return np.minimum(boxes, boxes**CROWDING)


def _scaled(values: Floats) -> Floats:
    return values / max(values.max(), 1e-12)


def _lesson(pool: Pool, ahead: Prospects, index: int, kind: int) -> str:
    boxes, name = np.nansum(pool.labelled.counts, axis=0), pool.classes[kind]
    if boxes[kind] < 0.6 * boxes.mean():
        return f"May hold “{name}”, which had few labels"
    if unsure := int(ahead.unsure[index]):
        return f"When chosen, the model was unsure of {unsure} box{'es' * (unsure > 1)} here"
    return f"May hold “{name}” in a new setting"


STRATEGY = Strategy(choose, "Weighs coverage, uncertainty and rare classes.")
