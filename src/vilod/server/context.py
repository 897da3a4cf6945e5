"""What routes are handed."""

from typing import Annotated

from fastapi import Depends, Path, Request

from vilod.project.project import Project


async def _project(request: Request) -> Project:
    project: Project = request.app.state.project
    return project


Current = Annotated[Project, Depends(_project)]
PathId = Annotated[int, Path(ge=0, lt=2**31)]
