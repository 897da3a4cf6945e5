"""What a team's API answers with. Times are seconds since 1970."""

from vilod.core.roles import Rank, Role
from vilod.project.records import Record
from vilod.store.team.schema import KeyKind


class Account(Record):
    name: str
    administrator: bool
    disabled: bool
    has_password: bool
    """False from a reset until its link is used."""
    created_at: float


class AccountKey(Record):
    """A browser's login, or an API token."""

    id: int
    kind: KeyKind
    name: str
    created_at: float
    used_at: float | None
    expires_at: float | None


class NewAccountKey(AccountKey):
    secret: str
    """It is not stored, so it can't be shown again."""


class Identity(Record):
    """Whose a login or token is."""

    name: str
    administrator: bool
    key_id: int
    key_kind: KeyKind


class Listed(Record):
    name: str
    """Its part of the address."""
    title: str
    role: Rank
    members: int
    created_at: float


class Overview(Listed):
    images: int = 0
    labeled: int = 0
    classes: int = 0
    cover: tuple[int, ...] = ()
    """A few of its images."""
    problem: str | None = None
    """Why it can't be opened."""


class Member(Record):
    name: str
    role: Role
    disabled: bool


class Invitation(Record):
    id: int
    note: str
    project: str | None
    title: str | None
    role: Role | None
    administrator: bool
    resets: str | None
    """The account whose password the link sets, if that is what it is for."""
    sender: str | None
    expires_at: float
    offer: str
    """What it gives, in words."""


class NewInvitation(Invitation):
    path: str
    """Follows the server's address. It is not stored, so it can't be shown again."""
