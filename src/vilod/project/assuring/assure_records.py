"""What “Label the rest” and the audit return."""

from vilod.core.vocabulary import FindingState, Mistake
from vilod.project.records import Box, Record


class Offer(Record):
    """What asking for a precision would give."""

    precision: float
    accepted: int
    queued: int
    expected_precision: float | None
    """Of the accepted images, as is the recall."""
    expected_recall: float | None
    review_seconds: float


class Offers(Record):
    images: int
    """Those that are left to label."""
    weighed: int
    """How many of them the offers rest on. The others are taken to be alike."""
    obstacle: str | None
    """Why nothing can be vouched for yet."""
    unknown_classes: list[str]
    """No labelled image holds these, so the model never finds them."""
    precisions: list[float]
    offers: list[Offer]
    """One for each of the precisions; none until the model has pre-labelled some images."""


class Queued(Record):
    id: int
    reason: str


class Interval(Record):
    value: float
    low: float
    high: float


class Check(Record):
    """A random sample of the accepted images, and what a person found in it."""

    size: int
    checked: int
    skipped: int
    waiting: list[int]
    confidence: float
    precision: Interval | None
    recall: Interval | None


class Run(Record):
    """Where “Label the rest” stands."""

    precision: float
    """As asked for."""
    model_version: int
    expected_precision: float | None
    expected_recall: float | None
    accepted: int
    boxes: int
    standing: int
    """Accepted images that no person has touched since."""
    queued: int
    waiting: int
    """Queued images that are still open."""
    queue: list[Queued]
    """The first of those, worst first."""
    review_seconds: float
    check: Check


class Finding(Record):
    """A likely mistake. Fixing it puts `proposed` in the place of `labels`."""

    id: int
    image_id: int
    path: str
    kind: Mistake
    score: float
    """From 0 to 1. It orders the findings, and is not a probability."""
    message: str
    labels: list[Box]
    proposed: list[Box]
    state: FindingState


class AuditReport(Record):
    images: int | None
    """How many were audited; none before the first audit."""
    outdated: bool
    """Labels have changed since."""
    open: dict[Mistake, int]
    fixed: int
    dismissed: int
    last_settled: int | None
    """The finding that an undo would open again."""
    findings: list[Finding]
    """The open ones, worst first."""
