"""Equation 6 of the two-step paper: one less the likeliest class's probability."""

from vilod.core.arrays import Floats
from vilod.select.two_steps import in_two_steps


def uncertainty(distributions: Floats) -> Floats:
    return 1 - distributions.max(axis=1)


STRATEGY = in_two_steps(
    uncertainty,
    lambda value: f"When chosen, the best guess at one box was {1 - value:.0%} sure",
    "Images with a box that has no likely class",
)
