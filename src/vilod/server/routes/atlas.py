"""The map, and the lists of images beside it."""

from typing import Annotated

import numpy as np
import safetensors.numpy
from fastapi import APIRouter, Query, Response
from pydantic import Field

from vilod.project.bulk import Verdict
from vilod.project.mapping.browsing import SIMILAR
from vilod.project.mapping.map_records import (
    MAX_CLUSTERS,
    PAGE,
    BulkChange,
    BulkPart,
    Heat,
    HeatMode,
    ImageFilter,
    Layout,
    Listing,
    MapSummary,
    MapView,
    Revision,
    Span,
)
from vilod.project.records import Id, Record
from vilod.server.context import (
    AsLabeler,
    AsReviewer,
)

BINARY = "application/octet-stream"
router = APIRouter()


class ClusterRequest(Record):
    count: int | None = Field(default=None, ge=2, le=MAX_CLUSTERS)


class SimilarRequest(Record):
    ids: list[Id]
    count: int = Field(default=SIMILAR, ge=1, le=10_000)


class MarkRequest(Record):
    ids: list[Id]
    verdict: Verdict


class MarkSomeRequest(Record):
    images: ImageFilter
    verdict: Verdict
    after: Id = 0


class UnmarkRequest(Record):
    changed: list[Revision]


@router.get("/map")
def get_map(project: AsLabeler) -> MapSummary:
    return project.atlas.summary()


@router.post("/map/points", response_class=Response, responses={200: {"content": {BINARY: {}}}})
def get_points(project: AsLabeler, view: MapView) -> Response:
    """The arrays of `MapPoints`, as safetensors."""
    points = project.atlas.points(view)
    arrays = vars(points) | {"in_view": np.array([points.in_view], np.int32)}
    return Response(safetensors.numpy.save(arrays), media_type=BINARY)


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
def find_images(
    project: AsLabeler,
    wanted: ImageFilter,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    limit: Annotated[int, Query(ge=0, le=10_000)] = PAGE,
) -> Listing:
    """A page of the images that meet a filter, such as a lasso."""
    return project.browsing.find(wanted, offset, limit)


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


@router.post("/bulk/some")
def mark_some(project: AsReviewer, wanted: MarkSomeRequest) -> BulkPart:
    """Marks a page of the filter's images. Send it again with the answer's `after`, until null."""
    part = project.sweep.mark(wanted.images, wanted.verdict, wanted.after)
    project.background.labels_changed()
    return part


@router.post("/bulk/some/undo")
def unmark_some(project: AsReviewer, span: Span) -> BulkPart:
    part = project.sweep.undo(span)
    project.background.labels_changed()
    return part
