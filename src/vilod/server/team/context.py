"""What a team's routes are handed, and how each says who may call it."""

from typing import Annotated

from fastapi import Depends, HTTPException, Request

from vilod.server.site import Site
from vilod.team.records import Identity
from vilod.team.team import Team


def site_of(request: Request) -> Site:
    return request.app.state.site


def login_cookie(request: Request) -> str:
    return site_of(request).cookie_name("vilod-login", request.headers["host"])


def link(request: Request, path: str) -> str:
    return site_of(request).origin(request.headers["host"]) + path


async def _team(request: Request) -> Team:
    return request.app.state.team


async def _identity(request: Request) -> Identity:
    identity: Identity | None = request.state.identity
    if identity is None:
        raise HTTPException(401, "Sign in first.")
    return identity


Me = Annotated[Identity, Depends(_identity)]


async def _administrator(me: Me) -> Identity:
    if not me.administrator:
        raise HTTPException(403, "Only an administrator of the server may do this.")
    return me


def project_name(request: Request) -> str:
    prefix: str = request.scope["root_path"]
    return prefix.removeprefix("/p/")


async def _client(request: Request) -> str:
    return request.client.host if request.client else ""


TheTeam = Annotated[Team, Depends(_team)]
ONLY_SERVER_ADMINISTRATORS = Depends(_administrator)
ProjectName = Annotated[str, Depends(project_name)]
Client = Annotated[str, Depends(_client)]
"""The caller's address. Behind a trusted proxy, it is the one that the proxy saw."""
