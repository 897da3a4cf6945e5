"""Full detectors: which there are, how long one would train, and resuming."""

from typing import Annotated

from fastapi import APIRouter, Depends

from vilod.learn.full.kinds import KINDS
from vilod.project.learning.learners import LearnerInfo, TrainingEstimate
from vilod.project.learning.options import TrainOptions
from vilod.project.learning.unfinished import InterruptedTraining
from vilod.server.context import AsLabeler, AsReviewer, Who

router = APIRouter()


def _allowed(caller: Who, wanted: TrainOptions) -> TrainOptions:
    """Only an administrator may name other weights, as the server then reads or downloads them."""
    if wanted.weights and all(wanted.weights != kind.weights for kind in KINDS.values()):
        caller.require("administrator")
    return wanted


Allowed = Annotated[TrainOptions, Depends(_allowed)]


@router.get("/learners")
def get_learners(project: AsLabeler) -> list[LearnerInfo]:
    return project.learners.all()


@router.post("/train/estimate")
def estimate_training(project: AsReviewer, wanted: Allowed) -> TrainingEstimate | None:
    """Null while the worker times a few steps: send the same request again in a second."""
    return project.learners.estimate_later(wanted)


@router.get("/train/interrupted")
def get_interrupted_training(project: AsLabeler) -> InterruptedTraining | None:
    return project.learners.interrupted()


@router.post("/train/resume", status_code=202)
def resume_training(project: AsReviewer) -> None:
    options = project.learners.to_resume()
    project.background.submit("train", asked=True, options=options.model_dump())


@router.delete("/train/interrupted", status_code=204)
def discard_interrupted_training(project: AsReviewer) -> None:
    project.learners.discard()
