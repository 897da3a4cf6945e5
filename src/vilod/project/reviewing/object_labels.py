"""Making a model's labels of the open objects, without a review."""

from collections import defaultdict
from typing import Any

from sqlalchemy import select

from vilod.project.finding.search_records import ObjectLabels
from vilod.project.history import (
    MODEL_KIND,
    Labelling,
    images_by_id,
    write_labels,
)
from vilod.project.records import Box
from vilod.project.reviewing.objects import IS_OPEN, Objects
from vilod.project.stored_boxes import SIDES
from vilod.project.turns import in_turns
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, ObjectRow


def label_objects(workspace: Workspace, objects: Objects) -> ObjectLabels:
    """Gives each unlabeled image the latest search's objects, less those that are “other”."""
    found = select(ObjectRow).where(IS_OPEN)
    found = found.where(ObjectRow.word.is_not(None), ObjectRow.class_id.is_not(None))
    wanted = select(ImageRow.id).where(objects.searchable(), ImageRow.state == "unlabeled")
    wanted = wanted.where(ImageRow.id.in_(found.with_only_columns(ObjectRow.image_id)))
    with workspace.db.read() as session:
        image_ids = sorted(session.scalars(wanted))
    made = ObjectLabels(images=0, boxes=0)
    for batch in in_turns(image_ids):
        boxes: dict[int, list[dict[str, Any]]] = defaultdict(list)
        with workspace.db.write() as session:
            query = found.where(ObjectRow.image_id.in_(batch)).order_by(ObjectRow.id)
            for row in session.scalars(query):
                given = {name: getattr(row, name) for name in (*SIDES, "class_id")}
                box = Box(**given, origin="model", score=1 - row.doubt)
                boxes[row.image_id].append(box.model_dump() | {"author_id": workspace.author_id})
            changes = [
                (image, Labelling("draft", None, None, boxes[image.id], vouched=True))
                for image in images_by_id(session, boxes)
                if image.state == "unlabeled"
            ]
            write_labels(workspace, session, changes, MODEL_KIND)
        made.images += len(changes)
        made.boxes += sum(len(new.boxes) for _, new in changes)
    return made
