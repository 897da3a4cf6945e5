"""A team's server admits people by their login or token, to the projects that they are in."""

import re
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp

from vilod.core.errors import NotFoundError, VilodError
from vilod.server.context import Caller
from vilod.server.guard import Guard, bearer, is_api, is_open, path_of, refusal
from vilod.server.site import Site
from vilod.server.team.context import login_cookie, project_name
from vilod.server.team.streams import while_admitted
from vilod.team.team import Team

PREFIX = re.compile(r"/p/[^/]+")
ENTRANCES = ("/api/team/sign-in", "/api/team/invitation", "/api/team/join")
"""These are for people who have no login yet."""
NO_PROJECT = "There is no such project, or you are not one of its members."


class TeamGuard(Guard):
    def __init__(self, app: ASGIApp, team: Team, site: Site) -> None:
        super().__init__(app, site)
        self._team = team

    def prefix(self, path: str) -> str:
        found = PREFIX.match(path)
        return found[0] if found else ""

    async def admit(self, request: Request) -> ASGIApp:
        path = path_of(request)
        # The page holds no data, and leads a stranger to the sign-in by itself.
        is_page = not (is_api(request) or is_open(request))
        if is_page or path.startswith("/assets/") or path in ENTRANCES:
            return self._app
        try:
            refused = await run_in_threadpool(self._enter, request)
        except NotFoundError:
            return refusal(request, 404, NO_PROJECT)
        except (VilodError, OSError) as error:
            told = request.state.identity
            return refusal(request, 503, str(error) if told else "The project can't be opened.")
        if refused or is_open(request):
            return refused or self._app
        return partial(while_admitted, self._app, partial(self._still_admitted, request))

    def _enter(self, request: Request) -> Response | None:
        state, name = request.state, project_name(request)
        if is_open(request):
            if name not in self._team.projects.folders():
                raise NotFoundError
            state.project = self._team.projects.open(name)
            return None
        state.identity = self._team.keys.identify(_secret(request))
        if state.identity is None:
            return refusal(request, 401, "Sign in, or send an API token that still works.")
        if name:
            role = self._team.members.rank(name, state.identity.name)
            if role is None:
                raise NotFoundError
            state.project = self._team.projects.open(name, author=state.identity.name)
            state.caller = Caller(name=state.identity.name, role=role, team=True)
        return None

    def _still_admitted(self, request: Request) -> bool:
        identity, caller = self._team.keys.identify(_secret(request)), request.state.caller
        if identity is None or identity != request.state.identity:
            return False
        name = project_name(request)
        return not caller or self._team.members.rank(name, identity.name) == caller.role


def _secret(request: Request) -> str:
    return bearer(request) or request.cookies.get(login_cookie(request), "")
