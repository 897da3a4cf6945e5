"""Leases, sign-off, and who did what."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from pydantic import Field

from vilod.core.errors import VilodError
from vilod.core.roles import covers
from vilod.project.forking import beside
from vilod.project.project import Project
from vilod.project.records import Id, Record
from vilod.project.together.records import MAX_COMMENT, History, Lease, Person, SignOffQueue
from vilod.server.context import AsAdministrator, AsLabeler, AsReviewer, PathId, Who

router = APIRouter()
Name = Annotated[str | None, Query(max_length=200, pattern=r"^[^\x00]*$")]


class ReviewRequest(Record):
    comment: str = Field(default="", max_length=MAX_COMMENT)
    revision: Id | None = None
    """The one that the reviewer saw. If the image has changed since, the answer is 409."""


class FolderFork(Record):
    name: str = Field(max_length=60)
    strategy: str | None = None
    labels: bool = True


def _keep_stocked(project: Project) -> None:
    if project.leases.shortfall():
        project.background.submit("stock")


@router.post("/next")
def lease_next_image(project: AsLabeler) -> Lease | None:
    """Leases an image that nobody else has, the caller's sent-back ones first."""
    lease = project.leases.next()
    _keep_stocked(project)
    return lease


@router.put("/images/{image_id}/lease")
def hold_image(project: AsLabeler, image_id: PathId, following: bool = False) -> Lease:
    """Takes or renews the lease, or tells who has it."""
    lease = project.leases.hold(image_id, following=following)
    if following:
        _keep_stocked(project)
    return lease


@router.delete("/images/{image_id}/lease", status_code=204)
def release_image(project: AsLabeler, image_id: PathId) -> None:
    project.leases.release(image_id)


@router.get("/sent-back")
def get_sent_back(project: AsLabeler) -> list[int]:
    """The caller's images that a reviewer has sent back, oldest first."""
    return project.sign_off.sent_back()


@router.get("/sign-off")
def get_sign_off_queue(project: AsReviewer, labeler: Name = None) -> SignOffQueue:
    return project.sign_off.queue(labeler)


@router.post("/images/{image_id}/approve", status_code=204)
def approve_image(project: AsReviewer, image_id: PathId, review: ReviewRequest) -> None:
    project.sign_off.approve(image_id, review.comment, revision=review.revision)


@router.post("/images/{image_id}/send-back", status_code=204)
def send_image_back(project: AsReviewer, image_id: PathId, review: ReviewRequest) -> None:
    project.sign_off.send_back(image_id, review.comment, revision=review.revision)
    project.background.labels_changed()


@router.get("/people")
def get_people(project: AsLabeler, caller: Who) -> list[Person]:
    """A labeler gets their own figures alone."""
    return project.people(None if covers(caller.role, "reviewer") else caller.name)


@router.get("/history")
def get_history(
    project: AsLabeler,
    caller: Who,
    author: Name = None,
    before: Annotated[float | None, Query(allow_inf_nan=False)] = None,
) -> History:
    """A labeler gets their own alone."""
    if not covers(caller.role, "reviewer"):
        if author not in (None, caller.name):
            raise HTTPException(403, "Another person's history needs the role of reviewer.")
        author = caller.name
    return project.history(author=author, before=before)


@router.get("/images/{image_id}/history")
def get_image_history(project: AsLabeler, image_id: PathId) -> History:
    return project.history(image_id=image_id)


@router.post("/forks", status_code=201)
def fork_beside(project: AsAdministrator, caller: Who, wanted: FolderFork) -> str:
    """A lone user's fork, in a folder beside the project's. Answers with that folder."""
    if caller.team:
        raise VilodError("On a team's server a fork is one of its projects: use POST /api/fork.")
    folder = beside(project.folder, wanted.name)
    with project.fork(folder, strategy=wanted.strategy, labels=wanted.labels) as fork:
        return str(fork.folder)
