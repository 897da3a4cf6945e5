"""What routes are handed, and how each says who may call it.

A route takes its project as `AsLabeler`, `AsReviewer`, `AsOwner` or `AsAdministrator`. Each admits
the roles above it too, and the project records edits under the caller's name. A lone user is all
of them. A route that needs no project declares `dependencies=[ONLY_LABELERS]` and so on.

A route that checks a credential of its own (a volunteer's, a site's, a prediction key) takes
`Open`, and its path must start with one of `guard.OPEN_PATHS`.
"""

from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import Depends, HTTPException, Path, Request

from vilod.core.errors import ForbiddenError, SignInError
from vilod.core.roles import Rank, covers
from vilod.project.project import Project
from vilod.project.records import Record

NO_PREFIX = "On a team's server, this route lies under a project: /p/NAME/api/..."


class Caller(Record):
    name: str
    """The author's name on this person's edits."""
    role: Rank
    team: bool
    """False for a lone user, who has no account."""

    def require(self, needed: Rank) -> None:
        if not covers(self.role, needed):
            raise ForbiddenError(f"This needs the role of {needed}. Yours is {self.role}.")


async def _caller(request: Request) -> Caller:
    caller: Caller | None = request.state.caller
    if caller is None:
        raise HTTPException(404, NO_PREFIX)
    # A browser's tabs share one login, and a tab may outlast the person who opened it.
    if unquote(request.headers.get("x-vilod-person", "")) not in ("", caller.name):
        raise SignInError("Somebody else has signed in on this browser.")
    return caller


Who = Annotated[Caller, Depends(_caller)]


async def _project(request: Request) -> Project:
    return request.state.project


def _only(needed: Rank) -> Any:
    async def admit(request: Request, caller: Who) -> Project:
        caller.require(needed)
        return await _project(request)

    return Depends(admit)


ONLY_LABELERS = _only("labeler")
ONLY_REVIEWERS = _only("reviewer")
ONLY_OWNERS = _only("owner")
ONLY_ADMINISTRATORS = _only("administrator")
ANYONE = Depends(_project)

AsLabeler = Annotated[Project, ONLY_LABELERS]
AsReviewer = Annotated[Project, ONLY_REVIEWERS]
AsOwner = Annotated[Project, ONLY_OWNERS]
AsAdministrator = Annotated[Project, ONLY_ADMINISTRATORS]
Open = Annotated[Project, ANYONE]


async def _address(request: Request) -> str:
    return request.state.address


Address = Annotated[str, Depends(_address)]
"""Where people reach this project, such as `https://example.org/p/birds`, for links to share."""
PathId = Annotated[int, Path(ge=0, lt=2**31)]
