"""Who may talk to the server: the holder of the token, from the server's own page."""

import os
import re
import secrets
from pathlib import Path
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vilod.project.project import Project
from vilod.project.transfer.intake import MAX_UPLOAD_BYTES
from vilod.server.context import Caller

LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::(\d+))?")
OPEN_PATHS = ("/assets/", "/api/open/", "/open/")
"""These need no login, and may be called from any origin. Their routes check a credential."""
MAX_JSON_BYTES = 8 << 20
COOKIE_SECONDS = 365 * 24 * 3600
HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' blob: data:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'; "
    "form-action 'self'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


def project_token(folder: Path) -> str:
    """The project's token. It lasts, so that an open page outlives a restart of the server."""
    path = folder / "token"
    if not path.exists() or not path.read_text().strip():
        with open(path, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(secrets.token_urlsafe(24))
    return path.read_text().strip()


class Guard:
    def __init__(self, app: ASGIApp, project: Project, token: str) -> None:
        self._app = app
        self._project = project
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        app = self._intercept(Request(scope)) or self._app
        await app(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        host = request.headers.get("host", "")
        # A foreign name that resolves to this machine is another site's way in.
        if not (address := LOOPBACK.fullmatch(host)):
            return _refusal(request, 403, "vilod answers only to 127.0.0.1 and localhost.")
        request.state.project, request.state.caller = self._project, None
        request.state.address = f"http://{host}"
        if request.scope["path"].startswith(OPEN_PATHS):
            return _too_large(request)
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return _refusal(request, 403, "vilod answers only to its own page.")

        # Browsers share cookies between ports, so each server's has its own name.
        cookie = f"vilod-{address[1] or 80}"
        is_api = request.scope["path"].startswith("/api/")
        if not is_api and self._is_token(request.query_params.get("token")):
            rest = urlencode([p for p in request.query_params.multi_items() if p[0] != "token"])
            path = "/" + request.scope["path"].lstrip("/\\")
            response = RedirectResponse(f"{path}?{rest}" if rest else path, 303)
            response.set_cookie(cookie, self._token, COOKIE_SECONDS, httponly=True, samesite="lax")
            return response
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if not (self._is_token(bearer) or self._is_token(request.cookies.get(cookie))):
            return _refusal(request, 401, "Open the link that `vilod up` printed, with its token.")
        name = self._project.workspace.author
        request.state.caller = Caller(name=name, role="administrator", team=False)
        return _too_large(request)

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(), self._token.encode())


def _too_large(request: Request) -> Response | None:
    if "transfer-encoding" in request.headers:
        return _refusal(request, 411, "Send the request with a Content-Length.")
    limit = MAX_UPLOAD_BYTES if request.scope["path"].endswith("/files") else MAX_JSON_BYTES
    if int(request.headers.get("content-length", 0)) > limit:
        return _refusal(request, 413, f"The request is over the limit of {limit >> 20} MB.")
    return None


def _refusal(request: Request, status: int, message: str) -> Response:
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"detail": message}, status)
    return PlainTextResponse(message, status)
