"""Suggestions, training and model versions. The work is done by the worker."""

from fastapi import APIRouter
from pydantic import Field

from vilod.project.records import ModelVersion, Record, Suggestion
from vilod.project.training import require_boxes
from vilod.server.context import Current, PathId

router = APIRouter()


class SuggestRequest(Record):
    count: int | None = Field(default=None, ge=1, le=10_000)
    strategy: str | None = None


class TrainRequest(Record):
    from_scratch: bool = False


@router.get("/suggestions")
def get_suggestions(project: Current) -> list[Suggestion]:
    """This round's batch. A new one follows by itself when every image in it is settled."""
    return project.suggestions.current()


@router.post("/suggestions", status_code=202)
def ask_for_suggestions(project: Current, wanted: SuggestRequest) -> None:
    project.suggestions.resolve(wanted.strategy)
    project.background.submit("suggest", asked=True, **wanted.model_dump())


@router.post("/train", status_code=202)
def ask_for_training(project: Current, wanted: TrainRequest) -> None:
    require_boxes(project.library)
    project.background.submit("train", asked=True, **wanted.model_dump())


@router.get("/models")
def get_models(project: Current) -> list[ModelVersion]:
    return project.versions.all()


@router.post("/models/{version}/use", status_code=204)
def use_model(project: Current, version: PathId) -> None:
    project.versions.use(version)
    project.background.catch_up()
