"""Opening a project's database, and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event, inspect, text
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.orm import Session

from vilod.core.errors import VilodError

FILE_NAME = "vilod.db"
MIGRATIONS = Path(__file__).parent / "migrations"
NOT_WRITABLE = "Check that you may write to its folder."
ADVICE = {
    sqlite3.SQLITE_BUSY: "Another process is writing to it. Try again when that is done.",
    sqlite3.SQLITE_CANTOPEN: NOT_WRITABLE,
    sqlite3.SQLITE_READONLY: NOT_WRITABLE,
    sqlite3.SQLITE_FULL: "Free some space, then try again.",
    sqlite3.SQLITE_IOERR: "Check that its disk is connected and has free space.",
    sqlite3.SQLITE_CORRUPT: "Restore it from a backup.",
    sqlite3.SQLITE_NOTADB: "Restore it from a backup, or choose another project folder.",
}
"""For SQLite's errors that come from the machine, and not from a bug."""


class StorageError(VilodError):
    """The database can't be read or written at present. What was saved before is safe."""


class Database:
    """A SQLite file, brought up to the current schema when it is opened."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.engine = create_engine(
            URL.create("sqlite", database=str(path)), connect_args={"timeout": 60}, max_overflow=-1
        )
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)
        event.listen(self.engine, "handle_error", self._explain)
        self._writer = self.engine.execution_options(writing=True)
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One consistent view of the project. It never waits for a writer."""
        with Session(self.engine, expire_on_commit=False) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """A transaction that is on disk when the block ends, or leaves no trace."""
        with Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session

    def snapshot(self, target: Path) -> None:
        """Copies the database as it is at one moment. Writers need not wait."""
        with closing(self.engine.raw_connection()) as own, closing(sqlite3.connect(target)) as new:
            try:
                own.backup(new)
            except sqlite3.Error as error:
                raise StorageError(f"Can't copy the database {self.path}: {error}.") from error

    def close(self) -> None:
        self.engine.dispose()

    def _explain(self, context: ExceptionContext) -> None:
        error = context.original_exception
        # The low byte of an extended result code is its family.
        if advice := ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise StorageError(f"Can't use the database {self.path}: {error}. {advice}")

    def _migrate(self) -> None:
        # A migration's file name starts with its revision, so an up-to-date project opens
        # without the quarter of a second that importing Alembic takes.
        known = sorted(file.name.split("_")[0] for file in MIGRATIONS.glob("versions/[0-9]*.py"))
        with self.engine.connect() as connection:
            current = None
            if inspect(connection).has_table("alembic_version"):
                current = connection.scalar(text("SELECT version_num FROM alembic_version"))
        if current == known[-1]:
            return
        if current is not None and current not in known:
            raise VilodError(f"{self.path.parent} was written by a newer vilod. Upgrade vilod.")

        from alembic import command
        from alembic.config import Config

        with self._writer.begin() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `_begin` starts transactions, schema changes included.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "fullfsync=ON", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
    # Up to 32 MB. With the default of 2, a large import keeps rereading its indexes.
    connection.execute("PRAGMA cache_size=-32000")


def _begin(connection: Connection) -> None:
    # A writer takes the lock up front: SQLite refuses, without waiting, to turn a reader
    # into a writer after another process has written.
    writing = connection.get_execution_options().get("writing")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
