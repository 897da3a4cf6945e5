"""Signing in, and the logins and API tokens that stand for a person afterwards."""

import time
from contextlib import suppress

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from vilod.core.errors import NotFoundError, SignInError, VilodError
from vilod.core.keys import digest
from vilod.store.database import Database, StorageError
from vilod.store.team.schema import AccountRow, KeyKind, KeyRow
from vilod.team.hashing import hash_password, is_password, new_secret
from vilod.team.records import AccountKey, Identity, NewAccountKey
from vilod.team.rows import DAY, MAX_TEXT, account_named, find_account, folded, short_text
from vilod.team.throttle import Throttle

LOGIN_DAYS = 30
MAX_TOKEN_DAYS = 3650
USE_SECONDS = 300
"""A key's last use is noted this coarsely, or every thumbnail would write to the disk."""
WRONG = "The name or the password is wrong."


class Keys:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._throttle = Throttle()

    def sign_in(
        self, name: str, password: str, *, address: str = "", device: str = ""
    ) -> NewAccountKey:
        """A new login. Failures are throttled by name and by `address`."""
        checked = self._check(name, password, address, SignInError(WRONG))
        with self._db.write() as session:
            return issue(session, _still(session, checked), "login", device, LOGIN_DAYS)

    def change_password(
        self, name: str, old: str, new: str, *, address: str = "", keep: int | None = None
    ) -> None:
        """Ends every login but the one to `keep`. Tokens stay."""
        checked = self._check(name, old, address, VilodError("The present password is wrong."))
        password_hash = hash_password(new)
        with self._db.write() as session:
            _still(session, checked).password_hash = password_hash
            logins = delete(KeyRow).filter_by(account_id=checked.id, kind="login")
            session.execute(logins.where(KeyRow.id != keep))

    def create_token(self, account: str, name: str, *, days: int | None = None) -> NewAccountKey:
        """An API token with all of the account's rights. Without `days`, it lasts until revoked."""
        if days is not None and not 1 <= days <= MAX_TOKEN_DAYS:
            raise VilodError(f"A token lasts 1 to {MAX_TOKEN_DAYS:,} days, or until it is revoked.")
        if not (name := short_text(name, "A token's name")):
            raise VilodError("Name the token after what will use it.")
        with self._db.write() as session:
            holder = account_named(session, account)
            if holder.disabled:
                raise VilodError(f"The account {holder.name} is disabled.")
            return issue(session, holder, "token", name, days)

    def of(self, account: str) -> list[AccountKey]:
        """Those that still work, newest first."""
        with self._db.read() as session:
            own = select(KeyRow).filter_by(account_id=account_named(session, account).id)
            rows = session.scalars(own.order_by(KeyRow.id.desc()))
            return [AccountKey.model_validate(r, from_attributes=True) for r in rows if _works(r)]

    def revoke(self, account: str, key_id: int) -> None:
        with self._db.write() as session:
            holder, key = account_named(session, account), session.get(KeyRow, key_id)
            if key is None or key.account_id != holder.id:
                raise NotFoundError(f"{holder.name} has no login or token {key_id}.")
            session.delete(key)

    def identify(self, secret: str) -> Identity | None:
        """Whose this login or token is, if it still works."""
        with self._db.read() as session:
            key = session.scalar(select(KeyRow).filter_by(digest=digest(secret)))
        if key is None or not _works(key):
            return None
        if time.time() - (key.used_at or 0) > USE_SECONDS:
            # On a full disk, people can still read and export.
            with suppress(StorageError), self._db.write() as session:
                session.execute(update(KeyRow).filter_by(id=key.id).values(used_at=time.time()))
        return Identity(
            name=key.account.name,
            administrator=key.account.administrator,
            key_id=key.id,
            key_kind=key.kind,
        )

    def _check(self, name: str, password: str, address: str, refusal: VilodError) -> AccountRow:
        with self._db.read() as session:
            account = find_account(session, name)
        with self._throttle.attempt(folded(name)[:MAX_TEXT], address):
            right = is_password(password, account.password_hash if account else None)
            if not right or account is None or account.disabled:
                raise refusal
        return account


def issue(
    session: Session, account: AccountRow, kind: KeyKind, name: str, days: int | None
) -> NewAccountKey:
    # The prefix lets a scanner for leaked secrets tell a token.
    secret, now = f"vilod_{new_secret()}", time.time()
    session.execute(delete(KeyRow).where(KeyRow.expires_at < now))
    row = KeyRow(
        account_id=account.id,
        kind=kind,
        name=name,
        digest=digest(secret),
        created_at=now,
        expires_at=days and now + days * DAY,
    )
    session.add(row)
    session.flush()
    return NewAccountKey(
        secret=secret, **{field: getattr(row, field) for field in AccountKey.model_fields}
    )


def _works(key: KeyRow) -> bool:
    return not key.account.disabled and (key.expires_at is None or key.expires_at > time.time())


def _still(session: Session, checked: AccountRow) -> AccountRow:
    """The account, unless it was reset or disabled while its password was being checked."""
    account = session.get_one(AccountRow, checked.id)
    if account.disabled or account.password_hash != checked.password_hash:
        raise SignInError(WRONG)
    return account
