"""A widget's settings, and the tokens that visitors earn and sites verify."""

import secrets
import time

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from vilod.core.errors import (
    ConflictError,
    ForbiddenError,
    NotFoundError,
    SignInError,
    ThrottledError,
)
from vilod.core.keys import digest
from vilod.core.vocabulary import TaskKind
from vilod.project.campaigns.crowd import Crowd
from vilod.project.campaigns.desk import Desk
from vilod.project.widget.origins import origin_of
from vilod.project.widget.records import (
    Claim,
    Flaw,
    SiteSecret,
    Token,
    Verification,
    Widget,
    WidgetChange,
    WidgetTerms,
)
from vilod.project.workspace import Workspace
from vilod.store.schema import CampaignRow, HandoutRow, VolunteerRow, WidgetRow, WidgetTokenRow

KINDS: tuple[TaskKind, ...] = ("yes_no", "count")
DEFAULT_ANSWERS = 2
TOKEN_SECONDS = 600
FRESH_SECONDS = 1800
"""How long an answer can pay for a token, and so how long tokens are remembered."""
MOST_TOKENS = 30
"""For one visitor in that time."""
NO_TOKEN = Token(token="none", seconds=TOKEN_SECONDS)


class Widgets:
    def __init__(self, workspace: Workspace, crowd: Crowd) -> None:
        self._workspace = workspace
        self._crowd = crowd

    def of(self, campaign_id: int) -> Widget:
        with self._workspace.db.read() as session:
            return _describe(self._row(session, campaign_id))

    def change(self, campaign_id: int, change: WidgetChange) -> Widget:
        with self._workspace.db.write() as session:
            row = self._row(session, campaign_id)
            if change.origins is not None:
                given = filter(None, map(str.strip, change.origins))
                row.origins = list(dict.fromkeys(map(origin_of, given)))
            row.answers = change.answers or row.answers
            session.add(row)
        return _describe(row)

    def new_secret(self, campaign_id: int) -> SiteSecret:
        """For the sites' servers. It replaces the one before."""
        secret = f"vilod-site-{secrets.token_urlsafe(24)}"
        with self._workspace.db.write() as session:
            row = self._row(session, campaign_id)
            row.secret_digest = digest(secret)
            session.add(row)
        return SiteSecret(secret=secret)

    def terms(self, link: str, origin: str) -> WidgetTerms:
        """Refuses a site that may not show the widget."""
        with self._workspace.db.read() as session:
            return WidgetTerms(answers=_allowing(session, link, origin)[0].answers)

    def claim(self, link: str, key: str, claim: Claim) -> Token:
        """A token for fresh answers, each of which pays once. It looks the same if it will fail."""
        tickets, token = sorted(set(claim.tickets)), secrets.token_urlsafe(24)
        with self._workspace.db.read() as session:
            widget, campaign = _allowing(session, link, claim.origin)
        short = len(tickets) < widget.answers
        if short and campaign.state != "open":
            return NO_TOKEN
        if short and self._crowd.take(link, key, KINDS).task:
            raise ConflictError("There are more questions to answer.")
        with self._workspace.db.write() as session:
            query = select(VolunteerRow).filter_by(campaign_id=campaign.id, key_digest=digest(key))
            if (visitor := session.scalar(query)) is None:
                raise SignInError("Join the campaign first.")
            now = time.time()
            paid = _unspent(session, visitor, tickets, now)
            row = WidgetTokenRow(digest=digest(token), origin=claim.origin, created=now)
            row.volunteer_id, row.tickets = visitor.id, tickets
            row.flaw = _flaw(visitor, paid, short)
            session.add(row)
        return Token(token=token, seconds=TOKEN_SECONDS)

    def verify(self, secret: str, token: str) -> Verification:
        """Uses the token up."""
        with self._workspace.db.write() as session:
            owner = select(CampaignRow).join(WidgetRow).filter_by(secret_digest=digest(secret))
            if (campaign := session.scalar(owner)) is None:
                raise SignInError("This is not the secret of any widget of this project.")
            query = select(WidgetTokenRow).filter_by(digest=digest(token))
            row = session.scalar(query.join(VolunteerRow).filter_by(campaign_id=campaign.id))
            if row is None:
                idle = campaign.state != "open"
                return Verification(success=False, reason="nothing_to_ask" if idle else "unknown")
            late = time.time() - row.created > TOKEN_SECONDS
            flaw = "used" if row.used else "expired" if late else row.flaw
            row.used = True
            found = {"reason": flaw, "origin": row.origin, "answers": len(row.tickets)}
            return Verification.model_validate(found | {"success": flaw is None})

    def _row(self, session: Session, campaign_id: int) -> WidgetRow:
        Desk.of(self._workspace, session, campaign_id)
        new = WidgetRow(campaign_id=campaign_id, origins=[], answers=DEFAULT_ANSWERS)
        return session.get(WidgetRow, campaign_id) or new


def _describe(row: WidgetRow) -> Widget:
    return Widget(origins=row.origins, answers=row.answers, has_secret=bool(row.secret_digest))


def _allowing(session: Session, link: str, origin: str) -> tuple[WidgetRow, CampaignRow]:
    query = select(WidgetRow, CampaignRow).join(CampaignRow).filter_by(link=link)
    if (found := session.execute(query).first() if link.isprintable() else None) is None:
        raise NotFoundError("There is no such widget. Ask the campaign's owner for its snippet.")
    widget, campaign = found
    if origin not in widget.origins:
        raise ForbiddenError("This site may not show the widget.")
    return widget, campaign


def _unspent(
    session: Session, visitor: VolunteerRow, tickets: list[str], now: float
) -> list[HandoutRow]:
    since = now - FRESH_SECONDS
    session.execute(delete(WidgetTokenRow).where(WidgetTokenRow.created < since))
    earlier = session.scalars(select(WidgetTokenRow).filter_by(volunteer_id=visitor.id)).all()
    if len(earlier) >= MOST_TOKENS:
        raise ThrottledError("That was a lot of tries. Take a break.", FRESH_SECONDS)
    unspent = set(tickets).difference(*(token.tickets for token in earlier))
    counted = select(HandoutRow).filter_by(volunteer_id=visitor.id, state="counted", unclear=False)
    fresh = session.scalars(counted.where(HandoutRow.handed_at > since))
    paid = [handout for handout in fresh if handout.ticket in unspent]
    if len(paid) < len(tickets):
        raise ConflictError("Those answers are too old, or used up. Please start again.")
    return paid


def _flaw(visitor: VolunteerRow, paid: list[HandoutRow], short: bool) -> Flaw | None:
    if visitor.blocked or visitor.standing == "distrusted":
        return "distrusted"
    if sum(1 if one.right else -1 for one in paid if one.hidden and one.right is not None) < 0:
        return "wrong_answers"
    return "nothing_to_ask" if short else None
