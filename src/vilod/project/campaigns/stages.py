"""An image's way through a campaign: from the model's claims, by the verdicts, to a label."""

from collections.abc import Collection

import numpy as np
from sqlalchemy import select, update

from vilod.core.boxes import iou
from vilod.core.detections import Detections
from vilod.crowd.votes import UNCLEAR, alike
from vilod.project.campaigns import answers
from vilod.project.campaigns.desk import Desk
from vilod.project.campaigns.task_records import MAX_COUNT, Answer, Mark
from vilod.store.schema import CampaignImageRow, TaskRow

SAME_QUESTION = 0.7
"""From this IoU on, a verdict on an earlier model's box stands for a new one."""


def check(desk: Desk, image: CampaignImageRow, found: Detections) -> None:
    """Puts the model's pre-labels to the crowd: their number, and the least sure of them.

    What the crowd has said about the image before is not asked again.
    """
    query = select(TaskRow).where(desk.tasks, TaskRow.state != "dropped")
    earlier = desk.session.scalars(query.filter_by(image_id=image.image_id, revision=None)).all()
    rng, classes = desk.rng("check", image.image_id, len(earlier)), list(desk.classes.names)
    counts = (t for t in earlier if t.kind == "count" and desk.today(t.class_ids) == classes)
    asked = [
        (next(counts, None) or desk.add_task(image.image_id, "count", rng), len(found)),
    ]
    if len(found):
        weakest = found.scores.argmin()
        box = answers.as_mark(found.boxes[weakest], classes[found.classes[weakest]])
        same = (t for t in earlier if t.box and _same(desk, Mark(**t.box), box))
        asked.append((next(same, None) or desk.add_task(image.image_id, "yes_no", rng, box), 1))
    for task in earlier:
        if task.state != "settled" and all(task is not kept for kept, _ in asked):
            task.state = "dropped"
    desk.session.flush()
    image.claims = {str(task.id): min(claim, MAX_COUNT) for task, claim in asked}
    image.stage, image.due = "checking", False
    _compare(desk, image)


def follow_verdict(desk: Desk, task: TaskRow) -> None:
    image = desk.session.get_one(CampaignImageRow, (task.campaign_id, task.image_id))
    if _number(task) == UNCLEAR:
        image.stage, image.due = "left", False
        drop_tasks(desk, [image.image_id])
    elif task.kind == "mark":
        image.stage = "corrected"
    elif image.stage == "checking":
        _compare(desk, image)


def drop_tasks(desk: Desk, image_ids: Collection[int]) -> None:
    """Takes back the unsettled tasks on these images."""
    unsettled = update(TaskRow).where(desk.tasks, TaskRow.state.in_(["open", "review"]))
    desk.session.execute(unsettled.where(TaskRow.image_id.in_(image_ids)).values(state="dropped"))


def _compare(desk: Desk, image: CampaignImageRow) -> None:
    """Informative as soon as one verdict contradicts the model; retired once all bear it out."""
    claims = [(desk.session.get_one(TaskRow, int(k)), claim) for k, claim in image.claims.items()]
    borne_out = [bool(alike(_number(task), claim)) for task, claim in claims if task.verdict]
    if not all(borne_out):
        image.stage, desk.needs_worker = "informative", True
        desk.this_round().informative += 1
    elif len(borne_out) == len(claims):
        image.stage = "retired"
        desk.this_round().retired += 1


def _number(task: TaskRow) -> int:
    return answers.as_number(Answer.model_validate(task.verdict))


def _same(desk: Desk, a: Mark, b: Mark) -> bool:
    pair = answers.as_marking(desk, Answer(boxes=[a, b]))
    overlap = iou(pair.boxes[:1], pair.boxes[1:])
    return np.unique(pair.classes).size == 1 and bool((overlap >= SAME_QUESTION).any())
