"""Choosing informative images to be marked, and making labels of a batch of corrected ones."""

from sqlalchemy import exists, select

from vilod.project.campaigns import answers
from vilod.project.campaigns.desk import Desk
from vilod.project.campaigns.scope import FREE
from vilod.project.campaigns.task_records import Answer
from vilod.project.history import Labelling, write_labels
from vilod.project.records import Box
from vilod.store.schema import CampaignImageRow, ImageRow, TaskRow

AUTHOR = "(the crowd)"


def marks_left(desk: Desk) -> int | None:
    """How many more images may be marked. None if there is no limit."""
    if desk.settings.max_marked is None:
        return None
    marked = select(TaskRow.id).where(desk.tasks, TaskRow.state != "dropped")
    return max(
        0, desk.settings.max_marked - desk.count(marked.filter_by(kind="mark", revision=None))
    )


def ask_for_marks(desk: Desk, has_model: bool) -> None:
    """Marking is the dearest task, so only as many images get it as the batch lacks."""
    open_task = exists().where(
        desk.tasks, TaskRow.image_id == CampaignImageRow.image_id, TaskRow.state == "open"
    )
    coming = desk.count(desk.at("corrected")) + desk.count(desk.at("marking").where(open_task))
    room, left = max(0, desk.settings.batch - coming), marks_left(desk)
    # Without a model, there is nothing to check, and every image is informative.
    query = desk.at("informative") if has_model else desk.at("waiting").join(ImageRow).where(FREE)
    query = query.order_by(CampaignImageRow.place).limit(room if left is None else min(room, left))
    for image in desk.session.scalars(query).all():
        desk.add_task(image.image_id, "mark", desk.rng("mark", image.image_id))
        image.stage = "marking"
        desk.this_round().informative += not has_model


def learn_batch(desk: Desk) -> int:
    """Makes done images of a random batch of the corrected ones. Returns how many."""
    session, workspace = desk.session, desk.workspace
    query = select(CampaignImageRow, ImageRow, TaskRow).select_from(CampaignImageRow)
    query = query.where(desk.images, CampaignImageRow.stage == "corrected")
    query = query.join(ImageRow).join(TaskRow, TaskRow.image_id == ImageRow.id)
    query = query.where(desk.tasks, TaskRow.kind == "mark", TaskRow.revision.is_(None))
    query = query.where(TaskRow.state == "settled", FREE)
    batch = session.execute(query.order_by(CampaignImageRow.place).limit(desk.settings.batch))
    this_round, changes = workspace.row(session).round, []
    for member, image, task in batch.all():
        fused = answers.of_marking(answers.as_marking(desk, Answer.model_validate(task.verdict)))
        boxes = [
            Box(**mark.model_dump(), origin="crowd").model_dump()
            | {"author_id": workspace.author_id}
            for mark in fused.boxes or ()
        ]
        checklist = desk.classes.checklist(desk.today(task.class_ids))
        changes.append((image, Labelling("done", checklist, this_round, boxes)))
        member.stage = "learned"
    write_labels(workspace, session, changes, "crowd")
    desk.this_round().learned += len(changes)
    return len(changes)
