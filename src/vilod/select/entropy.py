"""Equation 8 of the two-step paper: the entropy of the class distribution, in nats."""

import numpy as np

from vilod.core.arrays import Floats
from vilod.select.two_steps import in_two_steps


def uncertainty(distributions: Floats) -> Floats:
    return -(distributions * np.log(distributions.clip(1e-12))).sum(axis=1)


STRATEGY = in_two_steps(
    uncertainty,
    lambda value: f"When chosen, one box had an entropy of {value:.2f}",
    "Images with a box that is spread over many classes",
)
