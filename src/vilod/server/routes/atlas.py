"""The map, and the lists of images beside it."""

from fastapi import APIRouter
from pydantic import Field

from vilod.project.bulk import Verdict
from vilod.project.mapping.browsing import SIMILAR
from vilod.project.mapping.map_records import (
    MAX_CLUSTERS,
    BulkChange,
    Heat,
    HeatMode,
    ImageFilter,
    Layout,
    Listing,
    MapPoints,
    Revision,
)
from vilod.project.records import Id, Record
from vilod.server.context import (
    AsLabeler,
    AsReviewer,
)

router = APIRouter()


class ClusterRequest(Record):
    count: int | None = Field(default=None, ge=2, le=MAX_CLUSTERS)


class SimilarRequest(Record):
    ids: list[Id]
    count: int = Field(default=SIMILAR, ge=1, le=10_000)


class MarkRequest(Record):
    ids: list[Id]
    verdict: Verdict


class UnmarkRequest(Record):
    changed: list[Revision]


@router.get("/map")
def get_map(project: AsLabeler) -> MapPoints:
    return project.atlas.points()


@router.get("/map/heat")
def get_heat(project: AsLabeler, mode: HeatMode = "density") -> Heat | None:
    """Null while the model is unsure of no image."""
    return project.atlas.heat(mode)


@router.post("/map/layout", status_code=202)
def ask_for_layout(project: AsReviewer, wanted: Layout) -> None:
    project.arranger.check(wanted)
    project.background.submit("arrange", layout=wanted.model_dump())


@router.post("/map/clusters", status_code=202)
def ask_for_clusters(project: AsReviewer, wanted: ClusterRequest) -> None:
    project.arranger.check()
    project.background.submit("arrange", clusters=wanted.count or 0)


@router.post("/find")
def find_images(project: AsLabeler, wanted: ImageFilter) -> Listing:
    return project.browsing.find(wanted)


@router.post("/similar")
def find_similar(project: AsLabeler, wanted: SimilarRequest) -> list[int]:
    return project.browsing.similar(wanted.ids, wanted.count)


@router.post("/bulk")
def mark_many(project: AsReviewer, wanted: MarkRequest) -> BulkChange:
    change = project.bulk.mark(wanted.ids, wanted.verdict)
    project.background.labels_changed()
    return change


@router.post("/bulk/undo")
def unmark_many(project: AsReviewer, wanted: UnmarkRequest) -> BulkChange:
    change = project.bulk.undo(wanted.changed)
    project.background.labels_changed()
    return change
