"""Opening the database of a project or a server, and its transactions."""

import os
import sqlite3
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Engine
from sqlalchemy.orm import Session

from vilod.core.errors import VilodError, needs_extra
from vilod.core.progress import Progress, silent
from vilod.disk.replacing import replacing
from vilod.store import copying
from vilod.store.backend import Backend, StorageError, revisions, upgrade
from vilod.store.sqlite import Signpost, SqliteFile, put_up, read_signpost

if TYPE_CHECKING:
    from vilod.store.postgres.schemas import Schema

__all__ = [
    "FILE_NAME",
    "MIGRATIONS",
    "TEAM_FILE",
    "URL_VARIABLE",
    "Database",
    "StorageError",
    "postgres_url",
]

FILE_NAME, TEAM_FILE = "vilod.db", "team.db"
MIGRATIONS = Path(__file__).parent / "migrations"
URL_VARIABLE = "VILOD_DATABASE_URL"


def postgres_url() -> str:
    """Empty without one. It is never stored, as it may hold a password."""
    return os.environ.get(URL_VARIABLE, "").strip()


class Database:
    """The tables that `path` holds or points to, brought up to date when they are opened.

    New ones are made in PostgreSQL if `VILOD_DATABASE_URL` is set, unless `sqlite_only`.
    """

    def __init__(
        self, path: Path, migrations: Path = MIGRATIONS, *, sqlite_only: bool = False
    ) -> None:
        self.path = path
        self.signpost: Signpost | None = None
        self._migrations = migrations
        self._file = SqliteFile(path)
        self._backend: Backend = self._file
        try:
            self._open(sqlite_only)
        except BaseException:
            self.close()
            raise

    @property
    def engine(self) -> Engine:
        return self._backend.engine

    def read(self) -> AbstractContextManager[Session]:
        """One consistent view. It never waits for a writer."""
        return self._backend.read()

    def write(self) -> AbstractContextManager[Session]:
        """The only writer's transaction. It is on disk when the block ends, or leaves no trace."""
        return self._backend.write()

    def snapshot(self, target: Path) -> None:
        """Copies the tables, as they are at one moment, to a SQLite file. Writers need not wait."""
        if not self.signpost:
            return self._file.snapshot(target)
        with (
            closing(Database(target, self._migrations, sqlite_only=True)) as new,
            new.write() as writing,
            self.read() as reading,
        ):
            copying.copy(reading.connection(), writing.connection())

    def move(self, progress: Progress = silent, *, keep: Path | None = None) -> dict[str, int]:
        """Moves the tables to PostgreSQL, and counts their rows. `keep` gets the old ones.

        One SQLite transaction spans the copy and swaps the tables for the signpost. So until it
        ends nothing has changed, and after it no process can write to the old place.
        """
        if self.signpost:
            raise VilodError(f"{self.path} is in PostgreSQL already, at {self.signpost.server}.")
        with (
            closing(_schema(None)) as schema,
            self._file.writer.begin() as source,
            schema.created() as target,
        ):
            upgrade(target, self._migrations)
            rows = copying.copy(source, target, progress)
            copying.compare(source, target, progress)
            if keep:
                with replacing(keep) as partial:
                    partial.touch(self.path.stat().st_mode)
                    self._file.snapshot(partial)
            copying.drop_tables(source)
            put_up(source, schema.signpost)
        with suppress(sqlite3.Error):  # It only gives space back.
            self._file.shrink()
        self._open(sqlite_only=False)
        return rows

    def damage(self, seconds: float | None = None) -> list[str] | None:
        """What is wrong with the SQLite file. None if nothing was found in so many seconds."""
        return self._file.damage(seconds)

    def shares_tables_with(self, other: Path) -> bool:
        """Whether another file points to the same schema, as a copy of this one does."""
        if not (self.signpost and other.is_file()) or other.samefile(self.path):
            return False
        with closing(SqliteFile(other)) as file:
            return file.signpost() == self.signpost

    def drop(self) -> None:
        """Deletes what lies in PostgreSQL. Call it before deleting the file."""
        if self.signpost:
            with closing(_schema(self.signpost)) as schema:
                schema.drop()

    def close(self) -> None:
        self._backend.close()
        self._file.close()

    def _open(self, sqlite_only: bool) -> None:
        self._refuse_newer(self._file.peek())
        current = self._file.revision()
        if current is None:
            self.signpost = self._file.signpost()
            if not self.signpost and postgres_url() and not sqlite_only:
                self.signpost = self._create_in_postgres()
        if self.signpost:
            if sqlite_only:
                raise VilodError(f"{self.path.name} holds no tables: it only points to PostgreSQL.")
            self._file.close()
            self._backend = _schema(self.signpost)
            if (current := self._backend.revision()) is None:
                raise StorageError(
                    f"{self.path} points to the schema {self.signpost.schema} at "
                    f"{self.signpost.server}. It is not in the database that {URL_VARIABLE} "
                    "names, or that user may not see it."
                )
        self._refuse_newer(current)
        self._backend.bring_up_to_date(self._migrations, current)

    def _refuse_newer(self, revision: str | None) -> None:
        if revision is not None and revision not in revisions(self._migrations):
            raise VilodError(
                f"{self.path.parent} was written by a newer vilod, and was left as it is. "
                "Upgrade vilod."
            )

    def _create_in_postgres(self) -> Signpost:
        with self._file.writer.begin() as own:
            if signpost := read_signpost(own):  # Another process was quicker.
                return signpost
            with closing(_schema(None)) as schema, schema.created() as connection:
                upgrade(connection, self._migrations)
                put_up(own, schema.signpost)
        return schema.signpost


def _schema(signpost: Signpost | None) -> Schema:
    """The schema that a signpost points to, or one with a new name."""
    if not postgres_url():
        where = f"The data is in PostgreSQL, at {signpost.server}. " if signpost else ""
        raise VilodError(
            f"{where}Set the variable {URL_VARIABLE} to postgresql://USER:PASSWORD@HOST/DATABASE."
        )
    try:
        import psycopg  # noqa: F401
    except ImportError as error:
        raise VilodError(needs_extra("PostgreSQL", "postgres")) from error
    from vilod.store.postgres.schemas import Schema

    return Schema(postgres_url(), signpost.schema if signpost else None)
