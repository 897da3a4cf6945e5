"""Which task a volunteer gets next."""

from collections.abc import Collection

from sqlalchemy import exists, func, select

from vilod.core.vocabulary import OPEN, TaskKind
from vilod.crowd.reliability import ENOUGH_TRUSTED, HIDDEN_BUDGET, hidden_chance
from vilod.project.campaigns import hidden
from vilod.project.campaigns.desk import Desk, at_work
from vilod.project.campaigns.scope import SHOWABLE
from vilod.store.schema import HandoutRow, ImageRow, TaskRow, VolunteerRow

HOLD_SECONDS = 600
"""After this long, an unanswered task may go to someone else."""
NEWCOMER_SEATS = 2
"""Newcomers have seats of their own, so that no number of them can keep a task from others."""


def choose(
    desk: Desk, volunteer: VolunteerRow, kinds: Collection[TaskKind], now: float, known: bool | None
) -> TaskRow | None:
    """`known` insists on a hidden task, or on a real one. By default that is drawn."""
    rng, trusted = desk.rng("hand", volunteer.id, volunteer.handed), volunteer.standing == "trusted"
    real = None if known else _real(desk, volunteer, kinds, now)
    if known is False:
        return real
    over = desk.campaign.handed_hidden > HIDDEN_BUDGET * desk.campaign.handed_real
    thrifty = over and not trusted and desk.trusted(at_work()) >= ENOUGH_TRUSTED
    if real:
        # A hidden task takes the place of a real one of its kind, so the kind gives nothing away.
        swap = rng.random() < hidden_chance(trusted, volunteer.outvoted, thrifty)
        return (swap and hidden.pick(desk, volunteer, real.kind, rng)) or real
    if (trusted or thrifty) and not known:
        return None
    # Newcomers who find their seats taken can still earn trust.
    for kind in sorted(rng.permutation(sorted(kinds)).tolist(), key=lambda kind: kind == "mark"):
        plausible = known or desk.has_task(TaskRow.state == "open", TaskRow.kind == kind)
        if plausible and (task := hidden.pick(desk, volunteer, kind, rng)):
            return task
    return None


def _real(
    desk: Desk, volunteer: VolunteerRow, kinds: Collection[TaskKind], now: float
) -> TaskRow | None:
    theirs = (HandoutRow.task_id == TaskRow.id) & (HandoutRow.volunteer_id == VolunteerRow.id)
    holding = (HandoutRow.state == "held") & (HandoutRow.handed_at > now - HOLD_SECONDS)
    voting = theirs & ~VolunteerRow.blocked & (holding | (HandoutRow.state == "counted"))
    peers = select(func.count(HandoutRow.id)).where(
        voting, VolunteerRow.standing == volunteer.standing
    )
    query = select(TaskRow).join(ImageRow).where(desk.tasks, TaskRow.state == "open")
    query = query.where(TaskRow.kind.in_(kinds), hidden.new_to(volunteer))
    query = query.where(SHOWABLE, ImageRow.state.in_(OPEN))
    if volunteer.address and not desk.settings.shared_network:
        query = query.where(~exists().where(voting, VolunteerRow.address == volunteer.address))
    if volunteer.standing == "trusted":
        query = query.where(peers.where(holding).scalar_subquery() < TaskRow.seats)
        return desk.session.scalar(query.order_by(TaskRow.place).limit(1))
    # From the far end: marking comes last, and they are measured before others get there.
    query = query.where(peers.scalar_subquery() < NEWCOMER_SEATS)
    return desk.session.scalar(query.order_by(TaskRow.place.desc()).limit(1))
