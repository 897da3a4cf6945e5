"""A lone user's server admits the holder of the project's token."""

import os
import secrets
from pathlib import Path
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp

from vilod.project.project import Project
from vilod.server.context import Caller
from vilod.server.guard import Guard, bearer, is_api, is_open, refusal
from vilod.server.site import Site

COOKIE_SECONDS = 365 * 24 * 3600


def project_token(folder: Path) -> str:
    """The project's token. It lasts, so that an open page outlives a restart of the server."""
    path = folder / "token"
    if not path.exists() or not path.read_text().strip():
        with open(path, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(secrets.token_urlsafe(24))
    return path.read_text().strip()


class LoneGuard(Guard):
    def __init__(self, app: ASGIApp, project: Project, token: str) -> None:
        super().__init__(app, Site())
        self._project = project
        self._token = token

    async def admit(self, request: Request) -> ASGIApp:
        request.state.project = self._project
        if is_open(request):
            return self._app
        cookie = self._site.cookie_name("vilod", request.headers["host"])
        if not is_api(request) and self._is_token(request.query_params.get("token")):
            rest = urlencode([p for p in request.query_params.multi_items() if p[0] != "token"])
            path = "/" + request.scope["path"].lstrip("/\\")
            response = RedirectResponse(f"{path}?{rest}" if rest else path, 303)
            response.set_cookie(cookie, self._token, COOKIE_SECONDS, httponly=True, samesite="lax")
            return response
        if not (self._is_token(bearer(request)) or self._is_token(request.cookies.get(cookie))):
            return refusal(request, 401, "Open the link that `vilod up` printed, with its token.")
        name = self._project.workspace.author
        request.state.caller = Caller(name=name, role="administrator", team=False)
        return self._app

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(), self._token.encode())
