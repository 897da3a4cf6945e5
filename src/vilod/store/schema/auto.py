"""“Label the rest” and the audit."""

from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from vilod.core.vocabulary import (
    FindingState,
    Mistake,
)
from vilod.store.schema.base import Row


class RunRow(Row):
    """The standing run of “Label the rest”."""

    __tablename__ = "runs"
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    model_version: Mapped[int]
    precision: Mapped[float]
    expected_precision: Mapped[float | None]
    expected_recall: Mapped[float | None]
    sample: Mapped[int]
    """How many of the accepted images a person is to check."""


class RunImageRow(Row):
    """An image that the run accepted or queued, with the mistakes that it expected there."""

    __tablename__ = "run_images"
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), primary_key=True)
    accepted: Mapped[bool]
    place: Mapped[int]
    """In the queue; or among the accepted images, in the random order of the check."""
    boxes: Mapped[int]
    wrong: Mapped[float]
    missed: Mapped[float]
    reason: Mapped[str]
    detections: Mapped[bytes | None]
    """The labels as they were accepted."""


class AuditRow(Row):
    """The last audit."""

    __tablename__ = "audits"
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    images: Mapped[int]
    fingerprint: Mapped[str]


class FindingRow(Row):
    """A likely mistake: boxes as the `boxes` table has them, and those to take their place."""

    __tablename__ = "findings"
    # A page may still hold the id of a finding that a later audit has replaced.
    __table_args__ = ({"sqlite_autoincrement": True},)
    id: Mapped[int] = mapped_column(primary_key=True)
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), index=True)
    kind: Mapped[Mistake]
    score: Mapped[float]
    labels: Mapped[list[dict[str, Any]]] = mapped_column(JSON)
    proposed: Mapped[list[dict[str, Any]]] = mapped_column(JSON)
    state: Mapped[FindingState] = mapped_column(default="open")
    settled_at: Mapped[float | None]
