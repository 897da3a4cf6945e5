"""Bringing images in, and taking that back."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from pydantic import Field

from vilod.core.errors import VilodError
from vilod.core.vocabulary import Split
from vilod.project.data.pieces import Cutting
from vilod.project.project import Project
from vilod.project.transfer import intake
from vilod.project.transfer.import_report import AddReport
from vilod.project.transfer.import_undo import UndoReport
from vilod.project.transfer.imports import PastImport
from vilod.server.context import (
    AsAdministrator,
    AsOwner,
    PathId,
)
from vilod.server.tasks import Watched, WatchedAsAdministrator

router = APIRouter()


class AddOptions(Cutting):
    """The options of `Project.add`."""

    split: Split | None = None
    labels: bool = True
    empty_is_done: bool = False
    dry_run: bool = False


class Source(AddOptions):
    path: str = Field(min_length=1)


@router.get("/folders")
def browse_folders(project: AsAdministrator, path: str | None = None) -> intake.Folder:
    return intake.browse(path, project.workspace.fence())


@router.post("/sources")
def add_source(project: WatchedAsAdministrator, source: Source) -> AddReport:
    """Adds a folder, zip or data set from this machine's disk, or from `s3://bucket/key`."""
    return _add(project, source.path, source)


@router.post("/sample")
def add_sample(project: Watched) -> AddReport:
    return _add(project, intake.sample_folder(project.workspace), AddOptions())


@router.post("/uploads/{upload}/files", status_code=204)
def upload_files(
    project: AsOwner,
    upload: str,
    files: list[UploadFile],
    paths: Annotated[list[str], Form()],
    offset: Annotated[int, Form(ge=0)] = 0,
) -> None:
    """Holds files under a fresh name `upload`, each at its entry of `paths`.

    A large file comes in pieces, each with the number of its bytes sent before as `offset`.
    """
    if len(files) != len(paths):
        raise VilodError("Each uploaded file needs one entry in `paths`.")
    for file, path in zip(files, paths, strict=True):
        intake.receive(project.workspace, upload, path, file.file, offset)


@router.post("/uploads/{upload}/add")
def add_upload(project: Watched, upload: str, options: AddOptions | None = None) -> AddReport:
    report = _add(project, intake.upload_folder(project.workspace, upload), options or AddOptions())
    if not report.dry_run:
        intake.discard(project.workspace, upload)
    return report


@router.delete("/uploads/{upload}", status_code=204)
def discard_upload(project: AsOwner, upload: str) -> None:
    """Drops an upload that was not added."""
    intake.discard(project.workspace, upload)


@router.get("/imports")
def get_imports(project: AsOwner) -> list[PastImport]:
    return project.imports.all()


@router.get("/imports/{import_id}")
def get_import_report(project: AsOwner, import_id: PathId) -> AddReport:
    return project.imports.report(import_id)


@router.post("/imports/{import_id}/undo")
def undo_import(project: Watched, import_id: PathId) -> UndoReport:
    report = project.imports.undo(import_id)
    project.background.catch_up()
    return report


def _add(project: Project, source: str | Path, options: AddOptions) -> AddReport:
    try:
        return project.add(source, **{n: getattr(options, n) for n in AddOptions.model_fields})
    finally:
        if not options.dry_run:  # An import that was stopped has stored some images.
            project.background.catch_up()
