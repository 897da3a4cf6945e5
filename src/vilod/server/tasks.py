"""Long requests, which a page can watch and stop by a name that it gives them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request

from vilod.core.errors import VilodError
from vilod.project.project import Project
from vilod.project.records import Record
from vilod.server.context import ONLY_ADMINISTRATORS, ONLY_LABELERS, AsOwner, Who

router = APIRouter(dependencies=[ONLY_LABELERS])


class Step(Record):
    name: str = ""
    done: int = 0
    total: int = 0
    """0 if the step can't tell."""


@dataclass
class Task:
    at: tuple[str, int, int] = ("", 0, 0)
    stopped: bool = False

    def report(self, step: str, done: int, total: int) -> None:
        if self.stopped:
            raise VilodError("Stopped.")
        self.at = step, done, total


def _tasks(request: Request, caller: Who) -> dict[str, Task]:
    """The caller's own."""
    return request.app.state.tasks.setdefault(caller.name, {})


Tasks = Annotated[dict[str, Task], Depends(_tasks)]


def _watched(
    project: AsOwner, tasks: Tasks, task: Annotated[str, Query(max_length=64)] = ""
) -> Iterator[Project]:
    running = Task()
    if task:
        tasks[task] = running
    try:
        yield project.reporting(running.report)
    finally:
        tasks.pop(task, None)


Watched = Annotated[Project, Depends(_watched)]
"""For owners."""


async def _watched_by_administrator(
    _: Annotated[Project, ONLY_ADMINISTRATORS], project: Watched
) -> Project:
    return project


WatchedAsAdministrator = Annotated[Project, Depends(_watched_by_administrator)]


@router.get("/tasks/{task}")
def get_task(tasks: Tasks, task: str) -> Step:
    """Where the request that was sent with `?task=` stands. Blank before and after it."""
    name, done, total = tasks.get(task, Task()).at
    return Step(name=name, done=done, total=total)


@router.delete("/tasks/{task}", status_code=204)
def stop_task(tasks: Tasks, task: str) -> None:
    tasks.get(task, Task()).stopped = True
