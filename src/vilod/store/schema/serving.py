"""The prediction endpoint: its model, its keys, and the requests that wait for the worker."""

import time
from typing import Any

from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from vilod.store.schema.base import Row


class EndpointRow(Row):
    __tablename__ = "endpoints"
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    version: Mapped[int | None]
    settings: Mapped[dict[str, Any]]


class EndpointKeyRow(Row):
    __tablename__ = "endpoint_keys"
    __table_args__ = ({"sqlite_autoincrement": True},)
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    """SHA-256 of the key, which itself is shown once and stored nowhere."""
    created: Mapped[float] = mapped_column(default=time.time)
    last_used: Mapped[float | None]
    requests: Mapped[int] = mapped_column(BigInteger, default=0)
    minute_began: Mapped[float] = mapped_column(default=0)
    minute_requests: Mapped[int] = mapped_column(default=0)


class QuestionRow(Row):
    """An image that was sent to the endpoint, for as long as its sender waits."""

    __tablename__ = "endpoint_questions"
    __table_args__ = ({"sqlite_autoincrement": True},)
    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[float] = mapped_column(default=time.time)
    file: Mapped[str]
    """Below the project's folder."""
    min_score: Mapped[float | None]
    answer: Mapped[str | None]
    problem: Mapped[str | None]


class TrialRow(Row):
    """A model version against the served one."""

    __tablename__ = "endpoint_trials"
    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[float] = mapped_column(default=time.time)
    version: Mapped[int]
    served: Mapped[int]
    images: Mapped[int]
    fingerprint: Mapped[str]
    """Names the held-out labels."""
    map: Mapped[float]
    served_map: Mapped[float]
    promoted: Mapped[bool]
