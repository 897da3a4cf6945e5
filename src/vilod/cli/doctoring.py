"""The command that checks a project and the installation."""

from typing import Annotated

import typer

from vilod.cli.common import DEFAULT_PROJECT, Folder, Json, progress_display, show


def doctor(
    thorough: Annotated[
        bool, typer.Option("--thorough", help="Read every file, in place of samples.")
    ] = False,
    fix: Annotated[
        bool, typer.Option("--fix", help="Remove damaged cache files and leftovers.")
    ] = False,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Check the project and the installation. Exits with 1 if there is a problem."""
    import vilod

    with progress_display() as progress:
        checkup = vilod.doctor(project, thorough=thorough, fix=fix, progress=progress)
    lines = []
    for check in checkup.checks:
        lines.append(f"{check.state:<8} {check.subject:<16} {check.found}")
        lines += [f"{'':<25} {check.advice}"] * bool(check.advice)
    show(checkup, as_json, "\n".join(lines))
    raise typer.Exit(0 if checkup.healthy else 1)
