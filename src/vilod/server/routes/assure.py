"""“Label the rest” and the audit. Whatever runs a model is done by the worker."""

from typing import Annotated

from fastapi import APIRouter, Query

from vilod.core.vocabulary import Mistake
from vilod.project.assuring.assure_records import AuditReport, Finding, Offers, Run
from vilod.project.assuring.rest import PRECISION
from vilod.project.learning.training import require_boxes
from vilod.project.records import Record
from vilod.server.context import (
    AsReviewer,
    PathId,
)

router = APIRouter()


class RestRequest(Record):
    precision: float = PRECISION


class CheckRequest(Record):
    size: int


@router.get("/rest/offers")
def get_offers(project: AsReviewer) -> Offers:
    return project.rest.offers()


@router.get("/rest")
def get_run(project: AsReviewer) -> Run | None:
    return project.rest.current()


@router.post("/rest", status_code=202)
def label_the_rest(project: AsReviewer, wanted: RestRequest) -> None:
    project.rest.require(wanted.precision)
    project.background.submit("rest", asked=True, precision=wanted.precision)


@router.delete("/rest/job", status_code=204)
def cancel_labeling_the_rest(project: AsReviewer) -> None:
    project.background.queue.cancel("rest")


@router.put("/rest/check")
def resize_check(project: AsReviewer, wanted: CheckRequest) -> Run:
    return project.rest.resize_check(wanted.size)


@router.delete("/rest")
def undo_run(project: AsReviewer) -> int:
    """Answers with the number of images that lost their model labels."""
    images = project.rest.undo()
    project.background.submit("suggest")
    return images


@router.get("/audit")
def get_audit(
    project: AsReviewer, kind: Mistake | None = None, limit: Annotated[int, Query(ge=1)] = 200
) -> AuditReport:
    return project.audit.report(kind, limit)


@router.post("/audit", status_code=202)
def ask_for_audit(project: AsReviewer) -> None:
    require_boxes(project.library)
    project.background.submit("audit", asked=True)


@router.delete("/audit/job", status_code=204)
def cancel_audit(project: AsReviewer) -> None:
    project.background.queue.cancel("audit")


@router.post("/findings/{finding_id}/fix")
def fix_finding(project: AsReviewer, finding_id: PathId) -> Finding:
    finding = project.audit.fix(finding_id)
    project.background.labels_changed()
    return finding


@router.post("/findings/{finding_id}/dismiss")
def dismiss_finding(project: AsReviewer, finding_id: PathId) -> Finding:
    return project.audit.dismiss(finding_id)


@router.post("/findings/{finding_id}/reopen")
def reopen_finding(project: AsReviewer, finding_id: PathId) -> Finding:
    finding = project.audit.reopen(finding_id)
    project.background.labels_changed()
    return finding
