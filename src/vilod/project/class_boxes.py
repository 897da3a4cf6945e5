"""Taking a class's boxes from some images, and giving them back.

An image without its boxes is not checked for the class either. So wherever this work stops, no
object passes for background.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vilod.core.boxes import iou
from vilod.project.classes import ClassTable
from vilod.project.history import (
    BOOKKEEPING,
    Labelling,
    images_by_id,
    last_change,
    read_boxes,
    write_labels,
)
from vilod.project.reviewing.object_boxes import SAME
from vilod.project.stored_boxes import Boxes, corners, corners_of
from vilod.project.workspace import Workspace
from vilod.store.schema import BoxRow, ChangeRow, ChecklistRow, ClassRow, ImageRow

KIND = "delete"


def holding(session: Session, class_id: int) -> list[int]:
    return sorted(session.scalars(select(BoxRow.image_id).filter_by(class_id=class_id).distinct()))


def bereft(session: Session, class_id: int) -> list[int]:
    """The images that may wait for boxes of a moving class."""
    after = session.get_one(ClassRow, class_id).moving_after
    taken = select(ChangeRow.image_id).filter_by(kind=KIND, undone=False)
    return sorted(set(session.scalars(taken.where(ChangeRow.id > after))))


def take_boxes(workspace: Workspace, session: Session, class_id: int, ids: Sequence[int]) -> None:
    row = session.get_one(ClassRow, class_id)
    # The ids of a removed image's changes are given out again.
    row.moving_after = min(row.moving_after or 0, last_change(session))
    checklist, boxes = _checklists(workspace, session, class_id), read_boxes(session, ids)
    changes = []
    for image in images_by_id(session, ids):
        left = [box for box in boxes[image.id] if box["class_id"] != class_id]
        if len(left) < len(boxes[image.id]):
            unchecked = checklist(image.checklist_id, False)
            changes.append((image, replace(Labelling.of(image, left), checklist_id=unchecked)))
    write_labels(workspace, session, changes, KIND)


def return_boxes(workspace: Workspace, session: Session, class_id: int, ids: Sequence[int]) -> None:
    table, after = ClassTable(workspace, session), session.get_one(ClassRow, class_id).moving_after
    checklist, boxes = _checklists(workspace, session, class_id), read_boxes(session, ids)
    chosen = ChangeRow.image_id.in_(ids)
    deletions = defaultdict(list)
    for change in session.scalars(select(ChangeRow).filter_by(kind=KIND).where(chosen)):
        deletions[change.image_id].append(change)
    work = select(ChangeRow.image_id, func.max(ChangeRow.id)).where(chosen, ~ChangeRow.undone)
    work = work.where(ChangeRow.kind.not_in(BOOKKEEPING)).group_by(ChangeRow.image_id)
    edited, changes = dict(session.execute(work).all()), []
    for image in images_by_id(session, ids):
        new = old = Labelling.of(image, boxes[image.id])
        earlier = sorted(deletions[image.id], key=lambda change: change.id)
        while earlier and earlier[-1].id > (after or 0):
            then = [box for change in earlier for box in change.before["boxes"]]
            change = earlier.pop()
            taken = [box for box in change.before["boxes"] if box["class_id"] == class_id]
            if change.undone or not taken:
                continue
            change.undone = True
            others = [box for box in then if box["class_id"] != class_id]
            back = table.today(_returning(taken, others, new.boxes, image))
            new = replace(new, boxes=new.boxes + back)
            # Whoever has finished the image since did not look for the class.
            then_checked = change.before["checklist_id"]
            if (
                edited.get(image.id, 0) < change.id
                and checklist(then_checked, False) != then_checked
            ):
                new = replace(new, checklist_id=checklist(new.checklist_id, True))
        if new != old:
            changes.append(
                (image, replace(new, state="draft") if old.state == "unlabeled" else new)
            )
    write_labels(workspace, session, changes, "undo")


def _returning(taken: Boxes, others: Boxes, now: Boxes, image: ImageRow) -> Boxes:
    """Less the boxes on an object that has a new one by now. `others` were there beside them."""
    new = np.array(list(set(map(corners, now)) - set(map(corners, others)))).reshape(-1, 4)
    overlaps = iou(corners_of(taken), new).max(axis=1, initial=0)
    return [
        box
        for box, overlap in zip(taken, overlaps, strict=True)
        if overlap < SAME and not (box["origin"] == "model" and image.state == "done")
    ]


def _checklists(
    workspace: Workspace, session: Session, class_id: int
) -> Callable[[int | None, bool], int | None]:
    """From a checklist to the one with the class, or without it."""
    table = ClassTable(workspace, session)
    same = {key for key, today in table.aliases.items() if today == table.row(class_id).id}

    @cache
    def changed(checklist_id: int | None, checked: bool) -> int | None:
        if checklist_id is None:
            return None
        ids = set(session.get_one(ChecklistRow, checklist_id).class_ids)
        return table.checklist(ids | {class_id} if checked else ids - same)

    return changed
