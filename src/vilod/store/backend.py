"""What SQLite and PostgreSQL have in common here: transactions, migrations and one error."""

import sqlite3
import threading
from collections.abc import Generator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, event, inspect
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session, SessionTransaction
from sqlalchemy.orm.exc import StaleDataError

from vilod.core.errors import VilodError

WAIT_SECONDS = 60
BUSY = "Another process is writing to it. Try again when that is done."
VERSION_TABLE = "alembic_version"

_upgrading = threading.Lock()
"""Alembic keeps the running migration in global variables."""


class StorageError(VilodError):
    """The database can't be read or written at present. What was saved before is safe."""


class OvertakenError(VilodError):
    """What a write refers to was removed after it had been read. Nothing of it was stored."""


class _Writing(Session):
    """Writes only to tables of the revision that this process opened."""


@event.listens_for(_Writing, "after_begin")
def _require_revision(session: Session, _: SessionTransaction, connection: Connection) -> None:
    if _revision(connection) != session.info["revision"]:
        raise StorageError("A newer vilod has upgraded this project meanwhile. Start vilod again.")


class Backend:
    """The tables of one project or server. Each has one writer at a time, across processes."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.writer = engine.execution_options(writing=True)
        self._current: str | None = None

    @contextmanager
    def read(self) -> Generator[Session]:
        with Session(self.engine, expire_on_commit=False) as session:
            yield session

    @contextmanager
    def write(self) -> Generator[Session]:
        session = _Writing(self.writer, expire_on_commit=False, info={"revision": self._current})
        try:
            with session, session.begin():
                yield session
        except (IntegrityError, StaleDataError) as error:
            if isinstance(error, IntegrityError) and not _lacks_a_row(error.orig):
                raise
            raise OvertakenError("Images were removed during this work. Try again.") from error

    def close(self) -> None:
        self.engine.dispose()

    def revision(self) -> str | None:
        with self.engine.connect() as connection:
            return _revision(connection) if inspect(connection).has_table(VERSION_TABLE) else None

    def bring_up_to_date(self, migrations: Path, current: str | None) -> None:
        """In one transaction, so that a kill leaves the old tables as they were."""
        self._current = revisions(migrations)[-1]
        if current != self._current:
            with self._migrating() as connection:
                upgrade(connection, migrations)

    def _migrating(self) -> AbstractContextManager[Connection]:
        return self.writer.begin()


def _lacks_a_row(error: object) -> bool:
    code = getattr(error, "sqlite_errorcode", None) or getattr(error, "sqlstate", None)
    return code in (sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY, "23503")


def _revision(connection: Connection) -> str:
    return str(connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar())


def revisions(migrations: Path) -> list[str]:
    # A migration's file name starts with its revision, so an up-to-date project opens
    # without the quarter of a second that importing Alembic takes.
    return sorted(file.name.split("_")[0] for file in migrations.glob("versions/[0-9]*.py"))


def upgrade(connection: Connection, migrations: Path) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(migrations).replace("%", "%%"))
    with _upgrading:
        command.upgrade(config, "head")
