"""The project's state, its settings and its background work."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any, Literal

from fastapi import APIRouter
from sse_starlette import EventSourceResponse

from vilod.project.records import Record, Settings, Status
from vilod.project.settings import NAMING_MODELS
from vilod.server.context import (
    ONLY_LABELERS,
    AsLabeler,
    AsOwner,
    AsReviewer,
    Caller,
    Who,
)
from vilod.store.database import StorageError

router = APIRouter()
PUSH_SECONDS = 0.2
SEARCH_SETTINGS = ("similarity", "min_similarity", "cutout_side", "cutout_turns")


class Pause(Record):
    paused: bool


class SettingsChange(Record):
    batch_size: int | None = None
    working_set: int | None = None
    auto_train: bool | None = None
    learner: str | None = None
    learner_weights: str | None = None
    learner_side: int | None = None
    learner_epochs: int | None = None
    semi_supervised: bool | None = None
    pseudo_images: int | None = None
    pseudo_threshold: float | None = None
    pseudo_weight: float | None = None
    pseudo_view: str | None = None
    bounded_rounds: bool | None = None
    bounded_earlier: int | None = None
    bounded_new: int | None = None
    bounded_epochs: int | None = None
    strategy: str | None = None
    random_share: float | None = None
    clusters: int | None = None
    per_cluster: int | None = None
    aggregate: str | None = None
    favour_rare: bool | None = None
    shortlist: int | None = None
    finder: str | None = None
    similarity: str | None = None
    min_similarity: float | Literal["auto"] | None = None
    cutout_embedder: str | None = None
    cutout_side: int | None = None
    cutout_turns: int | None = None


@router.get("/me", dependencies=[ONLY_LABELERS])
def get_caller(caller: Who) -> Caller:
    """Who is asking, and their role in this project."""
    return caller


@router.get("/status")
def get_status(project: AsLabeler) -> Status:
    return project.status()


@router.get("/events", response_class=EventSourceResponse)
async def follow_status(project: AsLabeler) -> Any:
    """Server-sent events: the status now, and again whenever it changes."""

    async def changes() -> AsyncIterator[dict[str, Any]]:
        sent = None
        while True:
            try:
                status = await asyncio.to_thread(project.status)
            except StorageError:
                return  # The page then asks why, and reconnects.
            if status != sent:
                sent = status
                yield {"data": status.model_dump_json(), "retry": 1000}
            await asyncio.sleep(PUSH_SECONDS)

    return EventSourceResponse(changes())


@router.put("/pause", status_code=204)
def set_pause(project: AsOwner, pause: Pause) -> None:
    project.background.pause(pause.paused)


@router.post("/retry", status_code=204)
def retry_jobs(project: AsReviewer) -> None:
    """Clears failed jobs, and queues whatever is left to do."""
    project.library.forgive()
    project.background.catch_up()


@router.get("/settings")
def get_settings(project: AsLabeler) -> Settings:
    return project.settings()


@router.patch("/settings")
def change_settings(project: AsReviewer, caller: Who, change: SettingsChange) -> Settings:
    """A reviewer may tune the search. Other settings need an owner, and models an administrator."""
    changes, present = change.model_dump(exclude_none=True), project.settings()
    for name, value in changes.items():
        if name not in SEARCH_SETTINGS and value != getattr(present, name):
            caller.require("administrator" if name in NAMING_MODELS else "owner")
    settings = project.configure(**changes)
    project.background.labels_changed()
    return settings
