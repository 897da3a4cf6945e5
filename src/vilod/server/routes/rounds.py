"""Suggestions, training and model versions. The work is done by the worker."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from vilod.project.learning import model_downloads
from vilod.project.learning.baselines import Baseline
from vilod.project.learning.model_downloads import ModelDownload
from vilod.project.learning.reports import Confidences, Round, TrainingReport
from vilod.project.mapping.map_records import ImageFilter
from vilod.project.records import (
    Id,
    ImageCard,
    ModelVersion,
    Record,
    StrategyInfo,
    Suggestion,
    Utility,
)
from vilod.server.context import (
    AsLabeler,
    AsOwner,
    AsReviewer,
    PathId,
    Who,
)
from vilod.server.routes.learners import Allowed

router = APIRouter()
Score = Annotated[float, Query(ge=0, le=1)]


class SuggestRequest(Record):
    count: int | None = Field(default=None, ge=1, le=10_000)
    strategy: str | None = None
    within: Annotated[list[Id], Field(min_length=1)] | ImageFilter | None = None
    """Choose among these images alone, or among those of a lasso or a filter."""


@router.get("/suggestions")
def get_suggestions(project: AsLabeler) -> list[Suggestion]:
    """This round's batch. A new one follows by itself when every image in it is settled."""
    return project.suggestions.current()


@router.post("/suggestions", status_code=202)
def ask_for_suggestions(project: AsReviewer, wanted: SuggestRequest) -> None:
    project.suggestions.resolve(wanted.strategy)
    project.background.submit("suggest", asked=True, **wanted.model_dump())


@router.get("/strategies")
def get_strategies(project: AsLabeler) -> list[StrategyInfo]:
    return project.suggestions.strategies()


@router.get("/utility")
def get_utility(project: AsLabeler) -> Utility | None:
    return project.suggestions.utility()


@router.get("/round")
def get_round(project: AsLabeler) -> Round:
    return project.rounds.current()


@router.delete("/round/images/{image_id}")
def take_back_label(project: AsReviewer, image_id: PathId) -> ImageCard:
    """Puts a done image back among those to label."""
    card = project.rounds.take_back(image_id)
    project.background.labels_changed()
    return card


@router.get("/confidence")
def get_confidence(project: AsLabeler) -> Confidences:
    return project.confidence.by_class()


@router.get("/confidence/{class_id}")
def get_open_with_class(
    project: AsLabeler, class_id: PathId, low: Score = 0, high: Score = 1
) -> list[int]:
    return project.confidence.images_with(class_id, low, high)


@router.get("/training")
def get_training_report(project: AsReviewer) -> TrainingReport:
    return project.training_report()


@router.get("/baselines")
def get_baselines(project: AsReviewer, caller: Who, source: str | None = None) -> list[Baseline]:
    """`source` is a folder on the server's disk, which only an administrator may name."""
    if source is not None:
        caller.require("administrator")
    return project.baselines(source)


@router.delete("/train", status_code=204)
def cancel_training(project: AsReviewer) -> None:
    project.cancel_training()


@router.post("/train", status_code=202)
def ask_for_training(project: AsReviewer, wanted: Allowed) -> None:
    project.learners.check(wanted)
    project.background.submit("train", asked=True, options=wanted.model_dump())


@router.get("/models")
def get_models(project: AsReviewer) -> list[ModelVersion]:
    return project.versions.all()


@router.post("/models/{version}/download", status_code=202)
def ask_for_model_download(project: AsOwner, version: PathId) -> ModelDownload:
    """Has the worker export it. `/model-downloads/{download}` tells when the zip is ready."""
    project.versions.keep(version)
    return model_downloads.ask(project.background, version)


@router.get("/model-downloads/{download}")
def get_model_download(project: AsOwner, download: str) -> ModelDownload:
    return model_downloads.state(project.workspace, download)


@router.post("/models/{version}/use", status_code=204)
def use_model(project: AsOwner, version: PathId) -> None:
    project.versions.use(version)
    project.background.catch_up()
