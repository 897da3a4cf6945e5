"""Answers: checking them, comparing them, and turning them into arrays and back."""

import numpy as np

from vilod.core.arrays import Floats
from vilod.core.boxes import areas, clip
from vilod.core.errors import VilodError
from vilod.core.vocabulary import TaskKind
from vilod.crowd.fusion import Marking, agrees
from vilod.crowd.votes import UNCLEAR, alike
from vilod.project.campaigns.desk import Desk
from vilod.project.campaigns.task_records import MAX_MARKS, Answer, Mark
from vilod.store.schema import ImageRow, TaskRow

FIELDS: dict[TaskKind, str] = {"yes_no": "yes", "count": "count", "mark": "boxes"}


def checked(desk: Desk, task: TaskRow, answer: Answer) -> Answer:
    """The answer as it is kept: boxes in order, and inside the image."""
    if not answer.unclear and getattr(answer, FIELDS[task.kind]) is None:
        raise VilodError(f"This task takes `{FIELDS[task.kind]}` or `unclear`.")
    if answer.boxes is None:
        return answer
    given = as_marking(desk, answer)
    if len(given.boxes) < len(answer.boxes) or {*given.classes} - {*desk.today(task.class_ids)}:
        raise VilodError("A box has a class that this task does not ask for.")
    image = desk.session.get_one(ImageRow, task.image_id)
    ordered = np.sort(given.boxes.reshape(-1, 2, 2), axis=1).reshape(-1, 4)
    boxes = clip(ordered, image.width, image.height).round(2)
    if not areas(boxes).all():
        raise VilodError("A box has no area inside the image.")
    return of_marking(Marking(boxes, given.classes))


def as_number(answer: Answer) -> int:
    """Of a marking, the number of its boxes."""
    if answer.boxes is not None:
        return len(answer.boxes)
    return UNCLEAR if answer.unclear else int(answer.yes or answer.count or 0)


def of_number(kind: TaskKind, value: int) -> Answer:
    if value == UNCLEAR:
        return Answer(unclear=True)
    return Answer(yes=bool(value)) if kind == "yes_no" else Answer(count=value)


def as_marking(desk: Desk, answer: Answer) -> Marking:
    aliases = desk.classes.aliases
    marks = [mark for mark in answer.boxes or () if mark.class_id in aliases]
    boxes = np.array([(m.x1, m.y1, m.x2, m.y2) for m in marks], float).reshape(-1, 4)
    return Marking(boxes, np.array([aliases[m.class_id] for m in marks], np.int64))


def of_marking(marking: Marking) -> Answer:
    marks = [as_mark(*pair) for pair in zip(marking.boxes, marking.classes, strict=True)]
    # Several people's boxes can fuse into more than one of them may send.
    return Answer(boxes=marks[:MAX_MARKS])


def as_mark(box: Floats, class_id: int) -> Mark:
    # Rounded alike, or the digits would tell a model's box from a made-up one.
    x1, y1, x2, y2 = box.astype(float).round(2).tolist()
    return Mark(class_id=int(class_id), x1=x1, y1=y1, x2=x2, y2=y2)


def agree(desk: Desk, answer: Answer, verdict: Answer) -> bool:
    if answer.boxes is not None and verdict.boxes is not None:
        return agrees(as_marking(desk, answer), as_marking(desk, verdict))
    return bool(alike(as_number(answer), as_number(verdict)))
