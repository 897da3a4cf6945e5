"""Candidate objects, the searches that found them and the verdicts on them."""

import time
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from vilod.core.vocabulary import (
    ObjectSource,
    ObjectVerdict,
)
from vilod.store.schema.base import Row


class ObjectRow(Row):
    """A candidate box, which a person's verdict settles."""

    __tablename__ = "objects"
    # A page may still hold the id of an object that a new search has replaced.
    __table_args__ = ({"sqlite_autoincrement": True},)
    id: Mapped[int] = mapped_column(primary_key=True)
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), index=True)
    x1: Mapped[float]
    y1: Mapped[float]
    x2: Mapped[float]
    y2: Mapped[float]
    score: Mapped[float]
    source: Mapped[ObjectSource]
    word: Mapped[str | None]
    class_id: Mapped[int | None] = mapped_column(ForeignKey("classes.id"))
    """The proposed class, or the accepted one. None is “other”."""
    doubt: Mapped[float]
    similarity: Mapped[float | None]
    verdict: Mapped[ObjectVerdict] = mapped_column(default="open", index=True)


class CutoutRow(Row):
    """The embedding (float16) of an object's cut-out, apart so that objects are quick to list."""

    __tablename__ = "cutouts"
    object_id: Mapped[int] = mapped_column(
        ForeignKey("objects.id", ondelete="CASCADE"), primary_key=True
    )
    kind: Mapped[str]
    """Names the model that made it."""
    embedding: Mapped[bytes]


class WordSearchRow(Row):
    """The latest search by words, and how far it has come."""

    __tablename__ = "word_searches"
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    run: Mapped[int]
    search: Mapped[dict[str, Any]]
    running: Mapped[bool]
    after: Mapped[int]
    """The id of the last image that it has searched."""
    images: Mapped[int]
    objects: Mapped[int]
    answer: Mapped[dict[str, Any] | None]
    problem: Mapped[str | None]
    source: Mapped[ObjectSource | None]
    class_ids: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """For each word that names a class."""


class PreviewRow(Row):
    """What the latest words found in a few images."""

    __tablename__ = "previews"
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    content: Mapped[dict[str, Any]]


class ExampleRow(Row):
    """A picture of a class, as a small JPEG."""

    __tablename__ = "examples"
    __table_args__ = ({"sqlite_autoincrement": True},)
    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    class_id: Mapped[int] = mapped_column(ForeignKey("classes.id"))
    name: Mapped[str]
    digest: Mapped[str]
    picture: Mapped[bytes] = mapped_column(deferred=True)


class ClasserRow(Row):
    """What classes the cut-outs, as safetensors."""

    __tablename__ = "classers"
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    arrays: Mapped[bytes]
    details: Mapped[dict[str, Any]]


class SearchRow(Row):
    """An image in which objects were looked for, whether or not any were found."""

    __tablename__ = "searches"
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), primary_key=True)
    held_back: Mapped[bool] = mapped_column(default=False)
    """A person saw that something was missed."""


class ObjectViewRow(Row):
    """The object map's layout, or the latest search for more like a box."""

    __tablename__ = "object_views"
    name: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[dict[str, Any]]


class VerdictRow(Row):
    """One verdict on an object, with what stood there before it."""

    __tablename__ = "verdicts"
    id: Mapped[int] = mapped_column(primary_key=True)
    step: Mapped[int] = mapped_column(index=True)
    """Shared by the verdicts that were given at once, and are undone at once."""
    object_id: Mapped[int] = mapped_column(ForeignKey("objects.id", ondelete="CASCADE"), index=True)
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), index=True)
    author_id: Mapped[int] = mapped_column(ForeignKey("authors.id"))
    at: Mapped[float] = mapped_column(default=time.time)
    before: Mapped[dict[str, Any]]
    undone: Mapped[bool] = mapped_column(default=False)
