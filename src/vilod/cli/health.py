"""Commands for duplicates, splits and files that have moved."""

from typing import TYPE_CHECKING, Annotated

import typer

from vilod.cli.common import DEFAULT_PROJECT, Folder, Json, Seed, counted, opened, show

if TYPE_CHECKING:
    from vilod.project.data.health_records import SplitReport

MAX_LISTED = 20


def duplicates(
    fix_leaks: Annotated[
        bool,
        typer.Option(
            "--fix-leaks", description="Move a held-out image to the split that has its copy."
        ),
    ] = False,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """List exact and near duplicates, and leaks between the splits."""
    with opened(project) as current:
        fixed = current.health.fix_leaks() if fix_leaks else None
        report = current.health.duplicates()
    lines = [describe_splits(fixed)] if fixed else []
    for group in report.groups[:MAX_LISTED]:
        lines.append(("Exact" if group.exact else "Near") + (", a leak:" if group.leak else ":"))
        lines += [f"  {image.split:<4}  {image.path}" for image in group.images]
    if len(report.groups) > MAX_LISTED:
        lines.append(f"… and {len(report.groups) - MAX_LISTED:,} more. `--json` lists them all.")
    exact = sum(group.exact for group in report.groups)
    lines.append(f"{counted(len(report.groups), 'group')} of duplicates, {exact:,} of them exact.")
    if leaked := [counted(n, f"{split} image") for split, n in report.leaked.items() if n]:
        lines.append(f"With a copy in another split: {' and '.join(leaked)}.")
        lines.append("`vilod duplicates --fix-leaks` moves them there.")
    show(report, as_json, "\n".join(lines))


def split(
    val: Annotated[float, typer.Option(metavar="SHARE", description="Of the done images.")] = 0.1,
    test: Annotated[float, typer.Option(metavar="SHARE", description="Of the done images.")] = 0.1,
    seed: Seed = None,
    anew: Annotated[
        bool, typer.Option("--anew", description="Also deal the images that are held out already.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", description="Only show the result.")
    ] = False,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Hold out validation and test images. Copies, tiles and frames stay together."""
    with opened(project) as current:
        report = current.health.split(val, test, seed=seed, anew=anew, dry_run=dry_run)
    show(report, as_json, describe_splits(report, "Would move" if dry_run else "Moved"))


def check(project: Folder = DEFAULT_PROJECT, as_json: Json = False) -> None:
    """Look for source files that have changed or vanished."""
    with opened(project) as current:
        problems = current.health.check_files()
    lines = [f"{problem.path}: {problem.problem}" for problem in problems[:MAX_LISTED]]
    if len(problems) > MAX_LISTED:
        lines.append(f"… and {len(problems) - MAX_LISTED:,} more. `--json` lists them all.")
    lines.append(
        f"{counted(len(problems), 'file')} changed or gone since added. Labels are kept; "
        "`vilod relink FOLDER` finds moved files."
        if problems
        else "Every file is as it was when it was added."
    )
    show(problems, as_json, "\n".join(lines))


def relink(
    folder: Annotated[
        str, typer.Argument(description="Where the images are now: a folder, or s3://…")
    ],
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Find images and videos that were moved or renamed, by their content."""
    with opened(project) as current:
        report = current.relink(folder)
    text = f"Found {counted(report.found, 'file')}; {report.missing:,} still missing or changed."
    show(report, as_json, text)


def describe_splits(report: SplitReport, verb: str = "Moved") -> str:
    lines = [f"{verb} {counted(report.moved, 'image')}."]
    for name, size in report.sizes.items():
        boxes = "".join(f", {label}: {count:,}" for label, count in size.boxes.items())
        lines.append(f"  {name:<4}  {counted(size.images, 'image')}, {size.labeled:,} done{boxes}")
    return "\n".join(lines + report.notes)
