"""Who did what to which image, and when."""

from typing import Any

from sqlalchemy import Select, literal, null, select

from vilod.project.history import MODEL_KIND
from vilod.project.together import sign_off
from vilod.project.together.records import Event, History
from vilod.project.workspace import Workspace
from vilod.store.schema import AuthorRow, ChangeRow, ImageRow, ReviewRow

PAGE = 400
"""Changes and reviews read at a time. Folding makes fewer events of them."""
WHOLESALE = ("import", "merge", "delete", "verdict", MODEL_KIND)
"""These touch thousands of images at once, so only an image's own history lists them."""
WHAT = {"skipped": "skipped", "unlabeled": "cleared"}


def read_history(
    workspace: Workspace, author: str | None, image_id: int | None, before: float | None
) -> History:
    changes = select(ChangeRow.kind, ChangeRow.state, ChangeRow.finished)
    changes = changes.where(ChangeRow.kind != sign_off.KIND)
    if image_id is None:
        changes = changes.where(ChangeRow.kind.not_in(WHOLESALE), ChangeRow.import_id.is_(None))
    reviews = select(
        ReviewRow.verdict, ReviewRow.comment, literal(sign_off.KIND).label("kind"), null()
    )

    def latest(query: Select[*tuple[Any, ...]], table: type[ChangeRow | ReviewRow]) -> Any:
        query = query.add_columns(table.at, table.image_id, AuthorRow.name.label("author"))
        query = query.add_columns(ImageRow.name).join_from(table, ImageRow)
        query = query.join(AuthorRow, AuthorRow.id == table.author_id)
        if author is not None:
            query = query.where(AuthorRow.name == author)
        if image_id is not None:
            query = query.where(table.image_id == image_id)
        if before is not None:
            query = query.where(table.at < before)
        return query.order_by(table.at.desc(), table.id.desc()).limit(PAGE + 1)

    with workspace.db.read() as session:
        if image_id is not None:
            workspace.image(session, image_id)
        rows = [
            *session.execute(latest(changes, ChangeRow)),
            *session.execute(latest(reviews, ReviewRow)),
        ]
    rows.sort(key=lambda row: -row.at)
    events: list[Event] = []
    newest: dict[int, Event] = {}
    for row in rows[:PAGE]:
        event, later = _event(row), newest.get(row.image_id)
        # The editor saves each stroke. Those that lead up to one result are one event.
        same = later and later.author == event.author and later.kind == event.kind == "edit"
        if later and same and event.what == "edited":
            later.changes += 1
        else:
            events.append(event)
            newest[row.image_id] = event
    return History(events=events, before=rows[PAGE - 1].at if len(rows) > PAGE else None)


def _event(row: Any) -> Event:
    fields = {name: getattr(row, name) for name in ("at", "author", "image_id", "name", "kind")}
    if row.kind == sign_off.KIND:
        return Event(**fields, what=row.verdict, comment=row.comment)
    what = "finished" if row.finished else WHAT.get(row.state, "edited")
    fields |= {"what": "undone" if row.kind == "undo" else what, "state": row.state}
    return Event(**fields)
