"""Signing in and out, following an invitation, and a person's own password and tokens."""

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import Field

from vilod.project.records import Record
from vilod.server.context import PathId
from vilod.server.team.context import Client, Me, TheTeam, login_cookie, site_of
from vilod.team.hashing import MAX_PASSWORD
from vilod.team.keys import LOGIN_DAYS
from vilod.team.records import AccountKey, Identity, Invitation, NewAccountKey
from vilod.team.rows import DAY

router = APIRouter(prefix="/team")

# Each browser also names those that it descends from, so the order matters.
BROWSERS = {"Edg": "Edge", "Firefox": "Firefox", "Chrome": "Chrome", "Safari": "Safari"}
SYSTEMS = {
    "Android": "Android",
    "like Mac": "iOS",
    "Mac": "macOS",
    "Win": "Windows",
    "Linux": "Linux",
}


class Credentials(Record):
    name: str = Field(max_length=200)
    password: str = Field(max_length=MAX_PASSWORD)


class Secret(Record):
    secret: str = Field(max_length=200)
    """What follows the # of an invitation's link."""


class Joining(Credentials, Secret):
    pass


class PasswordChange(Record):
    old: str = Field(max_length=MAX_PASSWORD)
    new: str


class TokenRequest(Record):
    name: str
    days: int | None = None


@router.post("/sign-in", status_code=204)
def sign_in(
    team: TheTeam, given: Credentials, address: Client, request: Request, response: Response
) -> None:
    """Sets the login's cookie. Scripts send an API token instead."""
    login = team.keys.sign_in(given.name, given.password, address=address, device=_device(request))
    _set_cookie(request, response, login.secret, LOGIN_DAYS)


@router.post("/sign-out", status_code=204)
def sign_out(team: TheTeam, me: Me, request: Request, response: Response) -> None:
    """Ends the login that it is sent with."""
    if me.key_kind == "login":
        team.keys.revoke(me.name, me.key_id)
    _set_cookie(request, response, "", 0)


@router.post("/invitation")
def read_invitation(team: TheTeam, given: Secret) -> Invitation:
    return team.invitations.read(given.secret)


@router.post("/join", status_code=204)
def join(team: TheTeam, given: Joining, request: Request, response: Response) -> None:
    """Uses an invitation to make an account, or to set a password, and signs in."""
    login = team.invitations.join(given.secret, given.name, given.password, device=_device(request))
    _set_cookie(request, response, login.secret, LOGIN_DAYS)


@router.post("/accept", status_code=204)
def accept_invitation(team: TheTeam, me: Me, given: Secret) -> None:
    """Uses an invitation with the account that is signed in."""
    team.invitations.accept(given.secret, me.name)


@router.get("/me")
def get_identity(me: Me) -> Identity:
    return me


@router.put("/password", status_code=204)
def change_password(team: TheTeam, me: Me, change: PasswordChange, address: Client) -> None:
    """Ends the account's other logins."""
    team.keys.change_password(me.name, change.old, change.new, address=address, keep=me.key_id)


@router.get("/keys")
def get_keys(team: TheTeam, me: Me) -> list[AccountKey]:
    """The caller's logins and API tokens."""
    return team.keys.of(me.name)


@router.post("/keys")
def create_token(team: TheTeam, me: Me, wanted: TokenRequest) -> NewAccountKey:
    if me.key_kind != "login":  # Or revoking a stolen token would not end its use.
        raise HTTPException(403, "A token can't make tokens. Sign in on the page.")
    return team.keys.create_token(me.name, wanted.name, days=wanted.days)


@router.delete("/keys/{key_id}", status_code=204)
def revoke_key(team: TheTeam, me: Me, key_id: PathId) -> None:
    team.keys.revoke(me.name, key_id)


def _set_cookie(request: Request, response: Response, secret: str, days: int) -> None:
    name, secure = login_cookie(request), site_of(request).secure
    response.set_cookie(name, secret, days * DAY, secure=secure, httponly=True, samesite="lax")


def _device(request: Request) -> str:
    """Enough for a person to tell their logins apart."""
    agent = request.headers.get("user-agent", "")
    found = (next((n for mark, n in t.items() if mark in agent), "") for t in (BROWSERS, SYSTEMS))
    return " on ".join(filter(None, found)) or "Unknown browser"
