"""Equation 7 of the two-step paper: the gap between the two likeliest classes."""

import numpy as np

from vilod.core.arrays import Floats
from vilod.select.two_steps import in_two_steps


def uncertainty(distributions: Floats) -> Floats:
    ranked = np.sort(distributions, axis=1)
    return 1 - (ranked[:, -1] - ranked[:, -2])


STRATEGY = in_two_steps(
    uncertainty,
    lambda value: f"When chosen, two guesses at one box were {1 - value:.0%} apart",
    "Images with a box that is torn between two classes",
)
