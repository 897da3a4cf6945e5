"""A confidence interval for a share of boxes, from a random sample of whole images."""

import scipy

from vilod.core.arrays import Floats

CONFIDENCE = 0.95
PRIOR_MISTAKES = 0.5
"""Until a sample shows otherwise, an image's boxes are taken to be right or wrong together."""


def share_interval(right: Floats, boxes: Floats) -> tuple[float, float, float]:
    """The share and its bounds, given each sampled image's counts. Some image has a box.

    Mistakes come in bunches, so an image's boxes are worth fewer independent ones. That number
    comes from the variance between images, and goes into a Jeffreys interval. It is not
    narrowed for a sample that is most of the images, as it then covers too seldom.
    """
    total = boxes.sum()
    share = float(right.sum() / total)
    between = ((right - share * boxes) ** 2).sum() + PRIOR_MISTAKES * (boxes**2).sum() / total
    independent = total * share * (1 - share) + PRIOR_MISTAKES
    worth = total / max(between / independent, 1)
    tail = (1 - CONFIDENCE) / 2
    low, high = scipy.special.betaincinv(
        worth * share + 0.5, worth * (1 - share) + 0.5, [tail, 1 - tail]
    )
    return share, min(float(low), share), max(float(high), share)
