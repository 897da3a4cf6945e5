"""Simulated volunteers. They see what a volunteer is sent, and know the data set's labels."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from vilod.core.arrays import Floats, Ints
from vilod.core.boxes import clip, iou, sizes
from vilod.crowd.fusion import Marking
from vilod.project.campaigns.answers import of_marking
from vilod.project.campaigns.pictures import picture_of
from vilod.project.campaigns.task_records import Answer, Question
from vilod.project.project import Project
from vilod.project.records import Box

Character = Literal["honest", "guesser", "liar"]
SHARES: dict[Character, float] = {"guesser": 0.15, "liar": 0.15}
ACCURACY = 0.9
"""Of an honest volunteer: for each answer, and in marking for each object."""
EDGE_NOISE = 0.04
FINGER_PIXELS = 0.7
HABIT = 0.015
"""Standard deviations. Each edge is off by a share of its side, and by a finger's error. Each
volunteer also draws loosely or tightly by habit."""


class Truth:
    """The labels of a project's images, found by the picture that a task comes with."""

    def __init__(self, project: Project, labels: Iterable[tuple[int, list[Box]]]) -> None:
        self.by_id = {image_id: marking_of(boxes) for image_id, boxes in labels}
        self._ids = {}
        for image_id in sorted(self.by_id, reverse=True):
            picture = picture_of(project.image(image_id).file, project.workspace.cache)
            self._ids[hashlib.sha256(picture).digest()] = image_id

    def recognise(self, picture: bytes) -> int:
        return self._ids[hashlib.sha256(picture).digest()]


def marking_of(boxes: Iterable[Box]) -> Marking:
    rows = np.array([(b.x1, b.y1, b.x2, b.y2, b.class_id) for b in boxes if not b.ignore])
    return Marking(rows.reshape(-1, 5)[:, :4], rows.reshape(-1, 5)[:, 4].astype(np.int64))


def right_answer(question: Question, truth: Marking) -> Answer:
    """A box is right from IoU 0.5 with a label of its class."""
    if box := question.box:
        overlaps = iou(np.array([[box.x1, box.y1, box.x2, box.y2]]), truth.boxes)[0]
        return Answer(yes=bool((overlaps[truth.classes == box.class_id] >= 0.5).any()))
    return Answer(count=len(truth.boxes)) if question.kind == "count" else of_marking(truth)


@dataclass
class Volunteer:
    character: Character
    rng: np.random.Generator
    looseness: float

    def answer(self, question: Question, truth: Marking) -> Answer:
        if question.kind == "mark":
            return of_marking(self._mark(question, truth))
        right, rng = right_answer(question, truth), self.rng
        count = len(truth.boxes)
        if self.character == "guesser":
            guess = int(rng.integers(2 * count + 4))
            return Answer(yes=bool(rng.integers(2))) if question.box else Answer(count=guess)
        if self.character == "honest" and rng.random() < ACCURACY:
            return right
        if question.box:
            return Answer(yes=not right.yes)
        # Liars all tell the same lie. An honest miscount, too, is beyond what counts as agreeing.
        miss = 1 + count // 8
        too_many = self.character == "liar" or miss > count or rng.random() < 0.5
        return Answer(count=count + miss if too_many else count - miss)

    def _mark(self, question: Question, truth: Marking) -> Marking:
        rng, size = self.rng, np.array([question.width, question.height], float)
        asked = np.array([known.id for known in question.classes])
        boxes, classes = truth.boxes, truth.classes.copy()
        if self.character == "guesser":
            boxes = self._anywhere(int(rng.integers(1, 4)), size)
            classes = rng.choice(asked, len(boxes))
        elif self.character == "liar":
            boxes, classes = boxes + np.tile(sizes(boxes), 2) * 0.35, _other(classes, asked, 1)
        else:
            # A third of the mistakes each: a wrong class, a miss, and a box in the wrong place.
            slip = np.where(rng.random(len(boxes)) < ACCURACY, -1, rng.integers(3, size=len(boxes)))
            step = int(rng.integers(len(asked) - 1 or 1)) + 1
            classes[slip == 0] = _other(classes[slip == 0], asked, step)
            boxes = np.where((slip == 2)[:, None], self._anywhere(len(boxes), size), boxes)
            boxes, classes = boxes[slip != 1], classes[slip != 1]
        sides = np.tile(sizes(boxes), 2)
        noise = rng.normal(0, np.hypot(EDGE_NOISE * sides, FINGER_PIXELS))
        boxes = clip(boxes + noise + self.looseness * sides * [-1, -1, 1, 1], *size)
        drawn = sizes(boxes).min(axis=1) >= 1
        return Marking(boxes[drawn], classes[drawn])

    def _anywhere(self, count: int, size: Floats) -> Floats:
        extent = self.rng.uniform(0.05, 0.4, (count, 2)) * size
        corner = self.rng.random((count, 2)) * (size - extent)
        return np.hstack([corner, corner + extent])


def population(count: int, seed: int) -> list[Volunteer]:
    """70% honest, 15% who guess and 15% who lie, in a random order."""
    rng = np.random.default_rng(seed)
    characters = [name for name, share in SHARES.items() for _ in range(round(share * count))]
    characters += ["honest"] * (count - len(characters))
    return [
        Volunteer(characters[index], own, rng.normal(0, HABIT))
        for index, own in zip(rng.permutation(count), rng.spawn(count), strict=True)
    ]


def _other(classes: Ints, asked: Ints, step: int) -> Ints:
    return asked[(np.searchsorted(asked, classes) + step) % len(asked)]
