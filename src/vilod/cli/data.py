"""Commands that bring data in, take it out and describe it."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vilod.cli.common import (
    DEFAULT_PROJECT,
    Folder,
    Json,
    assignments,
    counted,
    opened,
    show,
    tell,
    telling_if_new,
)
from vilod.core.vocabulary import Split

if TYPE_CHECKING:
    from vilod.project.transfer.import_report import AddReport

MAX_NOTES = 10
HEADINGS = {
    "conflict": "Conflicts",
    "left_out": "Left out",
    "converted": "Converted",
    "warning": "To check",
}


def add(
    sources: Annotated[
        list[str],
        typer.Argument(
            description="Images, videos, folders, zips or label files, here or at s3://…"
        ),
    ],
    split: Annotated[
        Split | None, typer.Option(description="Put every image here, whatever the data set says.")
    ] = None,
    no_labels: Annotated[
        bool, typer.Option("--no-labels", description="Add the images alone.")
    ] = False,
    empty_is_done: Annotated[
        bool,
        typer.Option(
            "--empty-is-done", description="Take a listed image without boxes as “nothing here”."
        ),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", description="Report what would happen, and change nothing.")
    ] = False,
    every: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", description="Between a video's frames. Default: 1."),
    ] = None,
    change: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE", description="Take a frame once this share of it has changed."
        ),
    ] = None,
    tile: Annotated[
        int | None,
        typer.Option(metavar="PIXELS", description="Cut larger images into tiles of this side."),
    ] = None,
    overlap: Annotated[
        int | None,
        typer.Option(metavar="PIXELS", description="Of tiles. Default: a fifth of their side."),
    ] = None,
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
                dry_run=dry_run,
                every=every,
                change=change,
                tile=tile,
                overlap=overlap,
            )
            for source in sources
        ]
    show(reports, as_json, describe_added(reports))


def describe_added(reports: Sequence[AddReport], most: int = MAX_NOTES) -> str:
    """With at most `most` notes of each kind."""
    lines = []
    for report in reports:
        line = f"{report.source}: {counted(report.added, 'new image')}"
        if report.splits.keys() - {"pool"}:
            line += f" ({', '.join(f'{n:,} {split}' for split, n in report.splits.items())})"
        line += f", {report.known:,} already known"
        if report.labeled:
            line += f"; {report.format} labels for {counted(report.labeled, 'image')}"
            line += f" ({counted(report.boxes, 'box', 'boxes')})"
        lines.append(line + ".")
        if report.new_classes:
            lines.append(f"  New classes: {', '.join(report.new_classes)}")
        lines += [f"  {note.message}" for note in report.notes if note.kind == "summary"]
        for kind, heading in HEADINGS.items():
            notes = [note for note in report.notes if note.kind == kind]
            lines += [f"  {heading}:"] * bool(notes)
            for note in notes[:most]:
                place = f"{note.path}:{note.line}" if note.line else note.path
                lines.append(f"    {place}: {note.message}")
            if len(notes) > most:
                how = f"vilod imports --report {report.id}" if report.id else "--json"
                lines.append(f"    … and {len(notes) - most:,} more. `{how}` lists them all.")
        if report.dry_run:
            lines.append("  This was a dry run. Nothing has changed.")
    return "\n".join(lines)


def export(
    format: Annotated[
        str, typer.Option(description="coco, yolo, voc, cvat, labelstudio, labelme or csv.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", description="A new or empty folder, or a .zip.")
    ],
    link: Annotated[
        bool, typer.Option("--link", description="Link to the images instead of copying them.")
    ] = False,
    model_labels: Annotated[
        bool,
        typer.Option(
            "--model-labels", description="Also what a model has labelled, marked by a score."
        ),
    ] = False,
    tiles: Annotated[
        bool, typer.Option("--tiles", description="Write tiles as they are, not as whole images.")
    ] = False,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Write the done images and their labels as a data set."""
    with opened(project) as current:
        report = current.export(format, out, link=link, model_labels=model_labels, tiles=tiles)
    for note in report.notes:
        tell(note)
    amount = f"{counted(report.images, 'image')} and {counted(report.boxes, 'box', 'boxes')}"
    text = f"Wrote {amount} to {report.folder}."
    if report.by_model:
        text += f" A model labelled {report.by_model:,} of the images."
    show(report, as_json, text)


def status(project: Folder = DEFAULT_PROJECT, as_json: Json = False) -> None:
    """Show where the project stands."""
    from vilod.cli.learning import describe_model
    from vilod.project.status import read_status
    from vilod.project.workspace import Workspace

    # Without the rest of the Python API, whose import takes longer than the answer.
    with telling_if_new(project) as folder, closing(Workspace(folder)) as current:
        now = read_status(current)
    splits = ", ".join(f"{count:,} {name}" for name, count in now.splits.items())
    lines = [
        f"Project  {current.folder}",
        f"Images   {now.images:,} ({splits}); {now.embedded:,} mapped, {now.indexed:,} indexed",
        f"Labeled  {counted(now.labeled, 'image')}, {counted(now.boxes, 'box', 'boxes')}",
        f"Classes  {', '.join(now.classes) or 'none'}",
        f"Model    {describe_model(now.model) if now.model else 'none'}",
    ]
    if now.model_labeled:
        lines.insert(3, f"By model {counted(now.model_labeled, 'image')}")
    if now.unreadable:
        files = counted(now.unreadable, "file")
        lines.append(f"Problem  {files} changed or gone. `vilod check` looks again and lists them.")
    lines += [f"Failed   {job.kind}: {job.error}" for job in now.jobs if job.error]
    show(now, as_json, "\n".join(lines))


def config(
    changes: Annotated[list[str] | None, typer.Argument(metavar="[NAME=VALUE]...")] = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Show or change the project's settings."""
    wanted = assignments(changes)
    with opened(project) as current:
        settings = current.configure(**wanted)
    show(settings, as_json, "\n".join(f"{name}={value}" for name, value in settings))
