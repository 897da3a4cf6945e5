"""Links that work once: to join the server or a project, or to choose a new password."""

import time

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from vilod.core.errors import NotFoundError, VilodError
from vilod.core.keys import digest
from vilod.core.roles import Role, covers
from vilod.store.database import Database
from vilod.store.team.schema import AccountRow, InvitationRow, MemberRow
from vilod.team.accounts import add_account, shut_out
from vilod.team.hashing import hash_password, new_secret
from vilod.team.keys import LOGIN_DAYS, issue
from vilod.team.members import require_role
from vilod.team.records import Invitation, NewAccountKey, NewInvitation
from vilod.team.rows import (
    DAY,
    account_named,
    has_administrator,
    project_named,
    rank_of,
    short_text,
)

INVITATION_DAYS = 7
PASSWORD_DAYS = 1
"""For a reset, and for the first administrator's link."""


class Invitations:
    """A link with a `sender` holds only while that person could still send it."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def to_project(
        self, project: str, role: Role = "labeler", *, note: str = "", sender: str | None = None
    ) -> NewInvitation:
        require_role(role)
        with self._db.write() as session:
            row = InvitationRow(project=project_named(session, project), role=role)
            return _send(session, row, INVITATION_DAYS, note, sender)

    def to_server(
        self, *, administrator: bool = False, note: str = "", sender: str | None = None
    ) -> NewInvitation:
        with self._db.write() as session:
            row = InvitationRow(administrator=administrator)
            return _send(session, row, INVITATION_DAYS, note, sender)

    def for_first_administrator(self) -> NewInvitation | None:
        """In place of any earlier one. None once the server has an administrator."""
        with self._db.write() as session:
            session.execute(delete(InvitationRow).filter_by(first=True))
            if has_administrator(session):
                return None
            return _send(session, InvitationRow(administrator=True, first=True), PASSWORD_DAYS)

    def reset(self, account: str, *, sender: str | None = None) -> NewInvitation:
        """Ends an account's password, logins and tokens. The link sets a new password."""
        with self._db.write() as session:
            row = account_named(session, account)
            if row.disabled:
                raise VilodError(f"The account {row.name} is disabled. Enable it first.")
            if row.name == sender:
                raise VilodError("Change your own password on your account's page.")
            shut_out(session, row)
            row.password_hash = None
            return _send(session, InvitationRow(resets=row), PASSWORD_DAYS, sender=sender)

    def open(self, project: str | None = None) -> list[Invitation]:
        """Those that still work, newest first: a project's, or all."""
        with self._db.read() as session:
            rows = session.scalars(select(InvitationRow).order_by(InvitationRow.id.desc())).all()
            found = [_describe(row) for row in rows if _holds(session, row)]
        return [each for each in found if project in (None, each.project)]

    def withdraw(self, invitation_id: int, project: str | None = None) -> None:
        if invitation_id not in [each.id for each in self.open(project)]:
            raise NotFoundError(f"There is no open invitation {invitation_id}.")
        with self._db.write() as session:
            session.execute(delete(InvitationRow).filter_by(id=invitation_id))

    def read(self, secret: str) -> Invitation:
        """What a link offers, for its holder. The sender's note is not theirs to see."""
        with self._db.read() as session:
            return _describe(_find(session, secret)).model_copy(update={"note": ""})

    def join(self, secret: str, name: str, password: str, *, device: str = "") -> NewAccountKey:
        """Makes the account, or sets the password of the one being reset, and signs it in."""
        self.read(secret)  # Before the slow hash, which strangers must not be able to ask for.
        password_hash = hash_password(password)
        with self._db.write() as session:
            row = _find(session, secret)
            account = row.resets or add_account(session, name, password_hash)
            account.password_hash = password_hash
            _redeem(session, row, account)
            return issue(session, account, "login", device, LOGIN_DAYS)

    def accept(self, secret: str, account: str) -> None:
        """For someone who has an account. It never lowers their role."""
        with self._db.write() as session:
            row = _find(session, secret)
            if row.resets:
                raise VilodError(f"This link is for choosing the password of {row.resets.name}.")
            _redeem(session, row, account_named(session, account))


def _send(
    session: Session, row: InvitationRow, days: int, note: str = "", sender: str | None = None
) -> NewInvitation:
    secret, now = new_secret(), time.time()
    session.execute(delete(InvitationRow).where(InvitationRow.expires_at < now))
    row.sender = None if sender is None else account_named(session, sender)
    row.digest, row.note, row.expires_at = (
        digest(secret),
        short_text(note, "A note"),
        now + days * DAY,
    )
    session.add(row)
    session.flush()
    # Browsers never send a fragment, so the secret stays out of a proxy's log.
    return NewInvitation(path=f"/join#{secret}", **_describe(row).model_dump())


def _find(session: Session, secret: str) -> InvitationRow:
    row = session.scalar(select(InvitationRow).filter_by(digest=digest(secret)))
    if row is None or not _holds(session, row):
        raise NotFoundError("This link was used, withdrawn or has expired. Ask for a new one.")
    return row


def _holds(session: Session, row: InvitationRow) -> bool:
    if row.expires_at < time.time() or (row.first and has_administrator(session)):
        return False
    return not row.sender or rank_of(session, row.sender, row.project_id) in (
        "owner",
        "administrator",
    )


def _redeem(session: Session, row: InvitationRow, account: AccountRow) -> None:
    account.administrator |= row.administrator
    if row.role:
        member = session.get(MemberRow, (row.project_id, account.id))
        if member is None or covers(row.role, member.role):
            session.merge(
                MemberRow(project_id=row.project_id, account_id=account.id, role=row.role)
            )
    session.delete(row)


def _describe(row: InvitationRow) -> Invitation:
    return Invitation(
        id=row.id,
        note=row.note,
        project=row.project.name if row.project else None,
        title=row.project.title if row.project else None,
        role=row.role,
        administrator=row.administrator,
        resets=row.resets.name if row.resets else None,
        sender=row.sender.name if row.sender else None,
        expires_at=row.expires_at,
        offer=_offer(row),
    )


def _offer(row: InvitationRow) -> str:
    if row.resets:
        return f"A new password for {row.resets.name}"
    if row.project:
        return f"{str(row.role).capitalize()} in {row.project.title}"
    return "Administrator" if row.administrator else "An account"
