"""Commands that bring data in, take it out and describe it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vilod.cli.common import DEFAULT_PROJECT, Folder, Json, counted, opened, show, tell
from vilod.core.vocabulary import Split

if TYPE_CHECKING:
    from vilod.project.import_report import AddReport

MAX_NOTES = 20


def add(
    sources: Annotated[
        list[Path], typer.Argument(help="Images, folders, or a data set's YAML or JSON file.")
    ],
    split: Annotated[
        Split | None, typer.Option(help="Put every image here, whatever the data set says.")
    ] = None,
    no_labels: Annotated[bool, typer.Option("--no-labels", help="Add the images alone.")] = False,
    empty_is_done: Annotated[
        bool,
        typer.Option(
            "--empty-is-done", help="Take a listed image without boxes as “nothing here”."
        ),
    ] = False,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Add images or a labelled data set. Adding again picks up what is new."""
    with opened(project) as current:
        reports = [
            current.add(
                source,
                split=split,
                labels=not no_labels,
                empty_is_done=empty_is_done,
            )
            for source in sources
        ]
    show(reports, as_json, describe_added(sources, reports))


def describe_added(sources: Sequence[Path], reports: Sequence["AddReport"]) -> str:
    lines = []
    for source, report in zip(sources, reports, strict=True):
        line = f"{source}: {counted(report.added, 'new image')}, {report.known:,} already known"
        if report.labeled:
            line += f"; {report.format} labels for {counted(report.labeled, 'image')}"
            line += f" ({counted(report.boxes, 'box', 'boxes')})"
        lines.append(line + ".")
        for note in report.notes[:MAX_NOTES]:
            lines.append(f"  {note.path}{f':{note.line}' if note.line else ''}: {note.message}")
        if len(report.notes) > MAX_NOTES:
            more = len(report.notes) - MAX_NOTES
            lines.append(f"  … and {more:,} more. `vilod add --json` lists them all.")
    return "\n".join(lines)


def export(
    format: Annotated[str, typer.Option(help="coco, yolo or voc.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Write the done images and their labels as a data set."""
    with opened(project) as current:
        report = current.export(format, out)
    for note in report.notes:
        tell(note)
    amount = f"{counted(report.images, 'image')} and {counted(report.boxes, 'box', 'boxes')}"
    show(report, as_json, f"Wrote {amount} to {report.folder}.")


def status(project: Folder = DEFAULT_PROJECT, as_json: Json = False) -> None:
    """Show where the project stands."""
    from vilod.cli.learning import describe_model

    with opened(project) as current:
        now = current.status()
    splits = ", ".join(f"{count:,} {name}" for name, count in now.splits.items())
    lines = [
        f"Project  {current.folder}",
        f"Images   {now.images:,} ({splits}); {now.embedded:,} mapped, {now.indexed:,} indexed",
        f"Labeled  {counted(now.labeled, 'image')}, {counted(now.boxes, 'box', 'boxes')}",
        f"Classes  {', '.join(now.classes) or 'none'}",
        f"Model    {describe_model(now.model) if now.model else 'none'}",
    ]
    if now.unreadable:
        lines.append(f"Problem  {counted(now.unreadable, 'file')} changed or gone since added")
    lines += [f"Failed   {job.kind}: {job.error}" for job in now.jobs if job.error]
    show(now, as_json, "\n".join(lines))


def config(
    changes: Annotated[list[str] | None, typer.Argument(metavar="[NAME=VALUE]...")] = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Show or change the project's settings."""
    if incomplete := [change for change in changes or [] if "=" not in change]:
        raise typer.BadParameter(f"Write {incomplete[0]}=VALUE.")
    with opened(project) as current:
        settings = current.configure(**dict(change.partition("=")[::2] for change in changes or []))
    show(settings, as_json, "\n".join(f"{name}={value}" for name, value in settings))
