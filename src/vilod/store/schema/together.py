"""Who has which image open, and what reviewers said."""

import time
from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from vilod.core.vocabulary import ReviewVerdict
from vilod.store.schema.base import Row


class LeaseRow(Row):
    __tablename__ = "leases"
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), primary_key=True)
    holder_id: Mapped[int] = mapped_column(ForeignKey("authors.id"))
    until: Mapped[float]
    opened: Mapped[bool]
    """If not, the image is only set aside as the holder's next, and another may still take it."""


class ReviewRow(Row):
    __tablename__ = "reviews"
    id: Mapped[int] = mapped_column(primary_key=True)
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), index=True)
    author_id: Mapped[int] = mapped_column(ForeignKey("authors.id"))
    labeler_id: Mapped[int] = mapped_column(ForeignKey("authors.id"))
    at: Mapped[float] = mapped_column(default=time.time, index=True)
    verdict: Mapped[ReviewVerdict] = mapped_column(index=True)
    comment: Mapped[str]
    revision: Mapped[int]
    """Of the image that the reviewer saw. An approval lasts until the next one."""
    finish: Mapped[int]
    """The id of the change by which the labeler finished the image."""
    matched: Mapped[int | None]
    compared: Mapped[int | None]
    """Of the boxes handed in and those approved, how many found a partner, and how many there
    are. Set at an approval, on each labeler's first review of the image."""
    handed_in: Mapped[list[dict[str, Any]]] = mapped_column(JSON, deferred=True)
    """The boxes as the labeler left them."""
