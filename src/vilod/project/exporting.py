"""Writing a project's done images as a data set."""

from pathlib import Path

from vilod.core.errors import VilodError
from vilod.core.progress import Progress, silent
from vilod.project.records import Record
from vilod.project.workspace import Workspace


class ExportReport(Record):
    format: str
    folder: str
    images: int
    boxes: int
    notes: list[str]


def export_dataset(
    workspace: Workspace, format: str, out: Path, *, progress: Progress = silent
) -> ExportReport:
    raise VilodError(f"Can't export the format {format!r}.")
