"""Who is in a project, and in which role."""

from typing import get_args

from sqlalchemy import select
from sqlalchemy.orm import Session

from vilod.core.errors import NotFoundError, VilodError
from vilod.core.roles import Rank, Role
from vilod.store.database import Database
from vilod.store.team.schema import AccountRow, MemberRow
from vilod.team.records import Member
from vilod.team.rows import account_named, find_project, project_named, rank_of


class Members:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, project: str) -> list[Member]:
        with self._db.read() as session:
            own = select(MemberRow).filter_by(project_id=project_named(session, project).id)
            rows = session.scalars(own.join(AccountRow).order_by(AccountRow.folded))
            return [
                Member(name=row.account.name, role=row.role, disabled=row.account.disabled)
                for row in rows
            ]

    def rank(self, project: str, account: str) -> Rank | None:
        """None for someone who is not in the project, and for a project that does not exist."""
        with self._db.read() as session:
            listed = find_project(session, project)
            return rank_of(session, account_named(session, account), listed.id) if listed else None

    def set(self, project: str, account: str, role: Role) -> None:
        """Adds a member, or changes their role."""
        require_role(role)
        with self._db.write() as session:
            ids = project_named(session, project).id, account_named(session, account).id
            if role != "owner" and (member := session.get(MemberRow, ids)):
                _keep_an_owner(session, member)
            session.merge(MemberRow(project_id=ids[0], account_id=ids[1], role=role))

    def remove(self, project: str, account: str) -> None:
        """Their edits stay."""
        with self._db.write() as session:
            ids = project_named(session, project).id, account_named(session, account).id
            member = session.get(MemberRow, ids)
            if member is None:
                raise NotFoundError(f"{account} is not a member of {project}.")
            _keep_an_owner(session, member)
            session.delete(member)


def require_role(role: str) -> None:
    if role not in get_args(Role):
        raise VilodError(f"There is no role {role!r}. Choose from {', '.join(get_args(Role))}.")


def _keep_an_owner(session: Session, leaving: MemberRow) -> None:
    owners = select(MemberRow.account_id).filter_by(project_id=leaving.project_id, role="owner")
    if session.scalars(owners).all() == [leaving.account_id]:
        raise VilodError(f"{leaving.account.name} is the project's last owner. Name another first.")
