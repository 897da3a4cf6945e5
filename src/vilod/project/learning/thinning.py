"""Automatic training leaves a version for nearly every label. Few of their files are kept."""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import select

from vilod.project.workspace import Workspace
from vilod.store.schema import ModelRow

LATEST = 5
ROUNDS = 20
"""So many rounds keep their last automatic version."""


def model_file(workspace: Workspace, version: int) -> Path:
    return workspace.folder / "models" / f"{version}.safetensors"


def files_lock(workspace: Workspace) -> FileLock:
    """While it is held, no model's file is deleted."""
    return FileLock(workspace.folder / ".models.lock")


def thin_out(workspace: Workspace) -> None:
    with workspace.db.read() as session:
        summaries = session.execute(select(ModelRow.version, ModelRow.summary).order_by("version"))
        automatic = {version: summary for version, summary in summaries if summary.get("automatic")}
    ends = {summary["round"]: version for version, summary in automatic.items()}
    kept = {*list(automatic)[-LATEST:], *list(ends.values())[-ROUNDS:]}
    spare = [v for v in automatic if v not in kept and model_file(workspace, v).exists()]
    if not spare:
        return
    with suppress(Timeout), files_lock(workspace).acquire(timeout=0):
        with workspace.db.write() as session:
            rows = session.scalars(select(ModelRow).where(ModelRow.version.in_(spare)))
            # Someone may have chosen one meanwhile.
            gone = [row for row in rows if row.summary["automatic"]]
            for row in gone:
                row.summary = row.summary | {"thinned": True}
        for row in gone:
            model_file(workspace, row.version).unlink(missing_ok=True)
