"""The one place that writes labels, so that every change is kept."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select, update
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import set_committed_value

from vilod.core.errors import ConflictError, NotFoundError
from vilod.core.vocabulary import State
from vilod.project.reviewing.object_boxes import follow_boxes
from vilod.project.workspace import Workspace
from vilod.store.schema import BoxRow, ChangeRow, ClassRow, ImageRow

BOX_COLUMNS = [c for c in BoxRow.__table__.columns if c.name not in ("id", "image_id")]
MODEL_KIND = "model"
"""The kind of change that gives model labels or takes them back. It is no person's work."""
BOOKKEEPING = ("undo", "merge", "delete")
"""The kinds that an image's undo passes over."""
BY_PERSON = ~ChangeRow.undone & ChangeRow.kind.not_in([*BOOKKEEPING, "import", MODEL_KIND])
"""The changes that are somebody's work, and still stand."""
CHUNK = 5_000
"""Ids per query, well below the limit on SQL parameters."""


def chunks[Item](items: Sequence[Item], size: int = CHUNK) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


@dataclass(frozen=True)
class Labelling:
    """Everything that a change to one image can alter."""

    state: State
    checklist_id: int | None
    done_round: int | None
    boxes: list[dict[str, Any]]
    """A value for each of `BOX_COLUMNS`."""
    vouched: bool = False

    @classmethod
    def of(cls, image: ImageRow, boxes: list[dict[str, Any]]) -> Self:
        return cls(image.state, image.checklist_id, image.done_round, boxes, image.vouched)


def images_by_id(
    session: Session, ids: Iterable[int], *conditions: ColumnElement[bool]
) -> list[ImageRow]:
    """In the order given. Those that are gone, or that fail a condition, are left out."""
    found = []
    for chunk in chunks(list(ids)):
        query = select(ImageRow).where(ImageRow.id.in_(chunk), *conditions)
        rows = {row.id: row for row in session.scalars(query)}
        found += [rows[key] for key in chunk if key in rows]
    return found


def require_images(session: Session, ids: Iterable[int]) -> None:
    for chunk in chunks(list(ids)):
        known = session.scalars(select(ImageRow.id).where(ImageRow.id.in_(chunk)))
        if unknown := set(chunk) - set(known):
            raise NotFoundError(f"The project has no image {min(unknown)}.")


def last_change(session: Session) -> int:
    return session.scalar(select(func.max(ChangeRow.id))) or 0


def read_boxes(session: Session, image_ids: Sequence[int]) -> dict[int, list[dict[str, Any]]]:
    """Each image's boxes in their order; an empty list where there are none."""
    found: dict[int, list[dict[str, Any]]] = defaultdict(list)
    names = [column.name for column in BOX_COLUMNS]
    for part in chunks(image_ids):
        chosen = BoxRow.image_id.in_(part)
        query = select(BoxRow.image_id, *BOX_COLUMNS).where(chosen).order_by(BoxRow.id)
        for image_id, *values in session.execute(query):
            found[image_id].append(dict(zip(names, values, strict=True)))
    return found


def record(
    workspace: Workspace,
    session: Session,
    images: Sequence[ImageRow],
    kind: str,
    import_id: int | None = None,
    states: Sequence[State] = (),
) -> None:
    """Keeps these images' labels as they stand, ahead of a change that gives them `states`."""
    before = read_boxes(session, [image.id for image in images])
    change = {"author_id": workspace.author_id, "kind": kind, "import_id": import_id}
    rows = [
        change
        | {"image_id": image.id, "before": vars(Labelling.of(image, before[image.id]))}
        | {"state": state, "finished": state == "done" != image.state}
        for image, state in zip(images, states or [image.state for image in images], strict=True)
    ]
    if rows:
        session.connection().execute(insert(ChangeRow), rows)


def write_labels(
    workspace: Workspace,
    session: Session,
    changes: Sequence[tuple[ImageRow, Labelling]],
    kind: str,
    import_id: int | None = None,
) -> None:
    """Replaces the labels of these images, and records what they had before."""
    named = {box["class_id"] for _, new in changes for box in new.boxes}
    deleted = select(ClassRow.name).where(ClassRow.deleted_after.is_not(None))
    if named and (name := session.scalar(deleted.where(ClassRow.id.in_(named)))):
        raise ConflictError(f"The class “{name}” was deleted just now.")
    for chunk in chunks(changes):
        ids = [image.id for image, _ in chunk]
        states = [new.state for _, new in chunk]
        record(workspace, session, [image for image, _ in chunk], kind, import_id, states)
        session.execute(delete(BoxRow).where(BoxRow.image_id.in_(ids)))
        boxes = [box | {"image_id": image.id} for image, new in chunk for box in new.boxes]
        if boxes:
            session.connection().execute(insert(BoxRow), boxes)
        _set_states(session, chunk)
        follow_boxes(session, {image.id: new.boxes for image, new in chunk})
    if changes:
        workspace.touch(session, "labels")


def _set_states(session: Session, changes: Sequence[tuple[ImageRow, Labelling]]) -> None:
    """As assigning to the rows would, without the cost of a flush for each."""
    rows = []
    for image, new in changes:
        values = {name: getattr(new, name) for name in ("state", "checklist_id", "done_round")}
        # One box of a person's makes the image theirs, whoever carried the mark over.
        untouched = new.state == "draft" and all(box["origin"] == "model" for box in new.boxes)
        values["vouched"] = new.vouched and untouched
        values["revision"] = image.revision + 1
        for name, value in values.items():
            set_committed_value(image, name, value)
        rows.append(values | {"image": image.id})
    session.connection().execute(update(ImageRow).filter_by(id=bindparam("image")), rows)
