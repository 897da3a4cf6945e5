"""The server's own tables. A change needs a migration. Secrets are kept only as hashes."""

from typing import Any, ClassVar, Literal

from sqlalchemy import ForeignKey, MetaData
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from vilod.core.roles import Role
from vilod.store.schema.base import Row

KeyKind = Literal["login", "token"]


class TeamRow(DeclarativeBase):
    metadata = MetaData(naming_convention=Row.metadata.naming_convention)
    type_annotation_map: ClassVar[dict[Any, Any]] = Row.type_annotation_map


class AccountRow(TeamRow):
    """Never deleted, or a newcomer could take the name that old edits are recorded under."""

    __tablename__ = "accounts"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    folded: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    """None from a reset until its link is used."""
    administrator: Mapped[bool] = mapped_column(default=False)
    disabled: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[float]


class KeyRow(TeamRow):
    """A browser's login, or an API token."""

    __tablename__ = "keys"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), index=True)
    kind: Mapped[KeyKind]
    name: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[float]
    used_at: Mapped[float | None]
    expires_at: Mapped[float | None]
    account: Mapped[AccountRow] = relationship(lazy="joined")


class ListedRow(TeamRow):
    __tablename__ = "listed_projects"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    title: Mapped[str]
    folder: Mapped[str] = mapped_column(unique=True)
    """Relative to the server's home, if it lies there."""
    created_at: Mapped[float]


class MemberRow(TeamRow):
    __tablename__ = "members"

    project_id: Mapped[int] = mapped_column(
        ForeignKey("listed_projects.id", ondelete="CASCADE"), primary_key=True
    )
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True)
    role: Mapped[Role]
    account: Mapped[AccountRow] = relationship(lazy="joined")


class InvitationRow(TeamRow):
    """A link that works once: to join, or to choose a new password."""

    __tablename__ = "invitations"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    note: Mapped[str] = mapped_column(default="")
    project_id: Mapped[int | None] = mapped_column(
        ForeignKey("listed_projects.id", ondelete="CASCADE")
    )
    role: Mapped[Role | None]
    administrator: Mapped[bool] = mapped_column(default=False)
    first: Mapped[bool] = mapped_column(default=False)
    """It holds only while the server has no administrator."""
    resets_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id"))
    sender_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id"))
    """None if it was made on the server's command line."""
    expires_at: Mapped[float]
    project: Mapped[ListedRow | None] = relationship(lazy="joined")
    resets: Mapped[AccountRow | None] = relationship(foreign_keys=resets_id, lazy="joined")
    sender: Mapped[AccountRow | None] = relationship(foreign_keys=sender_id, lazy="joined")


class RootRow(TeamRow):
    __tablename__ = "roots"

    path: Mapped[str] = mapped_column(primary_key=True)
