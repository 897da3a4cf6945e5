"""Taking data sets and backups out."""

import shutil
import time
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from vilod.formats import FORMAT_NAMES
from vilod.project.records import Record
from vilod.project.transfer import downloads
from vilod.project.transfer.backups import BackupReport
from vilod.project.transfer.exporting import ExportReport
from vilod.server.context import (
    ONLY_LABELERS,
    AsOwner,
)
from vilod.server.tasks import Watched, WatchedAsAdministrator

router = APIRouter()


class ZipRequest(Record):
    format: str
    model_labels: bool = False
    tiles: bool = False


class ExportRequest(ZipRequest):
    folder: str
    link: bool = False


class BackupRequest(Record):
    images: bool = False


class ExportDownload(Record):
    download: str
    report: ExportReport


class BackupDownload(Record):
    download: str
    report: BackupReport


@router.get("/formats", dependencies=[ONLY_LABELERS])
def get_formats() -> list[str]:
    return list(FORMAT_NAMES)


@router.post("/exports")
def export_to_folder(project: WatchedAsAdministrator, wanted: ExportRequest) -> ExportReport:
    """Exports to this machine's disk. A relative folder lies in the project's `exports`."""
    elsewhere = wanted.folder.startswith("~/")
    out = wanted.folder if elsewhere else project.folder / "exports" / wanted.folder
    return project.export(
        wanted.format,
        out,
        link=wanted.link,
        model_labels=wanted.model_labels,
        tiles=wanted.tiles,
        index=False,
    )


@router.post("/downloads/export")
def prepare_export(project: Watched, wanted: ZipRequest) -> ExportDownload:
    """Packs an export, to be fetched once from `/downloads/{download}`."""
    with downloads.offered(project.workspace, wanted.format) as (download, file):
        report = project.export(
            wanted.format, file, model_labels=wanted.model_labels, tiles=wanted.tiles, index=False
        )
    return ExportDownload(download=download, report=report)


@router.post("/downloads/backup")
def prepare_backup(project: Watched, wanted: BackupRequest) -> BackupDownload:
    """Packs a backup, to be fetched once from `/downloads/{download}`."""
    what = f"backup-{time.strftime('%Y-%m-%d')}"
    with downloads.offered(project.workspace, what) as (download, file):
        return BackupDownload(download=download, report=project.backup(file, images=wanted.images))


@router.get("/downloads/{download}", response_class=FileResponse)
def get_download(project: AsOwner, download: str) -> FileResponse:
    return _send(downloads.find(project.workspace, download))


@router.get("/exports/{format}.zip", response_class=FileResponse)
def download_export(project: Watched, format: str, model_labels: bool = False) -> FileResponse:
    """Packs and fetches in one request, for scripts."""
    prepared = prepare_export(project, ZipRequest(format=format, model_labels=model_labels))
    return get_download(project, prepared.download)


def _send(file: Path) -> FileResponse:
    cleanup = BackgroundTask(shutil.rmtree, file.parent, ignore_errors=True)
    return FileResponse(file, filename=file.name, background=cleanup)
