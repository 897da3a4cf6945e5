"""An import's labels: fitting them to their images, and storing those that may be stored."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from vilod.core.errors import ImageError, VilodError
from vilod.formats.geometry import fit
from vilod.formats.records import Label, Remark
from vilod.formats.registry import FORMATS
from vilod.formats.text import LabelError
from vilod.project.classes import ClassTable, clean_name
from vilod.project.history import BY_PERSON, Labelling, read_boxes, write_labels
from vilod.project.stored_boxes import corners
from vilod.project.transfer.import_files import Arrival
from vilod.project.transfer.import_report import Notes
from vilod.project.workspace import Workspace
from vilod.store.schema import ChangeRow, ImageRow, ImportRow

SAME_PIXELS = 0.01
SAME_SHARE = 2e-6
SAME_SCORE = 1e-3
"""Differences up to these come from a format's rounding, as does half a pixel to a whole one."""


@dataclass(frozen=True)
class Offer:
    """What a data set has for one of its images."""

    arrival: Arrival
    classes: Sequence[str]
    boxes: list[Label] | None
    """None if the data set has no labels for the image."""


@dataclass
class Tally:
    """What is counted over all of an import's batches."""

    converted: Counter[Path] = field(default_factory=Counter)
    """Shapes that became a box, by the folder of their label file."""
    bare: int = 0
    """Unlabeled images that a data set lists without labels."""


def check_classes(arrivals: Sequence[Arrival]) -> None:
    """Refuses a bad class name before anything is stored."""
    datasets = {id(a.found.dataset): a.found.dataset for a in arrivals}
    try:
        for name in chain(*(dataset.classes for dataset in datasets.values() if dataset)):
            clean_name(name)
    except VilodError as error:
        raise VilodError(f"The data set has a class that can't be used. {error}") from error


def namesakes(names: Mapping[int, str], new: Collection[int]) -> list[str]:
    """A note for each new class that may be another one, typed in another way."""
    first: dict[str, str] = {}
    notes = []
    for key, name in names.items():
        letters = re.sub(r"[\s_-]|\.$", "", unicodedata.normalize("NFKC", name).casefold())
        if (other := first.setdefault(letters, name)) != name and key in new:
            notes.append(f"“{name}” and “{other}” are two classes. If one is meant, merge them.")
    return notes


def offers(arrivals: Sequence[Arrival], notes: Notes, tally: Tally) -> list[Offer]:
    """An image's labels are offered whole or not at all."""
    offered = []
    for arrival in arrivals:
        dataset, labels = arrival.found.dataset, arrival.found.entry.labels
        if dataset is None:
            continue
        if labels is None:
            offered.append(Offer(arrival, dataset.classes, None))
            continue
        if not isinstance(labels, Remark):
            try:
                boxes, remarks = fit(labels, arrival.file)
            except (LabelError, ImageError) as error:
                labels = Remark(labels.file, getattr(error, "line", None), str(error))
            else:
                offered.append(Offer(arrival, dataset.classes, boxes))
                if labels.converted:
                    tally.converted[labels.file.parent] += labels.converted
                notes.file(remarks)
                continue
        message = f"{labels.message} The image's labels are left out."
        notes.left_out.append(Remark(labels.path, labels.line, message))
    return offered


def store(
    workspace: Workspace,
    session: Session,
    record: ImportRow,
    offered: Sequence[tuple[ImageRow, Offer]],
    empty_is_done: bool,
    notes: Notes,
    tally: Tally,
) -> list[Labelling]:
    """Writes the labels that are new and in nobody's way, and returns them."""
    table = ClassTable(workspace, session)
    known = [row.id for row, _ in offered if row.import_id != record.id]
    by_person = _by_person(session, known)
    stored = read_boxes(session, known)
    # By identity: the images of a data set share one list, which may be long.
    lists = {id(offer.classes): offer.classes for _, offer in offered}
    ids = _class_ids(workspace, session, record, table, list(chain(*lists.values())))
    checklists = {key: table.checklist(map(ids.__getitem__, names)) for key, names in lists.items()}
    lacking = {key: set(classes) for key, classes in table.unchecked().items()}
    changes = []
    for row, offer in offered:
        if offer.boxes is None:
            tally.bare += row.state == "unlabeled"
            if row.state != "unlabeled" or not empty_is_done:
                continue
        boxes = [_stored(box, ids[box.name], workspace.author_id) for box in offer.boxes or ()]
        if any(box["origin"] == "model" for box in boxes):
            new = Labelling("draft", None, None, boxes)
        else:
            new = Labelling("done", checklists[id(offer.classes)], None, boxes)
        same = new.state == row.state and _alike(stored[row.id], boxes, offer.arrival)
        if row.id in by_person or (row.state, new.state) == ("done", "draft"):
            if not same:
                message = "Conflict: a person's labels differ from the data set's, and are kept."
                notes.conflicts.append(Remark(offer.arrival.file.path, None, message))
        elif not same or (
            # A part of a data set may show fewer classes than the whole did. That is no news.
            row.checklist_id
            and new.checklist_id
            and lacking[row.checklist_id] - lacking[new.checklist_id]
            # An export lists all classes, also for images that were checked for fewer.
            and not offer.arrival.is_copy
        ):
            changes.append((row, new))
    write_labels(workspace, session, changes, "import", record.id)
    return [new for _, new in changes]


def _by_person(session: Session, image_ids: Sequence[int]) -> set[int]:
    """The images with a person's change that still stands. A model's labels are nobody's work."""
    # To take back one image's part of an import that stands is to say that its labels are wrong.
    standing = select(ImportRow.id).where(~ImportRow.undone)
    refused = ChangeRow.undone & ChangeRow.import_id.in_(standing)
    changed = select(ChangeRow.image_id).where(ChangeRow.image_id.in_(image_ids))
    return set(session.scalars(changed.where(BY_PERSON | refused)))


def _class_ids(
    workspace: Workspace,
    session: Session,
    record: ImportRow,
    table: ClassTable,
    names: Sequence[str],
) -> dict[str, int]:
    before = table.names
    in_use = {name: key for key, name in before.items()}
    ids = {name: in_use.get(name) or table.ensure(name) for name in names}
    if new := [key for key in table.names if key not in before]:
        record.class_ids = record.class_ids + new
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


def _alike(ours: list[dict[str, Any]], theirs: list[dict[str, Any]], arrival: Arrival) -> bool:
    """Whether a data set says of an image what the project does, as far as its format can."""
    format = FORMATS[arrival.found.format or ""]
    if not format.keeps_ignore:  # Theirs can have some too: the scraps at a tile's edge.
        ours, theirs = ([box for box in boxes if not box["ignore"]] for boxes in (ours, theirs))
    fields = ["class_id", "ignore", *["difficult"] * format.keeps_difficult]
    tolerance = max(SAME_PIXELS, SAME_SHARE * max(arrival.file.width, arrival.file.height))

    def near(own: float, stated: float) -> bool:
        return abs(own - stated) <= (0.5 if stated % 1 == 0 else tolerance)

    def same(a: dict[str, Any], b: dict[str, Any]) -> bool:
        return (
            all(a[name] == b[name] for name in fields)
            and all(map(near, corners(a), corners(b), strict=True))
            and (b["score"] is None or abs(b["score"] - (a["score"] or 0)) <= SAME_SCORE)
        )

    return len(ours) == len(theirs) and all(map(same, ours, theirs, strict=True))
