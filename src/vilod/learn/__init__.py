"""Learners and their metrics. Arrays in, arrays out."""

from importlib import import_module

from vilod.core.errors import VilodError
from vilod.learn.base import Learner

LEARNERS = {"fast": "vilod.learn.fast.learner"}
"""Each module has a `LEARNER`. It is imported on first use, as it may need torch."""


def learner_named(name: str) -> Learner:
    if name not in LEARNERS:
        raise VilodError(f"There is no learner “{name}”. Choose from: {', '.join(LEARNERS)}.")
    learner: Learner = import_module(LEARNERS[name]).LEARNER
    return learner
