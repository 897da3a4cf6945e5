"""Holding labelled cut-outs out, and judging decisions by F1."""

import numpy as np

from vilod.core.arrays import Bools, Floats, Ints


def deal(classes: Ints, groups: Ints, folds: int, seed: int) -> Ints:
    """A fold for each example. Groups stay whole, and each class is spread over the folds."""
    _, group_of = np.unique(groups, return_inverse=True)
    rarest = np.argsort(np.bincount(classes)[classes], kind="stable")
    _, first = np.unique(group_of[rarest], return_index=True)
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), classes[rarest][first]))
    return order.argsort()[group_of] % folds


def macro_f1(truth: Ints, given: Ints) -> float:
    """The mean F1 of the classes that occur in `truth`."""
    present = np.unique(truth)[:, None]
    true, said = truth == present, given == present
    return float(np.mean(2 * (true & said).sum(axis=1) / (true.sum(axis=1) + said.sum(axis=1))))


def best_threshold(scores: Floats, right: Bools, missed: int = 0) -> float:
    """The threshold of best F1, halfway between two scores; -inf where it is best to keep all.

    `missed` counts the members of the class that no threshold brings back.
    """
    if not right.any():
        return -np.inf
    order = np.argsort(-scores, kind="stable")
    ranked = np.append(scores[order], -np.inf)
    f1 = np.cumsum(right[order]) / (np.arange(1, len(order) + 1) + right.sum() + missed)
    f1[ranked[:-1] == ranked[1:]] = 0  # No threshold parts equal scores.
    last = len(f1) - 1 - f1[::-1].argmax()
    return float(ranked[last : last + 2].mean())
