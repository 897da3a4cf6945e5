"""The built pages. Volunteers' pages hold no data, so only the widget's frame checks its link."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse

from vilod.core.errors import VilodError
from vilod.server.context import Open
from vilod.server.guard import HEADERS

PAGE = Path(__file__).parent / "static"

router = APIRouter(prefix="/open/crowd/{link}", include_in_schema=False)


def built(name: str, headers: dict[str, str] | None = None) -> FileResponse:
    if not (PAGE / name).exists():
        raise VilodError("This installation lacks the page. Install vilod again with pip.")
    return FileResponse(PAGE / name, headers={"cache-control": "no-cache"} | (headers or {}))


@router.get("")
def volunteer_page(_: Open) -> FileResponse:
    return built("open/page.html")


@router.get("/game")
def game_page(_: Open) -> FileResponse:
    return built("open/game.html")


@router.get("/widget.js")
def widget_loader(_: Open) -> FileResponse:
    """The one file that another site may load."""
    return built("open/widget.js", {"cross-origin-resource-policy": "cross-origin"})


@router.get("/widget")
def widget_frame(project: Open, link: str, origin: str = "") -> FileResponse:
    """The one page that may be framed: by the allowed site that it will give its token to."""
    project.widgets.terms(link, origin)
    policy = HEADERS["content-security-policy"]
    policy = policy.replace("frame-ancestors 'none'", f"frame-ancestors {origin}")
    return built("open/widget.html", {"content-security-policy": policy})
