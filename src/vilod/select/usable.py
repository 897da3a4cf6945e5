"""Which images are too blurred or too small to be worth a person's time."""

import math

import numpy as np

from vilod.core.arrays import Bools, Floats, Pixels

BLURRED = 0.3
"""As a share of the pool's median sharpness."""
TINY = 0.33
"""As a share of the pool's median side. An image is tiny only below `LARGE_ENOUGH` pixels too."""
LARGE_ENOUGH = 160


def sharpness(grey: Pixels) -> float:
    """Fine detail as a share of coarse detail, which hardly depends on contrast or content."""

    def curvature(step: int) -> float:
        bends = (np.diff(axis[::step], 2, axis=0) for axis in (values, values.T))
        return sum(float(np.square(bend).sum()) / max(bend.size, 1) for bend in bends)

    values = grey.astype(np.float32)
    # Rounding to eight bits alone bends by about 1, which must not pass for detail.
    return math.sqrt(max(curvature(1) - 1, 0) / (curvature(4) + 1))


def usable(sharp: Floats, sides: Floats) -> Bools:
    """Judged against the pool, as what is soft for a camera is sharp for a microscope."""
    known = sharp[~np.isnan(sharp)]
    blurred = sharp < BLURRED * (np.median(known) if len(known) else 0)
    return ~blurred & (sides >= min(LARGE_ENOUGH, TINY * float(np.median(sides))))
