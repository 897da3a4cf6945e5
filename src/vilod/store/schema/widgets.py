"""A campaign's widget, and the tokens that it has given out."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from vilod.store.schema.base import Row


class WidgetRow(Row):
    __tablename__ = "widgets"
    campaign_id: Mapped[int] = mapped_column(
        ForeignKey("campaigns.id", ondelete="CASCADE"), primary_key=True
    )
    origins: Mapped[list[str]]
    answers: Mapped[int]
    secret_digest: Mapped[str | None] = mapped_column(unique=True)


class WidgetTokenRow(Row):
    __tablename__ = "widget_tokens"
    digest: Mapped[str] = mapped_column(primary_key=True)
    volunteer_id: Mapped[int] = mapped_column(
        ForeignKey("volunteers.id", ondelete="CASCADE"), index=True
    )
    origin: Mapped[str]
    created: Mapped[float] = mapped_column(index=True)
    tickets: Mapped[list[str]]
    """Of the answers that paid for it."""
    flaw: Mapped[str | None]
    """Why it will not pass."""
    used: Mapped[bool] = mapped_column(default=False)
