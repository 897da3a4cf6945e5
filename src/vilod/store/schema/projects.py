"""The project itself, its authors and its jobs."""

import time
from typing import Any

from sqlalchemy import JSON, BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from vilod.store.schema.base import Row
from vilod.store.schema.stamps import new_epoch


class ProjectRow(Row):
    __tablename__ = "projects"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    folder: Mapped[str | None]
    """Where the project was last opened. Images that moved along with it are found from there."""
    split_after_model: Mapped[int] = mapped_column(default=0)
    """Models up to this version may have learned from images that are now held out."""
    settings: Mapped[dict[str, Any]] = mapped_column(default=dict)
    detector: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """The user's own detector, with its classes. Empty if there is none."""
    paused: Mapped[bool] = mapped_column(default=False)
    round: Mapped[int] = mapped_column(default=0)
    model_version: Mapped[int | None]
    cancelled_fingerprint: Mapped[str | None]
    """Names the labels whose training was cancelled, so that it does not start again by itself."""
    map_fitted: Mapped[int] = mapped_column(default=0)
    """How many images the layout was fitted to; the others are placed by their neighbours."""
    map_provisional: Mapped[bool] = mapped_column(default=False)
    """The layout was fitted early in the first indexing, which is not over yet."""
    map_layout: Mapped[dict[str, Any]] = mapped_column(default=dict)
    # Each serial grows when that part changes, so that a page knows what to fetch again.
    labels_serial: Mapped[int] = mapped_column(default=0)
    map_serial: Mapped[int] = mapped_column(default=0)
    predictions_serial: Mapped[int] = mapped_column(default=0)
    suggestions_serial: Mapped[int] = mapped_column(default=0)
    objects_serial: Mapped[int] = mapped_column(default=0)
    epoch: Mapped[int] = mapped_column(BigInteger, default=new_epoch, server_default="0")
    """Drawn anew when rows with a stamp are deleted."""


class AuthorRow(Row):
    __tablename__ = "authors"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)


class JobRow(Row):
    __tablename__ = "jobs"
    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    kind: Mapped[str]
    arguments: Mapped[dict[str, Any]]
    priority: Mapped[int]
    state: Mapped[str] = mapped_column(default="queued")
    """`queued`, `running` or `failed`. A finished job's row is deleted."""
    queued_at: Mapped[float] = mapped_column(default=time.time)
    worker: Mapped[str | None]
    lease_until: Mapped[float | None]
    attempts: Mapped[int] = mapped_column(default=0)
    step: Mapped[str] = mapped_column(default="")
    done: Mapped[int] = mapped_column(BigInteger, default=0)
    total: Mapped[int] = mapped_column(BigInteger, default=0)
    seconds_left: Mapped[float | None]
    error: Mapped[str | None]
    curve: Mapped[list[dict[str, Any]]] = mapped_column(JSON, default=list)

    @property
    def asked(self) -> bool:
        return bool(self.arguments.get("asked"))
