"""Finding objects by words, and classing them by examples. The work is done by the worker."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Response, UploadFile
from pydantic import Field

from vilod.project.finding.search_records import (
    ClassingReport,
    ExampleImage,
    Histogram,
    ObjectLabels,
    Preview,
    Search,
    SearchState,
    Word,
)
from vilod.project.records import Id, Record
from vilod.server.context import (
    AsReviewer,
    PathId,
)

router = APIRouter(prefix="/search")


class SampleRequest(Record):
    words: list[Word] = Field(max_length=20)
    page: Id = 0


@router.get("")
def get_search(project: AsReviewer) -> SearchState:
    return project.searching.state()


@router.post("", status_code=202)
def start_search(project: AsReviewer, search: Search) -> None:
    """Its objects replace the open ones of the search before."""
    project.searching.ask(search)
    project.background.submit("find")


@router.delete("", status_code=204)
def stop_search(project: AsReviewer) -> None:
    project.searching.stop()
    project.background.queue.cancel("find")


@router.post("/labels")
def label_found(project: AsReviewer) -> ObjectLabels:
    """Makes model labels of the objects as they are classed now."""
    made = project.label_found()
    project.background.submit("suggest")
    return made


@router.post("/sample", status_code=202)
def try_words(project: AsReviewer, wanted: SampleRequest) -> None:
    project.background.submit("preview", **wanted.model_dump())


@router.post("/preview")
def get_preview(project: AsReviewer, search: Search) -> Preview | None:
    """The latest sample under this search's settings. Its `words` say what it was made for."""
    return project.previews.read(search)


@router.get("/classing")
def get_classing(project: AsReviewer) -> ClassingReport | None:
    return project.classing.report()


@router.get("/similarity")
def get_similarity(
    project: AsReviewer, threshold: Annotated[float | None, Query(ge=-1, le=1)] = None
) -> Histogram | None:
    return project.classing.histogram(threshold)


@router.get("/examples")
def get_example_images(project: AsReviewer) -> list[ExampleImage]:
    return project.examples.all()


@router.post("/examples/files", status_code=204)
def add_example_image(
    project: AsReviewer, file: UploadFile, class_name: Annotated[str, Form()]
) -> None:
    project.examples.receive(file.file, file.filename or "example", class_name)
    project.background.objects_changed()


@router.get("/examples/{example_id}", response_class=Response)
def get_example_picture(project: AsReviewer, example_id: PathId) -> Response:
    picture, headers = project.examples.picture(example_id), {"cache-control": "no-store"}
    return Response(picture, media_type="image/jpeg", headers=headers)


@router.delete("/examples/{example_id}", status_code=204)
def remove_example_image(project: AsReviewer, example_id: PathId) -> None:
    project.examples.remove(example_id)
    project.background.objects_changed()
