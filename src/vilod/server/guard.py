"""What every request passes first: its host, origin and size are checked, and who sent it."""

from abc import ABC, abstractmethod

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vilod.project.transfer.intake import MAX_UPLOAD_BYTES
from vilod.server.site import Site

OPEN_PATHS = ("/assets/", "/api/open/", "/open/")
"""These need no login, and may be called from any origin. Their routes check a credential."""
HEALTH = "/api/health"
MAX_JSON_BYTES = 8 << 20
HEADERS = {
    "cache-control": "private, no-cache",
    "content-security-policy": "default-src 'self'; img-src 'self' blob: data:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'; "
    "form-action 'self'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Guard(ABC):
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app = app
        self._site = site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        scope["root_path"] = self.prefix(scope["path"])
        app = await self._route(Request(scope))
        await app(scope, receive, send_with_headers)

    def prefix(self, path: str) -> str:
        """The start of a path that names its project."""
        return ""

    @abstractmethod
    async def admit(self, request: Request) -> ASGIApp:
        """Notes the request's project and caller in its state, or answers with a refusal."""

    async def _route(self, request: Request) -> ASGIApp:
        if request.scope["path"] == HEALTH:  # A monitor knows the server by any name.
            return self._app
        host, path = request.headers.get("host", ""), path_of(request)
        # A foreign name that resolves to this machine is another site's way in.
        if not self._site.answers_to(host):
            return refusal(request, 403, f"vilod answers only to {self._site.names}.")
        origin = request.headers.get("origin")
        if not (origin is None or is_open(request) or self._site.is_own(origin, host)):
            return refusal(request, 403, "vilod answers only to its own page.")
        if "transfer-encoding" in request.headers:
            return refusal(request, 411, "Send the request with a Content-Length.")

        request.state.project = request.state.caller = request.state.identity = None
        request.state.address = self._site.origin(host) + request.scope["root_path"]
        app = await self.admit(request)
        # A body is read before its route checks the role, so only uploaders may send a large one.
        upload = request.state.caller and request.state.caller.role != "labeler"
        limit = MAX_UPLOAD_BYTES if upload and path.endswith("/files") else MAX_JSON_BYTES
        if not isinstance(app, Response) and int(request.headers.get("content-length", 0)) > limit:
            return refusal(request, 413, f"The request is over the limit of {limit >> 20} MB.")
        return app


def path_of(request: Request) -> str:
    """Without its project's prefix."""
    path: str = request.scope["path"]
    return path.removeprefix(request.scope["root_path"])


def is_open(request: Request) -> bool:
    return path_of(request).startswith(OPEN_PATHS)


def is_api(request: Request) -> bool:
    return path_of(request).startswith("/api/")


def bearer(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def refusal(request: Request, status: int, message: str) -> Response:
    if is_api(request):
        return JSONResponse({"detail": message}, status)
    return PlainTextResponse(message, status)
