"""Model versions, their predictions and the suggested batches."""

import time
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from vilod.store.schema.base import Row
from vilod.store.schema.stamps import stamp_of


class ModelRow(Row):
    __tablename__ = "models"
    __table_args__ = (UniqueConstraint("project_id", "version"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    version: Mapped[int]
    learner: Mapped[str]
    created: Mapped[float] = mapped_column(default=time.time)
    fingerprint: Mapped[str]
    """Names the labels that the model learned from."""
    class_ids: Mapped[list[int]]
    """The class behind each of the model's outputs."""
    summary: Mapped[dict[str, Any]]
    details: Mapped[dict[str, Any]] = mapped_column(default=dict, deferred=True)
    """The training curve and the confusion matrix, which are too large to read with each status."""
    roll_call: Mapped[bytes | None] = mapped_column(deferred=True)
    """Names the training images and their labels' revisions."""


class PredictionRow(Row):
    """The latest detections in an image, as safetensors, and a summary for the map."""

    __tablename__ = "predictions"
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), primary_key=True)
    model_version: Mapped[int]
    confidence: Mapped[float]
    class_id: Mapped[int | None] = mapped_column(ForeignKey("classes.id"))
    detections: Mapped[bytes]
    held_out: Mapped[bool] = mapped_column(default=False)
    """The version learned from this image; these are by a part of it that did not."""
    stamp: Mapped[int] = stamp_of("predictions")


class SuggestionRow(Row):
    __tablename__ = "suggestions"
    id: Mapped[int] = mapped_column(primary_key=True)
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), index=True)
    round: Mapped[int] = mapped_column(index=True)
    strategy: Mapped[str]
    reason: Mapped[str]
    random: Mapped[bool]
    replaced: Mapped[bool] = mapped_column(default=False)
    """The image was skipped, and another has joined the batch for it."""


class ChoiceRow(Row):
    """How this round's batch was chosen."""

    __tablename__ = "choices"
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    strategy: Mapped[str]
    within: Mapped[list[int] | None]
    """The images of the lasso or filter, if there was one."""
    utility: Mapped[bytes]


class WorkingSetRow(Row):
    """The images that stage two covers in a pool that is too large for it."""

    __tablename__ = "working_sets"
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    round: Mapped[int]
    image_ids: Mapped[bytes]
    """As int64, in the order in which they are indexed."""
