"""Taking images out of a project, with every row that names them."""

from collections.abc import Sequence

from sqlalchemy import Column, delete, select, update
from sqlalchemy.orm import Session

from vilod.project.workspace import Workspace
from vilod.store.schema import BoxRow, ChangeRow, ImageRow, JobRow, Row


def remove_images(workspace: Workspace, session: Session, ids: Sequence[int]) -> None:
    for column in references(ImageRow):
        session.execute(delete(column.table).where(column.in_(ids)))
    session.execute(delete(ImageRow).where(ImageRow.id.in_(ids)))
    if ids:
        restart_jobs(workspace, session)
    for part in ("labels", "map", "predictions", "suggestions", "objects"):
        workspace.touch(session, part)


def restart_jobs(workspace: Workspace, session: Session) -> None:
    """A job in flight may hold what was just removed. Without its lease it starts again."""
    running = update(JobRow).filter_by(project_id=workspace.id, state="running")
    session.execute(running.values(state="queued", worker=None, attempts=0))


def references(target: type[Row]) -> list[Column[int]]:
    """The columns that point at a table, in an order in which their rows can be deleted."""
    return [
        key.parent
        for table in reversed(Row.metadata.sorted_tables)
        for key in table.foreign_keys
        if key.column.table is target.__table__ and table is not target.__table__
    ]


def worked_on(session: Session, ids: Sequence[int]) -> set[int]:
    """The images that hold anybody's work besides labels: a row of any table with an author."""
    labels = (BoxRow.__table__, ChangeRow.__table__)
    columns = [c for c in references(ImageRow) if "author_id" in c.table.c]
    queries = [select(c).where(c.in_(ids)) for c in columns if c.table not in labels]
    return {image_id for query in queries for image_id in session.scalars(query)}
