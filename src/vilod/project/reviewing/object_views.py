"""What the worker has worked out about the objects, kept for the server to show."""

from sqlalchemy.orm import Session

from vilod.project.records import Record
from vilod.project.workspace import Workspace
from vilod.store.schema import ObjectViewRow


def read_view[View: Record](session: Session, kind: type[View]) -> View | None:
    row = session.get(ObjectViewRow, kind.__name__)
    return kind(**row.content) if row else None


def keep_view(workspace: Workspace, session: Session, view: Record) -> None:
    session.merge(ObjectViewRow(name=type(view).__name__, content=view.model_dump(mode="json")))
    workspace.touch(session, "objects")
