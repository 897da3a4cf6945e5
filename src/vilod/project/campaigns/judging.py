"""What an answer changes: its task's verdict, and its volunteer's standing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import select

from vilod.crowd.fusion import fuse
from vilod.crowd.reliability import Voters, assess, log_odds, remember
from vilod.crowd.votes import UNCLEAR, tally
from vilod.project.campaigns import answers
from vilod.project.campaigns.desk import Desk, least_people
from vilod.project.campaigns.stages import follow_verdict
from vilod.project.campaigns.task_records import Answer
from vilod.store.schema import HandoutRow, TaskRow, VolunteerRow

WORTH = {"yes_no": 1, "count": 1, "mark": 3}
"""Of a right answer, in coin tosses. Nobody draws the right boxes by luck."""


@dataclass(frozen=True)
class Ballot:
    """A task's votes, as their volunteers stand now."""

    votes: Sequence[tuple[HandoutRow, VolunteerRow]]
    given: list[Answer]
    voters: Voters
    leading: Answer | None
    settled: bool


def assessed(volunteers: Sequence[VolunteerRow]) -> Voters:
    credit, debit = np.array([(v.credit, v.debit) for v in volunteers], float).reshape(-1, 2).T
    return assess(credit, debit)


def read_ballot(desk: Desk, task: TaskRow) -> Ballot:
    query = select(HandoutRow, VolunteerRow).filter_by(task_id=task.id, state="counted")
    query = query.join(VolunteerRow).where(~VolunteerRow.blocked, ~HandoutRow.hidden)
    votes = [(h, v) for h, v in desk.session.execute(query.order_by(HandoutRow.id))]
    given = [Answer.model_validate(handout.answer) for handout, _ in votes]
    voters = assessed([volunteer for _, volunteer in votes])
    if not voters.weights.any():
        return Ballot(votes, given, voters, None, False)
    bar = float(log_odds(desk.settings.confidence))
    values = np.array([answers.as_number(answer) for answer in given])
    if task.kind == "mark":
        values = np.minimum(values, 0)  # First: can it be marked at all?
    count = tally(values, voters.weights, voters.trusted, bar)
    if task.kind != "mark" or count.value == UNCLEAR:
        leading = answers.of_number(task.kind, count.value)
        return Ballot(votes, given, voters, leading, count.settled)
    clear = values != UNCLEAR
    markings = [answers.as_marking(desk, answer) for answer in given]
    fusion = fuse(markings, voters.weights * clear, voters.trusted & clear, bar)  # ty: ignore[invalid-argument-type]
    settled = count.settled and fusion.settled
    return Ballot(votes, given, voters, answers.of_marking(fusion.marking), settled)


def judge(desk: Desk, task: TaskRow) -> None:
    """Settles an open task, sends it to a reviewer, or leaves it open for more people."""
    ballot = read_ballot(desk, task)
    trusted = int(ballot.voters.trusted.sum())
    task.seats = max(1, least_people(task.kind) - trusted)
    if ballot.settled and ballot.leading and not ballot.leading.unclear:
        backing = [answers.agree(desk, answer, ballot.leading) for answer in ballot.given]
        for (_, volunteer), backs in zip(ballot.votes, backing, strict=True):
            volunteer.outvoted |= not backs
        sure = trusted >= 2 and all(np.array(backing)[ballot.voters.trusted])
        _close(desk, task, ballot.leading, sure)
    elif ballot.settled or trusted >= desk.settings.most_people:
        task.state = "review"
        task.reason = "unclear" if ballot.leading and ballot.leading.unclear else "disagreement"
        desk.needs_worker = True


def overrule(desk: Desk, task: TaskRow, verdict: Answer) -> None:
    """A reviewer's verdict. It measures those who voted, as a hidden task would have."""
    task.reviewer_id = desk.workspace.author_id
    _close(desk, task, verdict, sure=not verdict.unclear)
    desk.needs_worker = True
    if task.known is not None:
        for handout, volunteer in read_ballot(desk, task).votes:
            measure(desk, task, handout, volunteer)


def measure(desk: Desk, task: TaskRow, handout: HandoutRow, volunteer: VolunteerRow) -> None:
    """Compares an answer with the task's known one. “Unclear” is neither right nor wrong."""
    if handout.unclear:
        return
    given, known = Answer.model_validate(handout.answer), Answer.model_validate(task.verdict)
    right = handout.right = answers.agree(desk, given, known)
    volunteer.right += right
    volunteer.wrong += not right
    volunteer.credit, volunteer.debit = remember(
        volunteer.credit, volunteer.debit, right, WORTH[task.kind]
    )
    volunteer.standing = assessed([volunteer]).standing(0)
    judge_again(desk, volunteer)


def judge_again(desk: Desk, volunteer: VolunteerRow) -> None:
    """A volunteer's earlier votes weigh what the volunteer weighs now."""
    voted = select(HandoutRow.task_id).filter_by(volunteer_id=volunteer.id, state="counted")
    query = select(TaskRow).where(TaskRow.id.in_(voted), TaskRow.state == "open")
    for task in desk.session.scalars(query.order_by(TaskRow.id)).all():
        judge(desk, task)


def _close(desk: Desk, task: TaskRow, verdict: Answer, sure: bool) -> None:
    task.state, task.verdict = "settled", verdict.model_dump(exclude_none=True)
    # Marking nothing takes no skill, so it measures none.
    if sure and verdict.boxes != []:
        task.known = answers.as_number(verdict)
    follow_verdict(desk, task)
    desk.needs_worker |= not desk.has_task(TaskRow.state == "open")
