"""Reviewing objects, and the last look at their images."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from vilod.core.vocabulary import ObjectVerdict
from vilod.project.mapping.map_records import BulkChange, Revision
from vilod.project.records import Id, Record
from vilod.project.reviewing.review_records import (
    MAX_AT_ONCE,
    Collected,
    Example,
    Judged,
    Lookalikes,
    ObjectMap,
    ObjectPage,
    ObjectQuery,
    ReviewSummary,
    WholePage,
)
from vilod.server.context import (
    AsReviewer,
    PathId,
)

router = APIRouter(prefix="/review")


class VerdictRequest(Record):
    ids: list[Id] = Field(max_length=MAX_AT_ONCE)
    verdict: ObjectVerdict
    class_id: Id | list[Id | None] | None = None
    """One for all, or one for each; by default the proposed ones."""


class FinishRequest(Record):
    seen: list[Revision]


class HoldRequest(Record):
    ids: list[Id]
    held: bool = True


@router.get("")
def get_review(project: AsReviewer) -> ReviewSummary:
    return project.review.summary()


@router.post("/prelabels")
def collect_prelabels(project: AsReviewer) -> Collected:
    """Makes objects of the model's pre-labels, as far as it has seen the images."""
    collected = project.review.collect()
    project.background.objects_changed()
    return collected


@router.post("/objects")
def get_objects(project: AsReviewer, wanted: ObjectQuery) -> ObjectPage:
    return project.review.page(wanted)


@router.post("/verdicts")
def give_verdict(project: AsReviewer, wanted: VerdictRequest) -> Judged:
    """Answers once the verdicts are on disk."""
    judged = project.verdicts.give(wanted.ids, wanted.verdict, wanted.class_id)
    project.background.objects_changed()
    return judged


@router.post("/verdicts/{step}/undo")
def undo_verdict(project: AsReviewer, step: PathId) -> Judged:
    judged = project.verdicts.undo(step)
    project.background.objects_changed()
    return judged


@router.get("/images")
def get_whole_images(
    project: AsReviewer,
    offset: Annotated[int, Query(lt=2**31)] = 0,
    limit: int = 12,
    held_back: bool = False,
) -> WholePage:
    return project.finishing.page(offset, limit, held_back=held_back)


@router.post("/finish")
def finish_images(project: AsReviewer, wanted: FinishRequest) -> BulkChange:
    """`/bulk/undo` takes it back."""
    change = project.finishing.finish(wanted.seen)
    project.background.labels_changed()
    return change


@router.post("/hold", status_code=204)
def hold_images_back(project: AsReviewer, wanted: HoldRequest) -> None:
    project.finishing.hold_back(wanted.ids, wanted.held)


@router.post("/like", status_code=202)
def ask_for_lookalikes(project: AsReviewer, example: Example) -> Lookalikes:
    asked = project.likeness.ask(example)
    project.background.submit("like", asked=True)
    return asked


@router.get("/like")
def get_lookalikes(project: AsReviewer) -> Lookalikes | None:
    """The latest search. Its `ids` are null until the worker has done it."""
    return project.likeness.latest()


@router.post("/map", status_code=202)
def ask_for_object_map(project: AsReviewer) -> None:
    project.background.submit("object-map", asked=True)


@router.get("/map")
def get_object_map(project: AsReviewer) -> ObjectMap | None:
    return project.object_atlas.points()
