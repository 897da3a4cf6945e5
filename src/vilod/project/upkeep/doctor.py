"""Checking a project and the installation, also where the project can't be opened."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from vilod.core.errors import VilodError, message_of
from vilod.core.progress import Progress, silent
from vilod.project.project import Project
from vilod.project.upkeep import installation
from vilod.project.upkeep.examining import Examination
from vilod.project.upkeep.records import Check, Checkup, checked
from vilod.project.workspace import Location, absolute
from vilod.store.database import FILE_NAME, TEAM_FILE


def doctor(
    folder: Location, *, thorough: bool = False, fix: bool = False, progress: Progress = silent
) -> Checkup:
    """Takes seconds whatever the project's size, as it reads samples unless `thorough`.

    `fix` removes damaged cache files, and what killed processes have left. It touches no label.
    """
    return checkup(of_project(absolute(folder), thorough, fix, progress))


def checkup(checks: Iterator[Check]) -> Checkup:
    """The installation's checks, and these, which run meanwhile."""
    with ThreadPoolExecutor(1) as pool:
        runtimes = pool.submit(list[Check], checked("Device", installation.runtimes))
        packages, others = list(checked("Installation", installation.packages)), list(checks)
        return Checkup.of([*packages, *runtimes.result(), *others])


def of_project(folder: Path, thorough: bool, fix: bool, progress: Progress) -> Iterator[Check]:
    file = folder / FILE_NAME
    if not file.is_file():
        found, advice = f"There is none in {folder}.", "Name its folder with --project."
        if (folder / TEAM_FILE).is_file():
            advice = "This is a team's server. `vilod team doctor` checks it."
        yield Check(subject="Project", state="warning", found=found, advice=advice)
        return
    try:
        project = Project(folder, progress=progress)
    except (VilodError, OSError) as error:
        yield Check(subject="Database", state="problem", found=message_of(error))
        return
    with project:
        look = Examination(project, thorough, fix, progress)
        for subject, check in {
            "Database": look.database,
            "Disk": look.disk,
            "Source files": look.sources,
            "Trained models": look.versions,
            "Frozen models": look.frozen,
            "Cache": look.cache,
            "Unfinished work": look.work,
        }.items():
            yield from checked(subject, check)
