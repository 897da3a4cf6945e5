"""The server's list of projects."""

from fastapi import APIRouter
from pydantic import Field

from vilod.project.records import Record
from vilod.server.team.context import ONLY_SERVER_ADMINISTRATORS, Me, TheTeam
from vilod.server.team.membership import Named, Title
from vilod.team.records import Listed, Overview

router = APIRouter(prefix="/team")


class Attachment(Record):
    folder: str = Field(min_length=1)
    title: str = ""


@router.get("/projects")
def get_projects(team: TheTeam, me: Me) -> list[Listed]:
    """Those that the caller is in. An administrator is in all."""
    return team.projects.all(me.name)


@router.get("/overview")
def get_overview(team: TheTeam, me: Me) -> list[Overview]:
    """The same, with how far each has come."""
    return team.projects.overview(me.name)


@router.post("/projects", dependencies=[ONLY_SERVER_ADMINISTRATORS])
def create_project(team: TheTeam, wanted: Title) -> Named:
    return Named(name=team.projects.create(wanted.title))


@router.post("/attach", dependencies=[ONLY_SERVER_ADMINISTRATORS])
def attach_project(team: TheTeam, wanted: Attachment) -> Named:
    """Serves a project from its folder on the server's disk."""
    return Named(name=team.projects.attach(wanted.folder, title=wanted.title))


@router.delete("/projects/{name}", dependencies=[ONLY_SERVER_ADMINISTRATORS])
def detach_project(team: TheTeam, name: str) -> str:
    """Takes a project off the server. Answers with its folder, which stays."""
    return str(team.projects.detach(name))
