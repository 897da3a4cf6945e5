"""The options that every command takes, and how results and progress are shown."""

import sys
import time
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vilod.core.progress import Progress

if TYPE_CHECKING:
    from vilod.project.project import Project

DEFAULT_PROJECT = Path("vilod-project")
Folder = Annotated[
    Path,
    typer.Option(
        "--project", metavar="DIR", envvar="VILOD_PROJECT", description="The project's folder."
    ),
]
Json = Annotated[bool, typer.Option("--json", description="Print JSON alone on standard output.")]
Ray = Annotated[
    str | None,
    typer.Option(
        metavar="local|HOST:PORT",
        description="Run on Ray: one started here, or a cluster's head node. Default: VILOD_RAY.",
    ),
]
MAX_ID = 2**31 - 1
Seed = Annotated[int | None, typer.Option(ge=0, le=MAX_ID, description="The random seed.")]


def id_option(what: str, metavar: str = "ID") -> typer.models.OptionInfo:
    """Bounded, as a database fails on a number that is too large for it."""
    return typer.Option(metavar=metavar, ge=0, le=MAX_ID, description=what)


def assignments(given: list[str] | None) -> dict[str, str]:
    if incomplete := [text for text in given or [] if "=" not in text]:
        raise typer.BadParameter(f"Write {incomplete[0]}=VALUE.")
    return dict(text.partition("=")[::2] for text in given or [])


@contextmanager
def opened(folder: Path, ray: str | None = None) -> Generator[Project]:
    from vilod.project.project import Project

    with progress_display() as progress:
        with telling_if_new(folder):
            project = Project(folder, progress=progress, ray=ray)
        with project:
            yield project


@contextmanager
def telling_if_new(folder: Path) -> Generator[Path]:
    """For the block that opens the project. Yields its folder as an absolute path."""
    from vilod.project.workspace import absolute
    from vilod.store.database import FILE_NAME

    new = not (absolute(folder) / FILE_NAME).exists()
    yield absolute(folder)
    if new:
        tell(f"Started a new project in {absolute(folder).resolve()}.")


@contextmanager
def progress_display() -> Generator[Progress]:
    """A bar on a terminal; elsewhere, a line for each step."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    task = display.add_task("", visible=False)
    steps: list[str] = []

    def report(step: str, done: int, total: int) -> None:
        if step not in steps and not console.is_terminal:
            tell(f"{step}…")
        if steps[-1:] != [step]:
            steps.append(step)
            display.reset(task, description=step, visible=True)
        display.update(task, completed=done, total=total or None)

    with display:
        yield report


def tell(message: str) -> None:
    """A line for the person, apart from the result."""
    print(message, file=sys.stderr, flush=True)


def show(result: object, as_json: bool, text: str) -> None:
    from pydantic_core import to_json

    print(to_json(result, ensure_ascii=True).decode() if as_json else text)


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def moment(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))
