"""Dealing labelled images into folds, so that each is judged by a model that never saw it."""

import hashlib
from collections.abc import Sequence

import numpy as np

from vilod.core.arrays import Array, Ints
from vilod.learn.base import Example

FOLDS = 3
NO_FOLD = -1
"""Every model learns from this image, as there are too few to hold any out."""


def deal(examples: Sequence[Example], earlier: dict[int, int], seed: int) -> Ints:
    """Each example's fold. A group stays together, and where `earlier` put its images."""
    groups = np.array([example.group for example in examples])
    count = len(examples[0].labels.checked)
    holds = np.zeros((groups.max() + 1, count + 1))  # The last column counts groups.
    holds[groups, -1] = 1
    for example in examples:
        holds[example.group, example.labels.classes] = 1
    if holds[:, :-1].any(axis=1).sum() < FOLDS:
        return np.full(len(examples), NO_FOLD)

    fold_of = np.full(len(holds), NO_FOLD)
    for example, name in zip(examples, image_names(examples).tolist(), strict=True):
        fold_of[example.group] = earlier.get(name, fold_of[example.group])
    held = np.array([holds[fold_of == fold].sum(axis=0) for fold in range(FOLDS)])
    # Groups with a rare class go first, each to the fold that has least of what it holds.
    rarity = holds / np.maximum(holds.sum(axis=0), 1)
    waiting = np.random.default_rng(seed).permutation(np.flatnonzero(fold_of == NO_FOLD))
    for group in waiting[np.argsort(-rarity[waiting].max(axis=1), kind="stable")]:
        fold_of[group] = (held @ rarity[group]).argmin()
        held[fold_of[group]] += holds[group]
    return fold_of[groups]


def image_names(examples: Sequence[Example]) -> Array:
    return numbered([example.key.encode() for example in examples])


def label_names(examples: Sequence[Example]) -> Array:
    """A number for each example that changes when its labels do."""
    parts = ([e.key.encode(), *(a.tobytes() for a in vars(e.labels).values())] for e in examples)
    return numbered([b"".join(part) for part in parts])


def numbered(texts: Sequence[bytes]) -> Array:
    return np.frombuffer(b"".join(hashlib.sha256(text).digest()[:8] for text in texts), np.int64)
