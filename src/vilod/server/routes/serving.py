"""The prediction endpoint, and its owner's controls."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool

from vilod.core.errors import SignInError
from vilod.project.records import Id, Record
from vilod.project.serving.records import (
    BusyError,
    NewPredictionKey,
    ServedAnswer,
    ServingState,
)
from vilod.server.context import Address, AsOwner, Open, PathId
from vilod.server.guard import bearer

router = APIRouter()
PATH = "/open/predict"
FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class Endpoint(ServingState):
    url: str


class ServingChange(Record):
    per_minute: int | None = None
    keep: bool | None = None
    quota: int | None = None
    uncertain_below: float | None = None
    auto_promote: bool | None = None


class VersionRequest(Record):
    version: Id
    force: bool = False
    """Without a trial against the served version."""


class KeyRequest(Record):
    name: str


@router.post(PATH, openapi_extra={"requestBody": {"required": True, "content": FILE}})
async def predict(
    project: Open,
    request: Request,
    min_score: Annotated[float | None, Query(ge=0, le=1)] = None,
) -> ServedAnswer:
    """The served model's objects in the image file that is the body. Needs a prediction key,
    as `Authorization: Bearer KEY`."""
    try:
        # Ahead of the body, so that a stranger's is never read.
        await run_in_threadpool(project.serving.keys.admit, bearer(request))
        return await run_in_threadpool(project.serving.ask, await request.body(), min_score)
    except SignInError as error:
        raise HTTPException(401, str(error), {"www-authenticate": "Bearer"}) from error
    except BusyError as error:
        raise HTTPException(503, str(error), {"retry-after": str(error.seconds)}) from error


@router.get("/serving")
def get_serving(project: AsOwner, address: Address) -> Endpoint:
    return Endpoint(**vars(project.serving.state()), url=f"{address}/api{PATH}")


@router.patch("/serving", status_code=204)
def change_serving(project: AsOwner, change: ServingChange) -> None:
    project.serving.configure(**change.model_dump(exclude_none=True))
    if change.auto_promote:
        project.background.submit("trial")


@router.put("/serving/version", status_code=202)
def serve_version(project: AsOwner, wanted: VersionRequest) -> None:
    """In place of another version, the worker serves it only if it is no worse in a trial."""
    project.serving.ask_to_serve(wanted.version, force=wanted.force)


@router.delete("/serving/version", status_code=204)
def stop_serving(project: AsOwner) -> None:
    project.serving.stop()


@router.post("/serving/keys", status_code=201)
def add_prediction_key(project: AsOwner, wanted: KeyRequest) -> NewPredictionKey:
    return project.serving.keys.add(wanted.name)


@router.delete("/serving/keys/{key_id}", status_code=204)
def revoke_prediction_key(project: AsOwner, key_id: PathId) -> None:
    project.serving.keys.revoke(key_id)


@router.delete("/serving/kept")
def discard_kept_images(project: AsOwner) -> int:
    """Deletes the kept images that are skipped, or that nobody has worked on, and counts them."""
    return project.serving.kept.discard()
