"""Looking up people, projects and roles, as every use case of a team needs to."""

import re
import unicodedata

from sqlalchemy import select
from sqlalchemy.orm import Session

from vilod.core.errors import NotFoundError, VilodError
from vilod.core.names import is_text, plain_name
from vilod.core.roles import Rank
from vilod.store.team.schema import AccountRow, ListedRow, MemberRow

ACCOUNT_NAME = re.compile(r"\w[\w.@+-]{0,63}")
PROJECT_NAME = re.compile(r"[a-z0-9-]{1,48}")
MAX_TEXT = 80
DAY = 24 * 3600


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", plain_name(name)).casefold()


def short_text(text: str, what: str) -> str:
    text = plain_name(text)
    if len(text) > MAX_TEXT or not is_text(text):
        raise VilodError(f"{what} has at most {MAX_TEXT} characters, and no control characters.")
    return text


def find_account(session: Session, name: str) -> AccountRow | None:
    if not ACCOUNT_NAME.fullmatch(plain_name(name)):
        return None
    return session.scalar(select(AccountRow).filter_by(folded=folded(name)))


def account_named(session: Session, name: str) -> AccountRow:
    if account := find_account(session, name):
        return account
    raise NotFoundError(f"Nobody has the name {name!r:.70} here. Send them an invitation.")


def find_project(session: Session, name: str) -> ListedRow | None:
    if not PROJECT_NAME.fullmatch(name):
        return None
    return session.scalar(select(ListedRow).filter_by(name=name))


def project_named(session: Session, name: str) -> ListedRow:
    if project := find_project(session, name):
        return project
    raise NotFoundError(f"This server has no project {name!r:.70}.")


def rank_of(session: Session, account: AccountRow, project_id: int | None) -> Rank | None:
    if account.disabled:
        return None
    if account.administrator:
        return "administrator"
    member = select(MemberRow.role).filter_by(project_id=project_id, account_id=account.id)
    return session.scalar(member)


def has_administrator(session: Session) -> bool:
    active = select(AccountRow.id).filter_by(administrator=True, disabled=False)
    return session.scalar(active.limit(1)) is not None
