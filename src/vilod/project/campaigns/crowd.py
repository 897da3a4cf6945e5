"""The volunteers' side of campaigns. A campaign's link and a volunteer's key are all they have."""

import re
import secrets
import time
from collections.abc import Collection, Generator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import select

from vilod.core.errors import (
    BucketError,
    ConflictError,
    ImageError,
    NotFoundError,
    SignInError,
    ThrottledError,
)
from vilod.core.keys import digest
from vilod.core.networks import network_of
from vilod.core.vocabulary import TaskKind
from vilod.project.background import Background
from vilod.project.campaigns import answers, handing, judging
from vilod.project.campaigns.desk import Desk
from vilod.project.campaigns.pictures import picture_of
from vilod.project.campaigns.scope import SHOWABLE
from vilod.project.campaigns.task_records import (
    Answer,
    Receipt,
    Task,
    TaskOffer,
    VolunteerKey,
    Welcome,
)
from vilod.project.library import Library
from vilod.store.schema import CampaignRow, HandoutRow, ImageRow, TaskRow, VolunteerRow

HOUR = 3600
CAMPAIGN_JOINS_PER_HOUR = 5_000
THIS_MACHINE = re.compile(r"(::ffff:)?127\.|::1$")
"""Everyone may be coming through one proxy there."""
GONE = "This task is not yours, or not any more. Ask for another."


@dataclass(frozen=True)
class Outcome:
    receipt: Receipt
    right: bool | None
    """For a hidden task. It must never reach the volunteer."""


class Crowd:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._workspace = library.workspace

    def welcome(self, link: str) -> Welcome:
        with self._desk(link, writing=False) as desk:
            row = desk.campaign
            return Welcome(title=row.title, instructions=row.instructions, state=row.state)

    def join(self, link: str, address: str = "") -> VolunteerKey:
        """Makes a new volunteer. `address` is where the request came from."""
        key = secrets.token_urlsafe(24)
        with self._desk(link) as desk:
            if desk.campaign.state == "ended":
                raise ConflictError("This campaign has ended. Thank you for coming by.")
            network = "" if THIS_MACHINE.match(address) else network_of(address)
            network = network and digest(f"{desk.campaign.secret} {network}")
            lately = select(VolunteerRow.id).filter_by(campaign_id=desk.campaign.id)
            lately = lately.where(VolunteerRow.joined > time.time() - HOUR)
            limit = desk.settings.joins_per_hour
            if desk.count(lately.filter_by(address=network)) >= limit:
                raise ThrottledError(
                    "Too many have joined from your network. Try again later.", HOUR
                )
            if desk.count(lately) >= max(limit, CAMPAIGN_JOINS_PER_HOUR):
                raise ThrottledError("Too many have joined this campaign. Try again later.", HOUR)
            row = VolunteerRow(key_digest=digest(key), address=network)
            row.campaign_id = desk.campaign.id
            desk.session.add(row)
        return VolunteerKey(key=key)

    def take(
        self,
        link: str,
        key: str,
        kinds: Collection[TaskKind] = ("yes_no", "count", "mark"),
        *,
        known: bool | None = None,
    ) -> TaskOffer:
        """The task that the volunteer holds, or else a new one.

        `known` insists on a hidden task or on a real one, for a captcha. No volunteer may set it.
        """
        with self._desk(link) as desk:
            volunteer, task = _volunteer(desk, key), None
            if _may_work(desk, volunteer) and (handout := _hand(desk, volunteer, kinds, known)):
                row = desk.session.get_one(TaskRow, handout.task_id)
                question = vars(desk.question(row))
                task = Task(**question, ticket=handout.ticket, min_seconds=_least(desk, row))
            return TaskOffer(task=task, state=desk.campaign.state, answers=volunteer.answers)

    def picture(self, link: str, key: str, ticket: str) -> bytes:
        """The JPEG for a task that the volunteer holds. The first call starts its clock."""
        with self._desk(link, writing=False) as desk:
            volunteer = _volunteer(desk, key)
            handout = _handout(desk, volunteer, ticket)
            image = _image(desk, handout)
            if handout.state != "held" or image is None or not _may_work(desk, volunteer):
                raise NotFoundError(GONE)
        try:
            picture = picture_of(self._library.see(image).file, self._workspace.cache)
        except ImageError as error:
            with self._workspace.db.write() as session:
                session.get_one(ImageRow, image.id).problem = str(error)
            Background(self._workspace).campaigns_changed()
            raise NotFoundError(GONE) from None  # Its message names a path on the server.
        except BucketError:
            raise BucketError("The picture can't be fetched just now. Try again later.") from None
        if handout.shown_at is None:
            with self._desk(link) as desk:
                handout = _handout(desk, volunteer, ticket)
                handout.shown_at = handout.shown_at or time.time()
        return picture

    def answer(self, link: str, key: str, ticket: str, answer: Answer) -> Outcome:
        """Only a ticket's first answer counts, so it is safe to send again."""
        arrived = time.time()  # Before any wait for the database.
        with self._desk(link) as desk:
            volunteer = _volunteer(desk, key)
            handout = _handout(desk, volunteer, ticket)
            if handout.state == "abandoned":
                raise NotFoundError(GONE)
            if handout.state == "held":
                if desk.campaign.state == "ended":
                    raise ConflictError("This campaign has ended. Thank you for your help.")
                _record(desk, volunteer, handout, answer, arrived)
            receipt = Receipt(counted=handout.state == "counted", answers=volunteer.answers)
            return Outcome(receipt, handout.right if handout.hidden else None)

    @contextmanager
    def _desk(self, link: str, writing: bool = True) -> Generator[Desk]:
        db = self._workspace.db
        with db.write() if writing else db.read() as session:
            query = select(CampaignRow).filter_by(link=link)
            if (campaign := session.scalar(query) if link.isprintable() else None) is None:
                raise NotFoundError("This link is not valid any more. Ask for a new one.")
            desk = Desk(self._workspace, session, campaign)
            yield desk
        if desk.needs_worker:
            Background(self._workspace).submit("campaign")


def _hand(
    desk: Desk, volunteer: VolunteerRow, kinds: Collection[TaskKind], known: bool | None
) -> HandoutRow | None:
    now = time.time()
    theirs = select(HandoutRow).filter_by(volunteer_id=volunteer.id)
    latest = desk.session.scalar(theirs.order_by(HandoutRow.handed_at.desc()).limit(1))
    if latest and latest.state == "held":
        # Whether others have settled it meanwhile plays no part: that would show it to be real.
        fits = desk.session.get_one(TaskRow, latest.task_id).kind in kinds
        fresh = now - latest.handed_at < handing.HOLD_SECONDS
        if fits and fresh and known in (None, latest.hidden) and _image(desk, latest):
            return latest
        latest.state = "abandoned"
    if desk.count(theirs.where(HandoutRow.handed_at > now - 60)) >= desk.settings.tasks_per_minute:
        raise ThrottledError("That was a lot of tasks in one minute. Take a short break.", 60)
    if (task := handing.choose(desk, volunteer, kinds, now, known)) is None:
        return None
    handout = HandoutRow(
        ticket=secrets.token_urlsafe(16),
        task_id=task.id,
        volunteer_id=volunteer.id,
        round=desk.campaign.round,
        hidden=task.state == "settled",
        state="held",
        handed_at=now,
    )
    desk.session.add(handout)
    desk.campaign.handed_hidden += handout.hidden
    desk.campaign.handed_real += not handout.hidden
    volunteer.handed, volunteer.outvoted = volunteer.handed + 1, False
    return handout


def _record(
    desk: Desk, volunteer: VolunteerRow, handout: HandoutRow, answer: Answer, arrived: float
) -> None:
    task = desk.session.get_one(TaskRow, handout.task_id)
    answer = answers.checked(desk, task, answer)
    if handout.shown_at is None or arrived - handout.shown_at < _least(desk, task):
        handout.state = "too_fast"
        volunteer.too_fast += 1
        return
    handout.state, handout.unclear = "counted", bool(answer.unclear)
    handout.answer = answer.model_dump(exclude_none=True)
    volunteer.answers += 1
    if handout.hidden:
        judging.measure(desk, task, handout, volunteer)
    elif task.state == "open":
        task.answered_at = arrived
        judging.judge(desk, task)


def _volunteer(desk: Desk, key: str) -> VolunteerRow:
    query = select(VolunteerRow).filter_by(campaign_id=desk.campaign.id, key_digest=digest(key))
    if (volunteer := desk.session.scalar(query)) is None:
        raise SignInError("Join the campaign first.")
    return volunteer


def _handout(desk: Desk, volunteer: VolunteerRow, ticket: str) -> HandoutRow:
    query = select(HandoutRow).filter_by(volunteer_id=volunteer.id, ticket=ticket)
    if (handout := desk.session.scalar(query) if ticket.isprintable() else None) is None:
        raise NotFoundError(GONE)
    return handout


def _image(desk: Desk, handout: HandoutRow) -> ImageRow | None:
    """None if it has been held out since, or can't be read."""
    query = select(ImageRow).join(TaskRow).where(TaskRow.id == handout.task_id, SHOWABLE)
    return desk.session.scalar(query)


def _may_work(desk: Desk, volunteer: VolunteerRow) -> bool:
    """Those who may not just find no task, so that they learn nothing from it."""
    welcome = not volunteer.blocked and volunteer.standing != "distrusted"
    return welcome and desk.campaign.state == "open"


def _least(desk: Desk, task: TaskRow) -> float:
    return float(getattr(desk.settings, f"{task.kind}_seconds"))
