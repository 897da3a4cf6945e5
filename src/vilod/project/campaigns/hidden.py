"""Hidden tasks: making them from labels, and choosing one for a volunteer.

Real tasks whose verdict is sure serve as hidden ones too, so a campaign needs no labels.
"""

import numpy as np
from sqlalchemy import ColumnElement, Select, exists, select, update

from vilod.core.vocabulary import TaskKind
from vilod.crowd.decoys import right_box, wrong_box
from vilod.crowd.fusion import Marking
from vilod.project.campaigns import answers
from vilod.project.campaigns.desk import Desk
from vilod.project.campaigns.scope import SHOWABLE
from vilod.project.campaigns.task_records import Answer
from vilod.project.learning.examples import lesson_of
from vilod.store.schema import CampaignImageRow, HandoutRow, ImageRow, TaskRow, VolunteerRow

MOST_IMAGES = 200
MOST_BOXES = 40
"""A hidden task on a more crowded image would waste a volunteer's time."""


def known_tasks(desk: Desk) -> Select[TaskRow]:
    """Those whose answer still holds: a person's labels have not changed since they were read."""
    current = TaskRow.revision.is_(None) | (TaskRow.revision == ImageRow.revision)
    query = select(TaskRow).join(ImageRow)
    return query.where(desk.tasks, TaskRow.known.is_not(None), current, SHOWABLE)


def new_to(volunteer: VolunteerRow) -> ColumnElement[bool]:
    had = exists().where(HandoutRow.task_id == TaskRow.id, HandoutRow.volunteer_id == volunteer.id)
    return ~had


def pick(
    desk: Desk, volunteer: VolunteerRow, kind: TaskKind, rng: np.random.Generator
) -> TaskRow | None:
    """Each answer is as likely as any other, so that always giving the same one earns nothing."""
    query = known_tasks(desk).where(TaskRow.kind == kind, new_to(volunteer))
    if kind != "mark":
        every = select(TaskRow.known).where(desk.tasks, TaskRow.kind == kind).distinct()
        values = desk.session.scalars(every.where(TaskRow.known <= MOST_BOXES)).all()
        left = [
            value
            for value in sorted(value for value in values if value is not None)
            if desk.session.scalar(query.where(TaskRow.known == value).limit(1))
        ]
        if len(left) < 2:
            return None
        query = query.where(TaskRow.known == left[rng.integers(len(left))])
    query = query.where(TaskRow.known <= MOST_BOXES).order_by(TaskRow.place).limit(1)
    later = query.where(TaskRow.place >= rng.random() + (kind != "mark"))
    return desk.session.scalar(later) or desk.session.scalar(query)


def replenish(desk: Desk) -> None:
    """Makes hidden tasks from the done images that have none yet."""
    session, classes = desk.session, list(desk.classes.names)
    allowed = SHOWABLE
    if desk.campaign.limited and not desk.settings.borrow_labels:
        allowed &= exists().where(desk.images, CampaignImageRow.image_id == ImageRow.id)
    holding = select(ImageRow.id).where(ImageRow.id == TaskRow.image_id, allowed)
    stale = ~holding.where(ImageRow.revision == TaskRow.revision).exists()
    made = desk.tasks & TaskRow.revision.is_not(None) & TaskRow.known.is_not(None)
    session.execute(update(TaskRow).where(made, stale).values(known=None))

    used = select(TaskRow.image_id).where(made).distinct()
    wanted = select(ImageRow.id).where(allowed, ImageRow.state == "done", ImageRow.id.not_in(used))
    wanted = wanted.where(ImageRow.checklist_id.not_in(desk.classes.incomplete()))
    room = max(0, MOST_IMAGES - desk.count(used))
    image_ids = session.scalars(wanted.order_by(ImageRow.digest).limit(room)).all()
    if not image_ids:
        return
    lesson = lesson_of(desk.workspace, ImageRow.id.in_(image_ids))
    asked = select(TaskRow.image_id).where(desk.tasks, TaskRow.image_id.in_(image_ids))
    asked_before = set(session.scalars(asked.filter_by(revision=None)))
    for image in lesson.images:
        labels = lesson.labels[image.id]
        if not len(labels.ignored):
            truth = Marking(labels.boxes, np.array(classes)[labels.classes])
            _make(desk, image, truth, whole=image.id not in asked_before)


def _make(desk: Desk, image: ImageRow, truth: Marking, whole: bool) -> None:
    """Without `whole`, the image was counted or marked as a real task, which is not repeated."""
    rng, count = desk.rng("hidden", image.id, image.revision), len(truth.boxes)
    made = []
    if whole and count <= MOST_BOXES:
        made.append((desk.add_task(image.id, "count", rng), Answer(count=count)))
        if count:
            made.append((desk.add_task(image.id, "mark", rng), answers.of_marking(truth)))
    if count:
        size, classes = np.array([image.width, image.height], float), list(desk.classes.names)
        boxes = {True: right_box(truth, size, rng), False: wrong_box(truth, classes, size, rng)}
        for yes, box in boxes.items():
            if box:
                task = desk.add_task(image.id, "yes_no", rng, answers.as_mark(*box))
                made.append((task, Answer(yes=yes)))
    for task, answer in made:
        task.state, task.verdict = "settled", answer.model_dump(exclude_none=True)
        task.known, task.revision = answers.as_number(answer), image.revision
