"""Bounded rounds: the new images and a fixed number of earlier ones, whatever the learner."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sqlalchemy import select

from vilod.core.arrays import Bools, Ints
from vilod.learn.base import Example, Trained
from vilod.learn.bounded import resting
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, ModelRow


def roll_call(images: Sequence[ImageRow]) -> bytes:
    """What a version keeps of its training set, so that the next one can tell what is new."""
    return _names(images).tobytes()


def bound(
    workspace: Workspace,
    start: ModelRow,
    images: Sequence[ImageRow],
    examples: Sequence[Example],
    seed: int,
) -> list[Example]:
    """The images' examples, with those marked that rest in a round that goes on from `start`."""
    with workspace.db.read() as session:
        stored = session.scalar(select(ModelRow.roll_call).filter_by(id=start.id))
    then, now = np.frombuffer(stored or b"", "<i8").reshape(-1, 2), _names(images)
    if not np.isin(then[:, 0], now[:, 0]).all():
        return list(examples)  # An image has left, so the learner must begin again.
    known = set(map(tuple, then.tolist()))
    new = np.array([tuple(name) not in known for name in now.tolist()])
    settings = workspace.settings()
    ratio = settings.bounded_earlier, settings.bounded_new
    rests = resting([e.labels.classes for e in examples], new, ratio, [seed, start.version])
    return [replace(e, resting=rest) for e, rest in zip(examples, rests.tolist(), strict=True)]


def among(roll: bytes, images: Sequence[ImageRow]) -> Bools:
    """Which of the images, or their copies, were in the training set with this roll call."""
    return np.isin(_names(images)[:, 0], np.frombuffer(roll, "<i8")[::2])


def count_rested(examples: Sequence[Example], trained: Trained) -> int:
    """A learner that could not go on has used them all, and one may have tested on some."""
    tested = trained.held_out or [None] * len(examples)
    pairs = zip(examples, tested, strict=False)
    return sum(e.resting and found is None for e, found in pairs) if trained.warm_started else 0


def _names(images: Sequence[ImageRow]) -> Ints:
    """For each image, a number for its content, and the revision of its labels."""
    return np.array([(int(i.digest[:15], 16), i.revision) for i in images], "<i8").reshape(-1, 2)
