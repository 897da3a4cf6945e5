"""How far each volunteer can be believed, from their answers to tasks whose answer is known."""

from dataclasses import dataclass

import numpy as np

from vilod.core.arrays import Bools, Floats
from vilod.core.vocabulary import Standing

ACCURACIES = np.array([0.1, 0.5, 0.75, 0.9, 0.97])
PRIOR = np.array([0.15, 0.3, 0.1, 0.35, 0.1])
"""What a stranger may be: a liar, a guesser, or one of three kinds of honest person."""
TRUSTED_FROM = 0.98
DISTRUSTED_BELOW = 0.03
"""The chance of being honest."""
MEMORY = 0.97
"""What each new result leaves of the earlier ones, so that trust can be lost again."""
NEWCOMER_WEIGHT = 0.7
NEWCOMERS_WEIGHT = 1.4
"""The most that one newcomer's vote weighs, and all of theirs in one task."""
STRANGER_WEIGHT = 0.2
"""The most that a vote weighs without a single right answer behind it."""
HIDDEN_FOR_NEWCOMERS = 0.5
HIDDEN_OVER_BUDGET = 0.1
HIDDEN_AFTER_LOSS = 0.2
HIDDEN_OTHERWISE = 0.02
"""The chance that a task is a hidden one. Being outvoted is a reason to look again."""
HIDDEN_BUDGET = 0.13
"""Hidden tasks for each real one. Past it, newcomers are measured more slowly."""
ENOUGH_TRUSTED = 5
"""With fewer at work, measuring newcomers is worth any price."""


@dataclass(frozen=True)
class Voters:
    """Parallel arrays, one row for each volunteer."""

    reliability: Floats
    """The chance that an answer is right."""
    trusted: Bools
    distrusted: Bools
    weights: Floats
    """In log odds, for votes in one task."""

    def standing(self, index: int) -> Standing:
        if self.trusted[index]:
            return "trusted"
        return "distrusted" if self.distrusted[index] else "newcomer"


def assess(credit: Floats, debit: Floats) -> Voters:
    """From each volunteer's right and wrong answers, as `remember` sums them."""
    belief = PRIOR * ACCURACIES ** credit[:, None] * (1 - ACCURACIES) ** debit[:, None]
    belief /= belief.sum(axis=1, keepdims=True)
    reliability, honest = belief @ ACCURACIES, belief[:, ACCURACIES > 0.5].sum(axis=1)
    trusted, distrusted = honest >= TRUSTED_FROM, honest < DISTRUSTED_BELOW
    # Turning a liar's vote around would hand them the verdict as soon as they notice.
    weights = np.where(distrusted, 0, np.maximum(log_odds(reliability), 0))
    new = np.minimum(weights, np.where(credit > 0, NEWCOMER_WEIGHT, STRANGER_WEIGHT))[~trusted]
    weights[~trusted] = new * NEWCOMERS_WEIGHT / max(new.sum(), NEWCOMERS_WEIGHT)
    return Voters(reliability, trusted, distrusted, weights)


def remember(credit: float, debit: float, right: bool, worth: float) -> tuple[float, float]:
    """Adds one result. `worth` is in coin tosses: how hard the right answer was to guess."""
    return credit * MEMORY + worth * right, debit * MEMORY + (not right)


def hidden_chance(trusted: bool, outvoted: bool, thrifty: bool) -> float:
    if not trusted:
        return HIDDEN_OVER_BUDGET if thrifty else HIDDEN_FOR_NEWCOMERS
    return HIDDEN_AFTER_LOSS if outvoted else HIDDEN_OTHERWISE


def log_odds(chance: Floats | float) -> Floats:
    return np.asarray(np.log(chance) - np.log1p(-chance))
