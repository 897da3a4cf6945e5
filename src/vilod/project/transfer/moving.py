"""Moving a project's tables from SQLite to PostgreSQL."""

from contextlib import closing
from pathlib import Path

from vilod.core.progress import Progress, silent
from vilod.project.records import Record
from vilod.project.serving_lock import sole_server
from vilod.project.transfer.imports import one_at_a_time
from vilod.project.workspace import Workspace
from vilod.store.database import Database, postgres_url

BEFORE_MOVE = "before-move.db"


class MoveReport(Record):
    folder: str
    server: str
    schema_name: str
    rows: dict[str, int]
    """For each table, how many rows were copied and found equal. Empty if it was there already."""
    kept: str | None
    """The SQLite file as it was."""


def move_project(workspace: Workspace, progress: Progress = silent) -> MoveReport:
    with one_at_a_time(workspace, progress):
        return move_database(workspace.db, progress)


def move_database(db: Database, progress: Progress = silent) -> MoveReport:
    """Doing it again is harmless, so that an interrupted run over many projects can be repeated."""
    folder, rows = db.path.parent, {}
    if not db.signpost:
        with sole_server(folder):
            rows = db.move(progress, keep=folder / BEFORE_MOVE)
    assert db.signpost
    return MoveReport(
        folder=str(folder),
        server=db.signpost.server,
        schema_name=db.signpost.schema,
        rows=rows,
        kept=str(folder / BEFORE_MOVE) if rows else None,
    )


def settle(file: Path, progress: Progress = silent) -> None:
    """Puts a restored or forked SQLite file where a new project's tables would be."""
    with closing(Database(file, sqlite_only=True)) as db:
        if postgres_url():
            db.move(progress)
