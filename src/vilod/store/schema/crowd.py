"""Campaigns, their volunteers, and what those were asked and answered."""

import time
from typing import Any, Literal

from sqlalchemy import JSON, BigInteger, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from vilod.core.vocabulary import CampaignState, Phase, Stage, Standing, TaskKind, TaskState
from vilod.store.schema.base import Row

_OPTIONAL_JSON = JSON(none_as_null=True)


def _of_campaign() -> ForeignKey:
    return ForeignKey("campaigns.id", ondelete="CASCADE")


class CampaignRow(Row):
    __tablename__ = "campaigns"
    id: Mapped[int] = mapped_column(primary_key=True)
    title: Mapped[str]
    instructions: Mapped[str]
    link: Mapped[str] = mapped_column(unique=True)
    secret: Mapped[int] = mapped_column(BigInteger)
    """Seeds the draws, and salts the volunteers' addresses."""
    created: Mapped[float] = mapped_column(default=time.time)
    settings: Mapped[dict[str, Any]]
    limited: Mapped[bool]
    state: Mapped[CampaignState] = mapped_column(default="open")
    ending: Mapped[str | None]
    round: Mapped[int] = mapped_column(default=1)
    phase: Mapped[Phase] = mapped_column(default="training")
    handed_real: Mapped[int] = mapped_column(default=0)
    handed_hidden: Mapped[int] = mapped_column(default=0)


class CampaignRoundRow(Row):
    __tablename__ = "campaign_rounds"
    campaign_id: Mapped[int] = mapped_column(_of_campaign(), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    began: Mapped[float] = mapped_column(default=time.time)
    model_version: Mapped[int | None]
    detected: Mapped[int] = mapped_column(default=0)
    spared: Mapped[int] = mapped_column(default=0)
    rechecked: Mapped[int] = mapped_column(default=0)
    informative: Mapped[int] = mapped_column(default=0)
    retired: Mapped[int] = mapped_column(default=0)
    learned: Mapped[int] = mapped_column(default=0)


class CampaignImageRow(Row):
    __tablename__ = "campaign_images"
    __table_args__ = (Index(None, "campaign_id", "stage", "place"),)
    campaign_id: Mapped[int] = mapped_column(_of_campaign(), primary_key=True)
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), primary_key=True, index=True)
    stage: Mapped[Stage] = mapped_column(default="waiting")
    place: Mapped[float]
    """In a random order."""
    due: Mapped[bool] = mapped_column(default=False)
    """This round's model is still to be run on it."""
    claims: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """By task id, the verdict that would prove the model right."""


class TaskRow(Row):
    __tablename__ = "crowd_tasks"
    __table_args__ = (
        Index(None, "campaign_id", "state", "place"),
        Index(None, "campaign_id", "kind", "known", "place"),
        {"sqlite_autoincrement": True},
    )
    id: Mapped[int] = mapped_column(primary_key=True)
    campaign_id: Mapped[int] = mapped_column(_of_campaign())
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), index=True)
    kind: Mapped[TaskKind]
    class_ids: Mapped[list[int]]
    box: Mapped[dict[str, Any] | None] = mapped_column(_OPTIONAL_JSON)
    place: Mapped[float]
    """Random: from 0 to 1 for marking, and from 1 to 2 for the other kinds."""
    state: Mapped[TaskState] = mapped_column(default="open")
    reason: Mapped[Literal["disagreement", "unclear"] | None]
    """Why it went to a reviewer."""
    seats: Mapped[int]
    """How many trusted volunteers may hold it at once."""
    answered_at: Mapped[float | None]
    verdict: Mapped[dict[str, Any] | None] = mapped_column(_OPTIONAL_JSON)
    reviewer_id: Mapped[int | None] = mapped_column(ForeignKey("authors.id"))
    known: Mapped[int | None]
    """If the verdict is sure enough for a hidden task: it as a number, or its number of boxes."""
    revision: Mapped[int | None]
    """For a task that was made from an image's labels only to be hidden, their revision."""


class VolunteerRow(Row):
    __tablename__ = "volunteers"
    __table_args__ = (Index(None, "campaign_id", "address", "joined"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    campaign_id: Mapped[int] = mapped_column(_of_campaign())
    key_digest: Mapped[str] = mapped_column(unique=True)
    address: Mapped[str]
    """A salted hash of where they joined from; empty for this machine."""
    joined: Mapped[float] = mapped_column(default=time.time)
    standing: Mapped[Standing] = mapped_column(default="newcomer")
    blocked: Mapped[bool] = mapped_column(default=False)
    outvoted: Mapped[bool] = mapped_column(default=False)
    """Since they were last handed a task."""
    credit: Mapped[float] = mapped_column(default=0)
    debit: Mapped[float] = mapped_column(default=0)
    right: Mapped[int] = mapped_column(default=0)
    wrong: Mapped[int] = mapped_column(default=0)
    handed: Mapped[int] = mapped_column(default=0)
    answers: Mapped[int] = mapped_column(default=0)
    too_fast: Mapped[int] = mapped_column(default=0)


class HandoutRow(Row):
    """A task in one volunteer's hands, and their answer."""

    __tablename__ = "handouts"
    __table_args__ = (
        UniqueConstraint("task_id", "volunteer_id"),
        Index(None, "volunteer_id", "handed_at"),
    )
    id: Mapped[int] = mapped_column(primary_key=True)
    ticket: Mapped[str] = mapped_column(unique=True)
    task_id: Mapped[int] = mapped_column(ForeignKey("crowd_tasks.id", ondelete="CASCADE"))
    volunteer_id: Mapped[int] = mapped_column(ForeignKey("volunteers.id", ondelete="CASCADE"))
    round: Mapped[int]
    hidden: Mapped[bool]
    state: Mapped[Literal["held", "counted", "too_fast", "abandoned"]]
    handed_at: Mapped[float]
    shown_at: Mapped[float | None]
    answer: Mapped[dict[str, Any] | None] = mapped_column(_OPTIONAL_JSON)
    unclear: Mapped[bool] = mapped_column(default=False)
    right: Mapped[bool | None]
    """If the answer was compared with a known one."""
