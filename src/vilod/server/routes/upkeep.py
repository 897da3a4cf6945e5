"""The doctor, and restoring a backup."""

from itertools import chain

from fastapi import APIRouter, Request
from pydantic import Field

from vilod.core.progress import silent
from vilod.project.forking import beside
from vilod.project.project import Project
from vilod.project.records import Record
from vilod.project.transfer.intake import uploaded_file
from vilod.project.upkeep.doctor import checkup, of_project
from vilod.project.upkeep.records import Checkup
from vilod.server.context import AsAdministrator, Who
from vilod.team.doctor import of_accounts

router = APIRouter()


class Restoring(Record):
    title: str = Field(max_length=60)


@router.post("/uploads/{upload}/restore", status_code=201)
def restore_upload(
    project: AsAdministrator, caller: Who, request: Request, upload: str, wanted: Restoring
) -> str:
    """Makes another project of an uploaded backup.

    Answers with its name on a team's server, and else with its folder, beside this project's.
    """
    with uploaded_file(project.workspace, upload) as backup:
        if caller.team:
            return str(request.app.state.team.projects.restore(backup, wanted.title))
        with Project.restore(backup, beside(project.folder, wanted.title)) as restored:
            return str(restored.folder)


@router.post("/doctor")
def run_doctor(
    project: AsAdministrator,
    caller: Who,
    request: Request,
    thorough: bool = False,
    fix: bool = False,
) -> Checkup:
    """Checks the project and the server's installation."""
    accounts = of_accounts(request.app.state.team, thorough) if caller.team else ()
    return checkup(chain(accounts, of_project(project.folder, thorough, fix, silent)))
