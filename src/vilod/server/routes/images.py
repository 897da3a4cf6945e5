"""Images and their labels."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from vilod.media.images import for_browser
from vilod.project.mapping.map_records import PAGE
from vilod.project.records import Edit, Id, ImageCard, Proposal, Record
from vilod.project.reviewing.close_ups import close_up
from vilod.server.context import (
    AsLabeler,
    PathId,
)

router = APIRouter()


class Ids(Record):
    ids: list[Id] = Field(max_length=500)


class Corners(Record):
    x1: float
    y1: float
    x2: float
    y2: float


@router.post("/cards")
def get_cards(project: AsLabeler, wanted: Ids) -> list[ImageCard]:
    return project.labels.cards(wanted.ids)


@router.post("/prelabel", status_code=202)
def ask_for_prelabels(project: AsLabeler, wanted: Ids) -> None:
    """Puts these images ahead of all other work, in place of those asked for before."""
    project.background.prelabel(wanted.ids)


@router.get("/recheck")
def get_recheck(project: AsLabeler) -> list[int]:
    """A page of the done images that were not checked for every class, likeliest first."""
    return project.labels.to_recheck(PAGE)


@router.get("/images/{image_id}")
def get_image(project: AsLabeler, image_id: PathId) -> ImageCard:
    return project.labels.card(image_id)


@router.get("/images/{image_id}/proposals")
def get_proposals(project: AsLabeler, image_id: PathId) -> list[Proposal]:
    """The general detector's boxes, for a click to snap to. Empty until the image is indexed."""
    return project.labels.proposals(image_id)


@router.put("/images/{image_id}/labels")
def save_labels(project: AsLabeler, image_id: PathId, edit: Edit) -> ImageCard:
    """Answers once the edit is on disk; with 409 if `revision` is out of date."""
    card = project.labels.save(image_id, edit)
    project.background.labels_changed()
    return card


@router.post("/images/{image_id}/undo")
def undo_change(project: AsLabeler, image_id: PathId) -> ImageCard:
    card = project.labels.undo(image_id)
    project.background.labels_changed()
    return card


@router.get("/images/{image_id}/file", response_class=Response)
def get_file(project: AsLabeler, image_id: PathId, request: Request) -> Response:
    """The upright image. A very large one is scaled down."""
    file = project.image(image_id).file
    return _picture(request, file.digest, lambda: for_browser(file))


@router.get("/images/{image_id}/thumbnail", response_class=Response)
def get_thumbnail(project: AsLabeler, image_id: PathId, request: Request) -> Response:
    image = project.image(image_id)
    return _picture(request, image.file.digest, lambda: (image.thumbnail(), "image/jpeg"))


@router.get("/images/{image_id}/cutout", response_class=Response)
def get_cutout(
    project: AsLabeler, image_id: PathId, box: Annotated[Corners, Query()], request: Request
) -> Response:
    """A square picture with the box in its middle, filling four fifths of it."""
    file = project.image(image_id).file
    corners, cache = (box.x1, box.y1, box.x2, box.y2), project.workspace.cache
    return _picture(request, file.digest, lambda: (close_up(file, corners, cache), "image/jpeg"))


def _picture(request: Request, digest: str, read: Callable[[], tuple[bytes, str]]) -> Response:
    # Another project may be served at this address tomorrow, so the browser must ask each time.
    headers = {"etag": f'"{digest}"', "cache-control": "private, no-cache"}
    if request.headers.get("if-none-match") == headers["etag"]:
        return Response(status_code=304, headers=headers)
    content, media_type = read()
    return Response(content, headers=headers, media_type=media_type)
