"""Commands that keep work safe: past imports and their undo, backups, restoring and moving."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vilod.cli.common import (
    DEFAULT_PROJECT,
    Folder,
    Json,
    counted,
    id_option,
    moment,
    opened,
    progress_display,
    show,
)
from vilod.cli.data import MAX_NOTES, describe_added

if TYPE_CHECKING:
    from vilod.project.transfer.import_undo import UndoReport
    from vilod.project.transfer.imports import PastImport
    from vilod.project.transfer.moving import MoveReport


def imports(
    report: Annotated[int | None, id_option("Show an import's whole report.")] = None,
    undo: Annotated[int | None, id_option("Take an import back. Later work stays.")] = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """List past imports, or undo one."""
    result: object
    with opened(project) as current:
        if undo is not None:
            result = undone = current.imports.undo(undo)
            text = _describe_undone(undone)
        elif report is not None:
            result = added = current.imports.report(report)
            text = describe_added([added], most=len(added.notes))
        else:
            result = past = current.imports.all()
            text = "\n".join(map(_describe_past, past)) or "Nothing was imported yet."
    show(result, as_json, text)


def _describe_past(past: PastImport) -> str:
    state = " (undone)" if past.undone else "" if past.finished else " (unfinished)"
    amount = f"{counted(past.added, 'new image')}, labels for {past.labeled + past.drafts:,}"
    return f"{past.id:>3}  {moment(past.at)}  {past.source}: {amount}{state}"


def _describe_undone(report: UndoReport) -> str:
    lines = [f"Removed {counted(report.removed, 'image')}, and put back {report.restored:,}."]
    if report.removed_classes:
        lines.append(f"Removed classes: {', '.join(report.removed_classes)}")
    if report.kept:
        lines.append(f"Kept {counted(len(report.kept), 'image')} with later work:")
        lines += [f"  {name}" for name in report.kept[:MAX_NOTES]]
        lines += ["  …"] * (len(report.kept) > MAX_NOTES)
    return "\n".join(lines)


def backup(
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", description="Default: PROJECT-backup-TIME.zip here."),
    ] = None,
    images: Annotated[
        bool,
        typer.Option("--images", description="Include the images outside the project's folder."),
    ] = False,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Write the project as one zip. It may be running."""
    _require_project(project)
    with opened(project) as current:
        name = f"{current.folder.name}-backup-{time.strftime('%Y-%m-%d-%H%M%S')}.zip"
        report = current.backup(out or name, images=images)
    lines = [f"Wrote {report.file} ({report.bytes / 1e6:,.1f} MB)."]
    if report.outside:
        amount = counted(report.outside, "source file")
        lines.append(f"Not included: {amount} outside the project. --images includes them.")
    if report.missing:
        lines.append(f"Gone: {counted(len(report.missing), 'file')}, such as {report.missing[0]}")
    show(report, as_json, "\n".join(lines))


def restore(
    file: Annotated[Path, typer.Argument(description="A zip that `vilod backup` wrote.")],
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Make a project from a backup, in a new or empty folder."""
    from vilod.project.project import Project

    with progress_display() as progress, Project.restore(file, project, progress=progress) as new:
        now = new.status()
    amount = f"{counted(now.images, 'image')}, {now.labeled:,} of them done"
    show(now, as_json, f"Restored {amount}, to {new.folder}.")


def move(project: Folder = DEFAULT_PROJECT, as_json: Json = False) -> None:
    """Move the project's tables to the PostgreSQL that VILOD_DATABASE_URL names."""
    _require_project(project)
    with opened(project) as current:
        report = current.move()
    show(report, as_json, describe_moved(report))


def describe_moved(report: MoveReport) -> str:
    place = f"{report.server}, in the schema {report.schema_name}"
    if not report.kept:
        return f"{report.folder} is at {place}, already."
    return (
        f"Moved {counted(sum(report.rows.values()), 'row')} of {report.folder} to {place}, "
        f"and found each equal.\nThe old tables are in {report.kept}, which you may delete."
    )


def _require_project(folder: Path) -> None:
    from vilod.store.database import FILE_NAME

    if not (folder.expanduser() / FILE_NAME).exists():
        raise typer.BadParameter(f"There is no project in {folder}.", param_hint="--project")
