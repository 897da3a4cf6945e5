"""Which version is served, and with what settings."""

from collections.abc import Mapping

from sqlalchemy.orm import Session

from vilod.core.errors import ConflictError
from vilod.project.serving.records import ServingSettings
from vilod.project.workspace import Workspace
from vilod.store.schema import EndpointRow


def endpoint(workspace: Workspace, session: Session) -> EndpointRow:
    """To change it, add it to the session: a project has no row until then."""
    row = session.get(EndpointRow, workspace.id)
    return row or EndpointRow(project_id=workspace.id, version=None, settings={})


def read_endpoint(workspace: Workspace) -> tuple[int | None, ServingSettings]:
    with workspace.db.read() as session:
        row = endpoint(workspace, session)
    return row.version, ServingSettings(**row.settings)


def require_served(version: int | None) -> int:
    if version is None:
        raise ConflictError("No model is served. The project's owner has to choose a version.")
    return version


def change_endpoint(workspace: Workspace, changes: Mapping[str, object]) -> None:
    with workspace.db.write() as session:
        row = endpoint(workspace, session)
        new = ServingSettings.parsed(row.settings | dict(changes))
        row.settings = new.model_dump(exclude_unset=True)
        session.add(row)
        if new.keep:
            # The labels now grow without end. An owner who chose otherwise is not overruled.
            project = workspace.row(session)
            project.settings = {"bounded_rounds": True} | project.settings
