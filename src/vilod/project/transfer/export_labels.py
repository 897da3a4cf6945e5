"""Which images an export holds, and with which boxes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from vilod.formats.records import Format, Label
from vilod.project.class_list import Classes
from vilod.project.classes import ClassTable
from vilod.project.history import images_by_id, read_boxes
from vilod.project.learning.stored_detections import unpack_detections
from vilod.project.stored_boxes import SIDES, corners
from vilod.project.transfer.export_tiles import rejoin
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, PredictionRow, RunRow


@dataclass(frozen=True)
class Selection:
    classes: list[str]
    rows: list[ImageRow]
    """The images that have labels, chosen or not."""
    labels: dict[int, list[Label]]
    """For each chosen image, by id. Only a model's boxes have a score."""


def choose(
    workspace: Workspace, writer: Format, model_labels: bool, tiles: bool, counts: Counter[str]
) -> Selection:
    """The done images, and on request those of the pool that a model has labelled."""
    thresholds = {found.id: found.threshold for found in Classes(workspace).all()}
    with workspace.db.read() as session:
        table = ClassTable(workspace, session)
        names, unchecked = table.names, table.unchecked()
        rows = list(session.scalars(select(ImageRow).where(ImageRow.state.in_(["done", "draft"]))))
        boxes = read_boxes(session, [row.id for row in rows if model_labels or row.state == "done"])
        waiting = _unlabeled(workspace) if model_labels else set()
        if waiting and session.get(RunRow, workspace.id) is not None:
            # Their pre-labels would spoil the precision that the others were accepted for.
            counts["Images left out, as “Label the rest” did not vouch for them"] = len(waiting)
        elif waiting:
            waiting -= {row.id for row in rows}
            predicted = dict(_prelabels(workspace, session, table, waiting, thresholds))
            boxes |= predicted
            rows += images_by_id(session, predicted)
            if workspace.row(session).model_version and len(waiting) > len(predicted):
                what = "Images left out, as the model has not pre-labelled them yet"
                counts[what] = len(waiting) - len(predicted)
    rows.sort(key=lambda row: row.id)

    chosen = {}
    for row in rows:
        by_model = row.vouched or any(box["origin"] == "model" for box in boxes[row.id])
        if by_model and row.split != "pool":
            # Whoever measures against them would measure how alike two models are.
            counts["Held-out images left out, as their labels are a model's"] += 1
        elif model_labels if by_model else row.state == "done":
            chosen[row.id] = boxes[row.id]
            if unchecked.get(row.checklist_id or 0):
                counts["Images that were not checked for every class"] += 1
        elif row.vouched:
            counts["Images left out, as their labels are a model's"] += 1
        elif row.state == "draft":
            counts["Drafts left out, as nobody has marked them done"] += 1
    if not tiles:
        rows += rejoin(workspace, rows, chosen, counts)
    labels = {key: _labels(own, names, writer, counts) for key, own in chosen.items()}
    return Selection(list(names.values()), rows, labels)


def _unlabeled(workspace: Workspace) -> set[int]:
    columns = workspace.columns()
    return set(columns.id[columns.in_split("pool") & columns.in_state("unlabeled")].tolist())


def _prelabels(
    workspace: Workspace,
    session: Session,
    table: ClassTable,
    waiting: set[int],
    thresholds: dict[int, float | None],
) -> Iterator[tuple[int, list[dict[str, Any]]]]:
    """What the editor would show for these images."""
    query = select(PredictionRow.image_id, PredictionRow.detections)
    query = query.filter_by(model_version=workspace.row(session).model_version)
    aliases = table.aliases
    for image_id, blob in session.execute(query):
        if image_id in waiting:
            found, known = unpack_detections(blob)
            class_ids = [aliases[key] for key in known[found.classes].tolist()]
            every = zip(found.boxes.tolist(), class_ids, found.scores.tolist(), strict=True)
            boxes = [
                dict(zip(SIDES, place, strict=True))
                | {"class_id": key, "score": score, "origin": "model"}
                for place, key, score in every
                if (least := thresholds.get(key)) is not None and score >= least
            ]
            yield image_id, boxes


def _labels(
    boxes: Sequence[dict[str, Any]], names: dict[int, str], writer: Format, counts: Counter[str]
) -> list[Label]:
    labels = []
    for box in boxes:
        ignore, difficult = box.get("ignore", False), box.get("difficult", False)
        if ignore and not writer.keeps_ignore:
            counts["Ignore regions left out, as this format has none"] += 1
            continue
        if difficult and not writer.keeps_difficult:
            counts["Difficult boxes written as ordinary ones"] += 1
        # A box that a person accepted is theirs, so the model's score stays behind.
        score = round(box["score"] or 0.0, 4) if box["origin"] == "model" else None
        labels.append(Label(names[box["class_id"]], *corners(box), score, ignore, difficult))
    return labels
