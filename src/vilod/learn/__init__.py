"""Learners and their metrics. Arrays in, arrays out."""

from vilod.core.errors import VilodError
from vilod.learn.base import Learner
from vilod.learn.full.kinds import KINDS

FAST = "fast"
LEARNERS = (FAST, *KINDS)


def require_learner(name: str) -> None:
    if name not in LEARNERS:
        raise VilodError(f"There is no learner “{name}”. Choose from: {', '.join(LEARNERS)}.")
    if name in KINDS:
        KINDS[name].require()


def learner_named(name: str) -> Learner:
    """It is imported on first use, as it may need torch."""
    require_learner(name)
    if name == FAST:
        from vilod.learn.fast.learner import LEARNER

        return LEARNER
    from vilod.learn.full.learner import FullLearner

    return FullLearner(name)
