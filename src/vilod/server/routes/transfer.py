"""Bringing images in, and taking data sets out."""

import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from fastapi.responses import FileResponse
from pydantic import Field
from starlette.background import BackgroundTask

from vilod.core.errors import VilodError
from vilod.formats import FORMAT_NAMES
from vilod.project import intake
from vilod.project.exporting import ExportReport
from vilod.project.import_report import AddReport
from vilod.project.project import Project
from vilod.project.records import Record
from vilod.server.context import Current

router = APIRouter()


class Source(Record):
    path: str = Field(min_length=1)


class ExportRequest(Record):
    format: str
    folder: str


@router.get("/folders")
def browse_folders(path: str | None = None) -> intake.Folder:
    return intake.browse(path)


@router.post("/sources")
def add_source(project: Current, source: Source) -> AddReport:
    """Adds a folder or data set from this machine's disk."""
    return _add(project, source.path)


@router.post("/sample")
def add_sample(project: Current) -> AddReport:
    return _add(project, intake.sample_folder(project.workspace))


@router.post("/uploads/{upload}/files", status_code=204)
def upload_files(
    project: Current, upload: str, files: list[UploadFile], paths: Annotated[list[str], Form()]
) -> None:
    """Keeps files in the project under a fresh name `upload`, each at its entry of `paths`."""
    if len(files) != len(paths):
        raise VilodError("Each uploaded file needs one entry in `paths`.")
    for file, path in zip(files, paths, strict=True):
        intake.receive(project.workspace, upload, path, file.file)


@router.post("/uploads/{upload}/add")
def add_upload(project: Current, upload: str) -> AddReport:
    return _add(project, intake.upload_folder(project.workspace, upload))


@router.get("/formats")
def get_formats() -> list[str]:
    return list(FORMAT_NAMES)


@router.post("/exports")
def export_to_folder(project: Current, wanted: ExportRequest) -> ExportReport:
    """Exports to this machine's disk. A relative folder lies in the project's `exports`."""
    elsewhere = wanted.folder.startswith("~/")
    out = wanted.folder if elsewhere else project.folder / "exports" / wanted.folder
    return project.export(wanted.format, out)


@router.get("/exports/{format}.zip", response_class=FileResponse)
def download_export(project: Current, format: str) -> FileResponse:
    scratch = Path(tempfile.mkdtemp(prefix=".download-", dir=project.folder))
    try:
        project.export(format, scratch / "set")
        # Images are compressed already.
        with zipfile.ZipFile(scratch / "set.zip", "w", strict_timestamps=False) as archive:
            for file in sorted((scratch / "set").rglob("*")):
                archive.write(file, file.relative_to(scratch / "set"))
    except BaseException:
        shutil.rmtree(scratch)
        raise
    cleanup = BackgroundTask(shutil.rmtree, scratch)
    name = f"{project.folder.name}-{format}.zip"
    return FileResponse(scratch / "set.zip", filename=name, background=cleanup)


def _add(project: Project, source: str | Path) -> AddReport:
    report = project.add(source)
    project.background.catch_up()
    return report
