"""The people of a server."""

import time

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from vilod.core.errors import VilodError
from vilod.core.names import plain_name
from vilod.store.database import Database
from vilod.store.team.schema import AccountRow, InvitationRow, KeyRow
from vilod.team.hashing import hash_password
from vilod.team.records import Account
from vilod.team.rows import ACCOUNT_NAME, account_named, find_account, folded, has_administrator


class Accounts:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Account]:
        with self._db.read() as session:
            rows = session.scalars(select(AccountRow).order_by(AccountRow.folded))
            return [_describe(row) for row in rows]

    def create(self, name: str, password: str, *, administrator: bool = False) -> Account:
        password_hash = hash_password(password)
        with self._db.write() as session:
            account = add_account(session, name, password_hash)
            account.administrator = administrator
            return _describe(account)

    def change(
        self, name: str, *, administrator: bool | None = None, disabled: bool | None = None
    ) -> Account:
        """Disabling ends the account's logins, tokens and invitations. Its edits stay."""
        with self._db.write() as session:
            account = account_named(session, name)
            governed = has_administrator(session)
            if administrator is not None:
                account.administrator = administrator
            if disabled is not None:
                account.disabled = disabled
            if governed and not has_administrator(session):
                raise VilodError(f"{account.name} is the last administrator. Name another first.")
            if account.disabled:
                shut_out(session, account)
            return _describe(account)


def add_account(session: Session, name: str, password_hash: str) -> AccountRow:
    name = plain_name(name)
    if not ACCOUNT_NAME.fullmatch(name):
        raise VilodError(
            "A name has 1 to 64 letters, digits and . _ - + @, without spaces. "
            "It starts with a letter or a digit."
        )
    if find_account(session, name):
        raise VilodError(f"The name {name} is taken. If it is yours, sign in.")
    account = AccountRow(
        name=name, folded=folded(name), password_hash=password_hash, created_at=time.time()
    )
    session.add(account)
    session.flush()
    return account


def shut_out(session: Session, account: AccountRow) -> None:
    """Ends every way in that the account has, or has made for later."""
    session.execute(delete(KeyRow).filter_by(account_id=account.id))
    for column in (InvitationRow.sender_id, InvitationRow.resets_id):
        session.execute(delete(InvitationRow).where(column == account.id))


def _describe(row: AccountRow) -> Account:
    return Account(
        name=row.name,
        administrator=row.administrator,
        disabled=row.disabled,
        has_password=row.password_hash is not None,
        created_at=row.created_at,
    )
