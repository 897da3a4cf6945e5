"""Duplicates, splits and source files."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from vilod.core.vocabulary import Split
from vilod.project.data.duplicates import read_duplicates
from vilod.project.data.health_records import (
    DuplicateReport,
    FileProblem,
    RelinkReport,
    Shares,
    SplitReport,
    SplitSize,
)
from vilod.project.data.splitting import split_sizes
from vilod.project.data.whereabouts import file_problems
from vilod.project.records import Record
from vilod.server.context import (
    AsOwner,
)
from vilod.server.tasks import WatchedAsAdministrator

router = APIRouter()
Offset = Annotated[int, Query(ge=0, lt=2**31)]
Limit = Annotated[int, Query(ge=1, le=10_000)]


class NewPlace(Record):
    folder: str = Field(min_length=1)


@router.get("/duplicates")
def get_duplicates(project: AsOwner, offset: Offset = 0, limit: Limit = 100) -> DuplicateReport:
    """A page of the groups. While `waiting` is not 0, they are incomplete."""
    return read_duplicates(project.workspace, offset, limit)


@router.post("/duplicates/compare", status_code=202)
def compare_images(project: AsOwner) -> None:
    project.background.submit("compare")


@router.post("/duplicates/fix-leaks")
def fix_leaks(project: AsOwner) -> SplitReport:
    report = project.health.fix_leaks()
    project.background.catch_up()
    return report


@router.get("/splits")
def get_splits(project: AsOwner) -> dict[Split, SplitSize]:
    return split_sizes(project.workspace)


@router.post("/splits")
def make_splits(project: AsOwner, wanted: Shares, dry_run: bool = False) -> SplitReport:
    report = project.health.split(**wanted.model_dump(), dry_run=dry_run)
    if not dry_run:
        project.background.catch_up()
    return report


@router.get("/file-problems")
def get_file_problems(
    project: AsOwner, offset: Offset = 0, limit: Limit = 1_000
) -> list[FileProblem]:
    """A page of them. The status counts them all, as `unreadable`."""
    return file_problems(project.workspace, offset, limit)


@router.post("/file-problems/check")
def check_files(project: AsOwner) -> list[FileProblem]:
    """Looks at every source file on the disk, and answers with the first page of problems."""
    return project.health.check_files()[:1_000]


@router.post("/relink")
def relink_files(project: WatchedAsAdministrator, place: NewPlace) -> RelinkReport:
    report = project.relink(place.folder)
    project.background.catch_up()
    return report
