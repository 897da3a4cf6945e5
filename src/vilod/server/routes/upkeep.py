"""The doctor."""

from fastapi import APIRouter

from vilod.project.upkeep.doctor import doctor
from vilod.project.upkeep.records import Checkup
from vilod.server.context import AsAdministrator

router = APIRouter()


@router.post("/doctor")
def run_doctor(project: AsAdministrator, thorough: bool = False, fix: bool = False) -> Checkup:
    """Checks the project and the server's installation."""
    return doctor(project.folder, thorough=thorough, fix=fix)
