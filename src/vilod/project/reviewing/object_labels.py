"""Making a model's labels of the open objects, without a review."""

from collections import defaultdict
from typing import Any

from sqlalchemy import select

from vilod.project.finding.search_records import ObjectLabels
from vilod.project.history import MODEL_KIND, Labelling, chunks, write_labels
from vilod.project.records import Box
from vilod.project.reviewing.object_boxes import SIDES
from vilod.project.reviewing.objects import Objects
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, ObjectRow


def label_objects(workspace: Workspace, objects: Objects) -> ObjectLabels:
    """Gives each unlabeled image the latest search's objects, less those that are “other”."""
    query = select(ObjectRow).join(ImageRow).where(objects.searchable())
    query = query.where(ImageRow.state == "unlabeled", ObjectRow.verdict == "open")
    query = query.where(ObjectRow.word.is_not(None), ObjectRow.class_id.is_not(None))
    boxes: dict[int, list[dict[str, Any]]] = defaultdict(list)
    with workspace.db.write() as session:
        for row in session.scalars(query.order_by(ObjectRow.id)):
            given = {name: getattr(row, name) for name in (*SIDES, "class_id")}
            box = Box(**given, origin="model", score=1 - row.doubt)
            boxes[row.image_id].append(box.model_dump() | {"author_id": workspace.author_id})
        for ids in chunks(list(boxes)):
            chosen = select(ImageRow).where(ImageRow.id.in_(ids))
            changes = [
                (image, Labelling("draft", None, None, boxes[image.id], vouched=True))
                for image in session.scalars(chosen)
            ]
            write_labels(workspace, session, changes, MODEL_KIND)
    return ObjectLabels(images=len(boxes), boxes=sum(map(len, boxes.values())))
