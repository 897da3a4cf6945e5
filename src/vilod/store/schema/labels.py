"""Classes, boxes and their history."""

import time
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from vilod.core.vocabulary import (
    Origin,
    State,
)
from vilod.store.schema.base import Row


class ClassRow(Row):
    """A class. Classes are listed and exported in the order of their ids."""

    __tablename__ = "classes"
    __table_args__ = (UniqueConstraint("project_id", "name"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    name: Mapped[str]
    merged_into: Mapped[int | None] = mapped_column(ForeignKey("classes.id"))
    """A merged class stays, because older models, history and label files still name it."""
    is_old_name: Mapped[bool] = mapped_column(default=False)
    """Left behind by a rename. It never was a class of its own."""
    deleted_after: Mapped[int | None]
    """For a deleted class, the id of the last change before those that took its boxes."""
    moving_after: Mapped[int | None]
    """The same, for a class in use whose boxes are on their way out or back."""


class ChecklistRow(Row):
    """A set of classes that done images were checked for. Many images share one."""

    __tablename__ = "checklists"
    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    class_ids: Mapped[list[int]]


class BoxRow(Row):
    __tablename__ = "boxes"
    id: Mapped[int] = mapped_column(primary_key=True)
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), index=True)
    class_id: Mapped[int] = mapped_column(ForeignKey("classes.id"), index=True)
    x1: Mapped[float]
    y1: Mapped[float]
    x2: Mapped[float]
    y2: Mapped[float]
    author_id: Mapped[int] = mapped_column(ForeignKey("authors.id"))
    origin: Mapped[Origin]
    score: Mapped[float | None]
    ignore: Mapped[bool] = mapped_column(default=False)
    difficult: Mapped[bool] = mapped_column(default=False)


class ChangeRow(Row):
    """One change to an image's labels, with what stood there before it."""

    __tablename__ = "changes"
    id: Mapped[int] = mapped_column(primary_key=True)
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), index=True)
    author_id: Mapped[int] = mapped_column(ForeignKey("authors.id"))
    kind: Mapped[str]
    """What made it, such as `edit`, `import` or `undo`. `project/history.py` tells them apart."""
    at: Mapped[float] = mapped_column(default=time.time, index=True)
    state: Mapped[State]
    """Of the image, after the change."""
    finished: Mapped[bool] = mapped_column(default=False)
    """The image is done after the change, and was not before."""
    import_id: Mapped[int | None] = mapped_column(ForeignKey("imports.id"), index=True)
    """The import that made it, or whose undoing did."""
    undone: Mapped[bool] = mapped_column(default=False)
    before: Mapped[dict[str, Any]]
