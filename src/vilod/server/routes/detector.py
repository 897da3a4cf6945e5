"""The user's own detector. The worker loads it."""

from fastapi import APIRouter
from pydantic import Field

from vilod.project.learning.own_detector import ChosenDetector
from vilod.project.records import Record
from vilod.server.context import AsAdministrator, AsLabeler, AsOwner

router = APIRouter(prefix="/detector")


class DetectorRequest(Record):
    source: str = Field(max_length=4_096)
    """A hub id, or a path on the server's disk."""
    add_classes: bool = False


@router.get("")
def get_detector(project: AsLabeler) -> ChosenDetector | None:
    return project.detector.chosen()


@router.put("", status_code=202)
def choose_detector(project: AsAdministrator, wanted: DetectorRequest) -> None:
    source = project.detector.located(wanted.source)
    project.background.submit("detector", asked=True, source=source, add_classes=wanted.add_classes)


@router.delete("", status_code=204)
def drop_detector(project: AsOwner) -> None:
    project.detector.drop()
    project.background.catch_up()
