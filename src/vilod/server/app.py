"""The web application: the API under `/api`, and the page everywhere else."""

import errno
import json
import re
from contextlib import suppress

from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from vilod.core.errors import (
    BucketError,
    ConflictError,
    DeniedError,
    ForbiddenError,
    NotFoundError,
    SignInError,
    ThrottledError,
    VilodError,
    message_of,
)
from vilod.project.project import Project
from vilod.project.transfer.import_report import printable
from vilod.server import pages, tasks
from vilod.server.guard import HEALTH
from vilod.server.lone_guard import LoneGuard
from vilod.server.routes import (
    assure,
    atlas,
    campaigns,
    classes,
    crowd,
    detector,
    exports,
    health,
    images,
    learners,
    review,
    rounds,
    search,
    serving,
    status,
    together,
    transfer,
    upkeep,
    widget,
)
from vilod.server.site import Site
from vilod.server.team import administration, entering, membership, projects
from vilod.server.team.guard import TeamGuard
from vilod.store.database import StorageError
from vilod.team.team import Team

STATUS_CODES: dict[type[Exception], int] = {
    SignInError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    StorageError: 503,
    BucketError: 503,
    DeniedError: 503,
}


async def _refuse_half_letters(request: Request) -> None:
    """JSON can spell half of a surrogate pair, which could be neither stored nor sent back."""
    if "json" in request.headers.get("content-type", "").lower():
        with suppress(ValueError, RecursionError):  # Whether it must be JSON is the route's matter.
            if re.search("[\ud800-\udfff]", json.dumps(await request.json(), ensure_ascii=False)):
                raise HTTPException(422, "The request holds text that is not valid Unicode.")


def create_api(*, team: bool = False) -> FastAPI:
    app = FastAPI(
        title="vilod",
        dependencies=[Depends(_refuse_half_letters)],
        openapi_url="/api/openapi.json",
        docs_url=None,  # Both of FastAPI's documentation pages load scripts from a CDN.
        redoc_url=None,
        root_path_in_servers=False,  # Or one project's name would stay in the schema for all.
        generate_unique_id_function=lambda route: route.name,
        # With the right variables set, FastAPI would export requests and errors by OpenTelemetry.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    for topic in (
        status,
        atlas,
        images,
        classes,
        rounds,
        detector,
        learners,
        search,
        review,
        assure,
        campaigns,
        crowd,
        widget,
        together,
        serving,
        transfer,
        exports,
        health,
        upkeep,
        tasks,
    ):
        app.include_router(topic.router, prefix="/api")
    for topic in (entering, projects, membership, administration) if team else ():
        app.include_router(topic.router, prefix="/api")

    @app.get(HEALTH)
    async def get_health() -> str:
        """Needs no login. It says that the server answers, and nothing else."""
        return "ok"

    @app.exception_handler(ThrottledError)
    def explain_wait(_: Request, error: ThrottledError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 429, {"retry-after": str(error.seconds)})

    @app.exception_handler(VilodError)
    def explain(_: Request, error: VilodError) -> JSONResponse:
        return JSONResponse({"detail": printable(str(error))}, STATUS_CODES.get(type(error), 400))

    @app.exception_handler(OSError)
    def explain_disk(_: Request, error: OSError) -> JSONResponse:
        if error.errno == errno.ENAMETOOLONG:
            return JSONResponse({"detail": "A name in that path is too long."}, 400)
        return JSONResponse({"detail": message_of(error)}, 503)

    @app.exception_handler(RequestValidationError)
    def explain_invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        return JSONResponse({"detail": f"{'.'.join(map(str, first['loc']))}: {first['msg']}."}, 422)

    return app


def create_app(project: Project, token: str) -> FastAPI:
    app = create_api()
    app.add_middleware(LoneGuard, project=project, token=token)
    return _with_page(app)


def create_team_app(team: Team, site: Site) -> FastAPI:
    app = create_api(team=True)
    app.state.team, app.state.site = team, site
    app.add_middleware(TeamGuard, team=team, site=site)
    return _with_page(app)


def _with_page(app: FastAPI) -> FastAPI:
    app.state.tasks = {}
    app.mount("/assets", StaticFiles(directory=pages.PAGE / "assets", check_dir=False))
    app.include_router(pages.router)

    @app.get("/{view:path}", include_in_schema=False)
    def page(view: str, request: Request) -> FileResponse:
        if view.startswith(("api/", "open/")):
            raise HTTPException(404)
        in_project = request.state.project or request.scope["root_path"]
        return pages.built("index.html" if in_project else "team.html")

    return app


if __name__ == "__main__":
    print(json.dumps(create_api(team=True).openapi()))
