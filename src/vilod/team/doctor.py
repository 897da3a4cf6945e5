"""Checking a team's server: its accounts, and each of its projects."""

from collections.abc import Iterator
from pathlib import Path

from vilod.core.errors import VilodError, message_of
from vilod.core.progress import Progress, silent
from vilod.project.upkeep.doctor import checkup, of_project
from vilod.project.upkeep.examining import database
from vilod.project.upkeep.records import Check, Checkup, checked
from vilod.project.workspace import Location, absolute
from vilod.store.database import FILE_NAME, TEAM_FILE
from vilod.team.team import Team

SUBJECT = "Accounts"
ADVICE = "Put back a copy of it. Without one, move it away, and attach the projects again."


def doctor(
    home: Location, *, thorough: bool = False, fix: bool = False, progress: Progress = silent
) -> Checkup:
    """As `vilod.doctor`. The subjects of a project's checks start with its name."""
    return checkup(_of_server(absolute(home), thorough, fix, progress))


def of_accounts(team: Team, thorough: bool, progress: Progress = silent) -> Iterator[Check]:
    return checked(SUBJECT, lambda: database(team.db, thorough, progress, ADVICE))


def _of_server(home: Path, thorough: bool, fix: bool, progress: Progress) -> Iterator[Check]:
    if not (home / TEAM_FILE).is_file():
        found, advice = f"There is no server in {home}.", "Name its folder with --home."
        yield Check(subject=SUBJECT, state="problem", found=found, advice=advice)
        return
    try:
        with Team(home) as team:
            yield from of_accounts(team, thorough, progress)
            folders = team.projects.folders()
    except (VilodError, OSError) as error:
        yield Check(subject=SUBJECT, state="problem", found=message_of(error))
        return
    for name, folder in sorted(folders.items()):
        if (folder / FILE_NAME).is_file():
            for check in of_project(folder, thorough, fix, progress):
                yield check.model_copy(update={"subject": f"{name}: {check.subject}"})
        else:
            advice = "Connect its disk, or take it off the server: `vilod team detach`."
            yield Check(subject=name, state="problem", found=f"{folder} is gone.", advice=advice)
