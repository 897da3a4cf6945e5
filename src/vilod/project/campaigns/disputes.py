"""The reviewer's queue."""

import time

from sqlalchemy import ColumnElement, func, select

from vilod.core.errors import ConflictError, NotFoundError
from vilod.crowd.fusion import PEOPLE
from vilod.project.campaigns import answers, hidden, judging
from vilod.project.campaigns.campaign_records import Dispute, Disputes, Vote
from vilod.project.campaigns.desk import Desk
from vilod.project.campaigns.task_records import Answer
from vilod.store.schema import HandoutRow, ImageRow, TaskRow

STALLED_SECONDS = 24 * 3600
ENOUGH_KNOWN = 30
CALIBRATIONS = 3
"""How many tasks at a time a reviewer is asked to settle only so that volunteers are measured."""


def queue_length(desk: Desk) -> int:
    return desk.count(select(TaskRow.id).where(_queued(desk, calibrations(desk))))


def read_disputes(desk: Desk, limit: int, everything: bool) -> Disputes:
    calibrating = calibrations(desk)
    queued = _queued(desk, calibrating)
    wanted = desk.tasks & TaskRow.state.in_(["open", "review"]) if everything else queued
    query = select(TaskRow).where(wanted)
    ordered = query.order_by(~queued, TaskRow.kind != "mark", TaskRow.id).limit(limit)
    tasks = [_dispute(desk, task, calibrating) for task in desk.session.scalars(ordered)]
    return Disputes(total=desk.count(query), tasks=tasks)


def settle(desk: Desk, task_id: int, verdict: Answer) -> None:
    task = desk.session.scalar(select(TaskRow).where(desk.tasks, TaskRow.id == task_id))
    if task is None:
        raise NotFoundError(f"The campaign has no task {task_id}.")
    if task.state not in ("open", "review"):
        raise ConflictError("This task has been settled or withdrawn in the meantime.")
    judging.overrule(desk, task, answers.checked(desk, task, verdict))


def calibrations(desk: Desk) -> list[int]:
    """While few are trusted and few answers are known, the open tasks with the most votes."""
    if (
        desk.trusted() >= PEOPLE
        or desk.count(hidden.known_tasks(desk).limit(ENOUGH_KNOWN)) == ENOUGH_KNOWN
    ):
        return []
    query = select(TaskRow.id).join(HandoutRow).where(HandoutRow.state == "counted")
    query = query.where(desk.tasks, TaskRow.state == "open").group_by(TaskRow.id)
    query = query.order_by(func.count().desc(), TaskRow.id).limit(CALIBRATIONS)
    return list(desk.session.scalars(query))


def _queued(desk: Desk, calibrating: list[int]) -> ColumnElement[bool]:
    stalled = func.coalesce(TaskRow.answered_at < time.time() - STALLED_SECONDS, False)
    needy = (TaskRow.state == "open") & (stalled | TaskRow.id.in_(calibrating))
    return desk.tasks & ((TaskRow.state == "review") | needy)


def _dispute(desk: Desk, task: TaskRow, calibrating: list[int]) -> Dispute:
    ballot = judging.read_ballot(desk, task)
    stalled = task.answered_at and task.answered_at < time.time() - STALLED_SECONDS
    return Dispute(
        id=task.id,
        image_id=task.image_id,
        image_name=desk.session.get_one(ImageRow, task.image_id).name,
        question=desk.question(task),
        reason=task.reason
        or ("calibration" if task.id in calibrating else "stalled" if stalled else "open"),
        votes=[
            Vote(
                volunteer=volunteer.id,
                standing=volunteer.standing,
                reliability=ballot.voters.reliability[index],
                weight=ballot.voters.weights[index],
                answer=ballot.given[index],
            )
            for index, (_, volunteer) in enumerate(ballot.votes)
        ],
        leading=ballot.leading,
    )
