"""A SQLite file. It holds the tables, or a signpost to their schema in PostgreSQL."""

import sqlite3
import threading
import time
from collections.abc import Generator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import (
    URL,
    Column,
    Connection,
    MetaData,
    String,
    Table,
    create_engine,
    event,
    inspect,
)
from sqlalchemy.engine import ExceptionContext

from vilod.store.backend import BUSY, VERSION_TABLE, WAIT_SECONDS, Backend, StorageError

NOT_WRITABLE = "Check that you may write to its folder."
ADVICE = {
    sqlite3.SQLITE_BUSY: BUSY,
    sqlite3.SQLITE_CANTOPEN: NOT_WRITABLE,
    sqlite3.SQLITE_READONLY: NOT_WRITABLE,
    sqlite3.SQLITE_FULL: "Free some space, then try again.",
    sqlite3.SQLITE_IOERR: "Check that its disk is connected and has free space.",
    sqlite3.SQLITE_CORRUPT: "Restore it from a backup.",
    sqlite3.SQLITE_NOTADB: "Restore it from a backup, or choose another project folder.",
}
"""For SQLite's errors that come from the machine, and not from a bug."""

SIGNPOST = Table("in_postgresql", MetaData(), Column("server", String), Column("schema", String))


class Signpost(NamedTuple):
    server: str
    """For messages alone, and without the password."""
    schema: str


class SqliteFile(Backend):
    def __init__(self, path: Path) -> None:
        url = URL.create("sqlite", database=str(path))
        engine = create_engine(url, connect_args={"timeout": WAIT_SECONDS}, max_overflow=-1)
        event.listen(engine, "connect", _configure)
        event.listen(engine, "begin", _begin)
        event.listen(engine, "handle_error", self._explain)
        super().__init__(engine)
        self.path = path

    def peek(self) -> str | None:
        """The revision, if it can be read without a change to the file or its log."""
        # An ordinary connection folds a killed writer's log into the file when it closes, and a
        # read-only one leaves a new log behind.
        mode = "mode=ro" if Path(f"{self.path}-wal").exists() else "immutable=1"
        uri = f"{self.path.absolute().as_uri()}?{mode}"
        with suppress(sqlite3.Error, TypeError), closing(sqlite3.connect(uri, uri=True)) as db:
            return str(db.execute(f"SELECT version_num FROM {VERSION_TABLE}").fetchone()[0])
        return None

    def signpost(self) -> Signpost | None:
        with self.engine.connect() as connection:
            return read_signpost(connection)

    def snapshot(self, target: Path) -> None:
        with closing(self.engine.raw_connection()) as own, closing(sqlite3.connect(target)) as new:
            try:
                own.backup(new)
            except sqlite3.Error as error:
                raise StorageError(f"Can't copy the database {self.path}: {error}.") from error

    def damage(self, seconds: float | None) -> list[str] | None:
        """What SQLite finds wrong with the file. None if it has found nothing when time is up."""
        with closing(sqlite3.connect(self.path, timeout=WAIT_SECONDS)) as db:
            timer = threading.Timer(seconds or threading.TIMEOUT_MAX, db.interrupt)
            timer.start()
            try:
                found = db.execute(f"PRAGMA {'quick' if seconds else 'integrity'}_check(1)")
                return [line.splitlines()[-1] for (line,) in found if line != "ok"]
            except sqlite3.DatabaseError as error:
                return None if error.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT else [str(error)]
            finally:
                timer.cancel()
                timer.join()

    def shrink(self) -> None:
        with closing(self.engine.raw_connection()) as own:
            own.cursor().execute("VACUUM")

    @contextmanager
    def _migrating(self) -> Generator[Connection]:
        # To alter a table, Alembic builds it anew. Dropping the old one must delete nothing else.
        with self.writer.execution_options(unchecked=True).begin() as connection:
            try:
                before = _dangling(connection)
                yield connection
                if _dangling(connection) > before:
                    raise StorageError(f"Upgrading {self.path} failed, so it is as it was.")
            finally:
                connection.detach()  # So that it serves no other transaction.

    def _explain(self, context: ExceptionContext) -> None:
        error = context.original_exception
        # The low byte of an extended result code is its family.
        if advice := ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise StorageError(f"Can't use the database {self.path}: {error}. {advice}")
        if str(error).startswith("no such table") and self.signpost():
            raise StorageError(f"{self.path} has moved to PostgreSQL. Start vilod again.")


def read_signpost(connection: Connection) -> Signpost | None:
    if not inspect(connection).has_table(SIGNPOST.name):
        return None
    return Signpost(*connection.execute(SIGNPOST.select()).one())


def put_up(connection: Connection, signpost: Signpost) -> None:
    SIGNPOST.create(connection)
    connection.execute(SIGNPOST.insert(), signpost._asdict())


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `_begin` starts transactions, schema changes included.
    _use_wal(connection)
    for pragma in ("synchronous=FULL", "fullfsync=ON", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
    # Up to 32 MB. With the default of 2, a large import keeps rereading its indexes.
    connection.execute("PRAGMA cache_size=-32000")
    connection.execute("PRAGMA case_sensitive_like=ON")  # As in PostgreSQL.


def _use_wal(connection: sqlite3.Connection) -> None:
    # When two processes switch a new file at once, SQLite refuses one without letting it wait.
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _dangling(connection: Connection) -> int:
    return len(connection.exec_driver_sql("PRAGMA foreign_key_check").all())


def _begin(connection: Connection) -> None:
    # A writer takes the lock up front: SQLite refuses, without waiting, to turn a reader
    # into a writer after another process has written.
    options = connection.get_execution_options()
    if options.get("unchecked"):
        connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writing") else "BEGIN")
