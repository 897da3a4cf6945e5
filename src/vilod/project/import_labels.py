"""An import's labels: fitting them to their images, and storing those that may be stored."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from vilod.core.errors import ImageError, VilodError
from vilod.formats.geometry import fit
from vilod.formats.records import Label, Remark
from vilod.formats.text import LabelError
from vilod.project.classes import ClassTable
from vilod.project.history import Labelling, read_boxes, write_labels
from vilod.project.import_files import Arrival
from vilod.project.workspace import Workspace
from vilod.store.schema import ChangeRow, ImageRow


@dataclass(frozen=True)
class Offer:
    """What a data set has for one of its images."""

    arrival: Arrival
    classes: Sequence[str]
    boxes: list[Label] | None
    """None if the data set has no labels for the image."""


def offers(arrivals: Sequence[Arrival], remarks: list[Remark]) -> list[Offer]:
    """An image's labels are offered whole or not at all."""
    offered = []
    converted: Counter[Path] = Counter()
    for arrival in arrivals:
        dataset, labels = arrival.found.dataset, arrival.found.entry.labels
        if dataset is None:
            continue
        if labels is None:
            offered.append(Offer(arrival, dataset.classes, None))
            continue
        if not isinstance(labels, Remark):
            try:
                boxes, more = fit(labels, arrival.file)
            except (LabelError, ImageError) as error:
                labels = Remark(labels.file, getattr(error, "line", None), str(error))
            else:
                offered.append(Offer(arrival, dataset.classes, boxes))
                converted[labels.file.parent] += labels.converted
                remarks.extend(more)
                continue
        message = f"{labels.message} The image's labels are left out."
        remarks.append(Remark(labels.path, labels.line, message))
    remarks.extend(
        Remark(
            folder, None, f"Polygons or rotated boxes that became their enclosing box: {count:,}."
        )
        for folder, count in (+converted).items()
    )
    return offered


def store(
    workspace: Workspace,
    session: Session,
    offered: Sequence[tuple[ImageRow, Offer]],
    remarks: list[Remark],
) -> list[Labelling]:
    """Writes the labels that are new and in nobody's way, and returns them."""
    table = ClassTable(workspace, session)
    personal = ChangeRow.kind.not_in(["import", "merge"])
    by_person = set(session.scalars(select(ChangeRow.image_id).where(personal)))
    stored = read_boxes(session, [row.id for row, _ in offered])
    # By identity: the images of a data set share one list, which may be long.
    lists = {id(offer.classes): offer.classes for _, offer in offered}
    ids = _class_ids(workspace, session, table, list(chain(*lists.values())))
    checklists = {key: table.checklist(map(ids.__getitem__, names)) for key, names in lists.items()}
    lacking = {key: set(classes) for key, classes in table.unchecked().items()}
    changes = []
    for row, offer in offered:
        if offer.boxes is None:
            continue
        boxes = [_stored(box, ids[box.name], workspace.author_id) for box in offer.boxes]
        if any(box.score is not None for box in offer.boxes):
            new = Labelling("draft", None, None, boxes)
        else:
            new = Labelling("done", checklists[id(offer.classes)], None, boxes)
        same = new.state == row.state and _places(boxes) == _places(stored[row.id])
        if row.id in by_person or (row.state, new.state) == ("done", "draft"):
            if not same:
                message = "Conflict: a person's labels differ from the data set's, and are kept."
                remarks.append(Remark(offer.arrival.file.path, None, message))
        elif not same or (
            # A part of a data set may show fewer classes than the whole did. That is no news.
            row.checklist_id
            and new.checklist_id
            and lacking[row.checklist_id] - lacking[new.checklist_id]
        ):
            changes.append((row, new))
    write_labels(workspace, session, changes, "import")
    return [new for _, new in changes]


def _class_ids(
    workspace: Workspace, session: Session, table: ClassTable, names: Sequence[str]
) -> dict[str, int]:
    before = table.names
    try:
        ids = {name: table.ensure(name) for name in names}
    except VilodError as error:
        raise VilodError(f"The data set has a class that can't be used. {error}") from error
    if table.names != before:
        workspace.touch(session, "labels")
    return ids


def _stored(box: Label, class_id: int, author_id: int) -> dict[str, Any]:
    return {
        "class_id": class_id,
        "x1": box.x1,
        "y1": box.y1,
        "x2": box.x2,
        "y2": box.y2,
        "author_id": author_id,
        "origin": "import" if box.score is None else "model",
        "score": box.score,
        "ignore": box.ignore,
        "difficult": box.difficult,
    }


def _places(boxes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The boxes, whoever made them."""
    return [box | {"author_id": None, "origin": None} for box in boxes]
