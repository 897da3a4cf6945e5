"""An exported model for a browser to fetch. The worker packs it, as tracing needs PyTorch."""

import shutil
import uuid
from collections.abc import Callable
from pathlib import Path

from sqlalchemy import select

from vilod.core.errors import NotFoundError, VilodError
from vilod.media.scan import EXPORT_MANIFEST
from vilod.project.background import Background
from vilod.project.records import Record
from vilod.project.transfer import downloads
from vilod.project.transfer.scratch import scratch
from vilod.project.workspace import Workspace
from vilod.store.schema import JobRow

JOB = "ship"


class ModelDownload(Record):
    download: str
    """Once it is ready, `/downloads/{download}` gives the zip."""
    ready: bool


def ask(background: Background, version: int) -> ModelDownload:
    # Waiting jobs of a kind become one, so each download is an argument of its own.
    key = uuid.uuid4().hex
    background.submit(JOB, asked=True, **{key: version})
    return ModelDownload(download=key, ready=False)


def pack(workspace: Workspace, key: str, version: int, export: Callable[[Path], object]) -> None:
    with (
        scratch(workspace) as folder,
        downloads.offered(workspace, f"model-{version}", key) as (_, file),
    ):
        export(folder / "model")
        (folder / "model" / EXPORT_MANIFEST).unlink()
        packed = shutil.make_archive(str(folder / "model"), "zip", folder / "model")
        file.parent.mkdir(exist_ok=True)
        Path(packed).replace(file)


def state(workspace: Workspace, key: str) -> ModelDownload:
    # The jobs are read first: one that ends in between has left its file.
    with workspace.db.read() as session:
        jobs = session.scalars(select(JobRow).filter_by(project_id=workspace.id, kind=JOB)).all()
    job = next((job for job in jobs if key in job.arguments), None)
    try:
        downloads.find(workspace, key)
    except NotFoundError:
        if job is None:
            raise
        if job.state == "failed":
            raise VilodError(job.error) from None
        return ModelDownload(download=key, ready=False)
    return ModelDownload(download=key, ready=True)
