"""The command that checks a project and the installation."""

from typing import TYPE_CHECKING, Annotated

import typer

from vilod.cli.common import DEFAULT_PROJECT, Folder, Json, progress_display, show

if TYPE_CHECKING:
    from vilod.project.upkeep.records import Checkup

Thorough = Annotated[
    bool, typer.Option("--thorough", description="Read every file, in place of samples.")
]
Fix = Annotated[
    bool, typer.Option("--fix", description="Remove damaged cache files and leftovers.")
]


def doctor(
    thorough: Thorough = False,
    fix: Fix = False,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Check the project and the installation. Exits with 1 if there is a problem."""
    import vilod

    with progress_display() as progress:
        checkup = vilod.doctor(project, thorough=thorough, fix=fix, progress=progress)
    end_with(checkup, as_json)


def end_with(checkup: Checkup, as_json: bool) -> None:
    lines, width = [], max(len(check.subject) for check in checkup.checks) + 1
    for check in checkup.checks:
        lines.append(f"{check.state:<8} {check.subject:<{width}} {check.found}")
        lines += [f"{'':<8} {'':<{width}} {check.advice}"] * bool(check.advice)
    show(checkup, as_json, "\n".join(lines))
    raise typer.Exit(0 if checkup.healthy else 1)
