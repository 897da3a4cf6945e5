"""The reviewer's queue."""

import time

from sqlalchemy import ColumnElement, exists, func, select, true

from vilod.core.errors import ConflictError, NotFoundError
from vilod.crowd.fusion import PEOPLE
from vilod.project.campaigns import answers, hidden, judging
from vilod.project.campaigns.campaign_records import Dispute, Disputes, Vote
from vilod.project.campaigns.desk import Desk, at_work
from vilod.project.campaigns.task_records import Answer
from vilod.store.schema import HandoutRow, ImageRow, TaskRow, VolunteerRow

STALLED_SECONDS = 24 * 3600
ENOUGH_KNOWN = 30
CALIBRATIONS = 3
"""How many tasks at a time a reviewer is asked to settle only so that volunteers are measured."""


def queue_length(desk: Desk) -> int:
    queued = _open(desk) if at_standstill(desk) else _needy(desk, calibrations(desk))
    return desk.count(select(TaskRow.id).where(queued))


def read_disputes(desk: Desk, limit: int, everything: bool) -> Disputes:
    calibrating, standstill = calibrations(desk), at_standstill(desk)
    needy = _needy(desk, calibrating)
    query = select(TaskRow).where(_open(desk) if everything or standstill else needy)
    ordered = query.order_by(~needy, TaskRow.kind != "mark", TaskRow.id).limit(limit)
    rows = desk.session.scalars(ordered)
    tasks = [_dispute(desk, task, calibrating, standstill) for task in rows]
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


def at_standstill(desk: Desk) -> bool:
    """Whether tasks are open, and yet each has been round everybody who is still at work."""
    had = exists().where(HandoutRow.task_id == TaskRow.id, HandoutRow.state != "held")
    if not desk.has_task(TaskRow.state == "open") or desk.has_task(TaskRow.state == "open", ~had):
        return False
    theirs = had.where(HandoutRow.volunteer_id == VolunteerRow.id).correlate(TaskRow, VolunteerRow)
    left = select(TaskRow.id).join(VolunteerRow, true())
    left = left.where(desk.tasks, TaskRow.state == "open", ~theirs)
    left = left.where(VolunteerRow.campaign_id == desk.campaign.id, ~VolunteerRow.blocked)
    left = left.where(VolunteerRow.standing != "distrusted")
    left = left.where(at_work())
    return not desk.count(left.limit(1))


def _open(desk: Desk) -> ColumnElement[bool]:
    return desk.tasks & TaskRow.state.in_(["open", "review"])


def _needy(desk: Desk, calibrating: list[int]) -> ColumnElement[bool]:
    stalled = func.coalesce(TaskRow.answered_at < time.time() - STALLED_SECONDS, False)
    needy = (TaskRow.state == "open") & (stalled | TaskRow.id.in_(calibrating))
    return desk.tasks & ((TaskRow.state == "review") | needy)


def _dispute(desk: Desk, task: TaskRow, calibrating: list[int], standstill: bool) -> Dispute:
    ballot = judging.read_ballot(desk, task)
    stalled = task.answered_at and task.answered_at < time.time() - STALLED_SECONDS
    return Dispute(
        id=task.id,
        image_id=task.image_id,
        image_name=desk.session.get_one(ImageRow, task.image_id).name,
        question=desk.question(task),
        reason=task.reason
        or ("calibration" if task.id in calibrating else None)
        or ("stalled" if stalled else "standstill" if standstill else "open"),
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
