"""The web application: the API under `/api`, and the page everywhere else."""

import json
from pathlib import Path

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from vilod.core.errors import (
    ConflictError,
    NotFoundError,
    SignInError,
    ThrottledError,
    VilodError,
)
from vilod.project.project import Project
from vilod.server import tasks
from vilod.server.guard import Guard
from vilod.server.routes import (
    assure,
    atlas,
    campaigns,
    classes,
    crowd,
    exports,
    health,
    images,
    review,
    rounds,
    search,
    status,
    together,
    transfer,
)
from vilod.store.database import StorageError

PAGE = Path(__file__).parent / "static"
STATUS_CODES: dict[type[Exception], int] = {
    SignInError: 401,
    NotFoundError: 404,
    ConflictError: 409,
    ThrottledError: 429,
    StorageError: 503,
}


def create_api() -> FastAPI:
    app = FastAPI(
        title="vilod",
        openapi_url="/api/openapi.json",
        docs_url=None,  # Both of FastAPI's documentation pages load scripts from a CDN.
        redoc_url=None,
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
        search,
        review,
        assure,
        campaigns,
        crowd,
        together,
        transfer,
        exports,
        health,
        tasks,
    ):
        app.include_router(topic.router, prefix="/api")

    @app.exception_handler(VilodError)
    def explain(_: Request, error: VilodError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, STATUS_CODES.get(type(error), 400))

    @app.exception_handler(OSError)
    def explain_disk(_: Request, error: OSError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 503)

    @app.exception_handler(RequestValidationError)
    def explain_invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        return JSONResponse({"detail": f"{'.'.join(map(str, first['loc']))}: {first['msg']}."}, 422)

    return app


def create_app(project: Project, token: str) -> FastAPI:
    app = create_api()
    app.state.project = project
    app.state.tasks = {}
    app.add_middleware(Guard, project=project, token=token)
    app.mount("/assets", StaticFiles(directory=PAGE / "assets", check_dir=False))

    @app.get("/{view:path}", include_in_schema=False)
    def page(view: str) -> FileResponse:
        if view.startswith("api/"):
            raise HTTPException(404)
        if not (PAGE / "index.html").exists():
            raise VilodError("This installation lacks the page. Install vilod again with pip.")
        return FileResponse(PAGE / "index.html", headers={"cache-control": "no-cache"})

    return app


if __name__ == "__main__":
    print(json.dumps(create_api().openapi()))
