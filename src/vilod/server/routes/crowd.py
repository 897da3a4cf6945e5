"""The task API. It needs no account: the link and the volunteer's key are the credentials."""

from typing import Annotated

from fastapi import APIRouter, Header, Path, Request, Response

from vilod.project.campaigns.task_records import (
    Answer,
    Receipt,
    TaskOffer,
    TaskWish,
    VolunteerKey,
    Welcome,
)
from vilod.server.context import Open

router = APIRouter(prefix="/open/crowd/{link}")
Secret = Annotated[str, Path(max_length=100)]
Key = Annotated[str, Header(alias="x-volunteer-key", max_length=100)]


@router.get("")
def get_welcome(project: Open, link: Secret) -> Welcome:
    return project.crowd.welcome(link)


@router.post("/volunteers", status_code=201)
def join_campaign(project: Open, link: Secret, request: Request) -> VolunteerKey:
    """429 if too many have joined from this address in the last hour."""
    return project.crowd.join(link, request.client.host if request.client else "")


@router.post("/tasks")
def take_task(project: Open, link: Secret, wish: TaskWish, key: Key = "") -> TaskOffer:
    """The same task until it is answered. 401 for an unknown key, 429 for too many tasks."""
    return project.crowd.take(link, key, wish.kinds)


@router.get("/tasks/{ticket}/picture", response_class=Response)
def get_task_picture(project: Open, link: Secret, ticket: Secret, key: Key = "") -> Response:
    """A JPEG. Fetching it starts the task's clock."""
    picture = project.crowd.picture(link, key, ticket)
    return Response(picture, headers={"cache-control": "no-store"}, media_type="image/jpeg")


@router.post("/tasks/{ticket}/answer")
def answer_task(
    project: Open, link: Secret, ticket: Secret, answer: Answer, key: Key = ""
) -> Receipt:
    """Only the first answer counts. Sending it again gives the same receipt."""
    return project.crowd.answer(link, key, ticket, answer).receipt
