"""Merging a class into another, and taking that back."""

from collections.abc import Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from vilod.core.errors import VilodError
from vilod.project.classes import ClassTable
from vilod.project.history import Labelling, images_by_id, read_boxes, record, write_labels
from vilod.project.stored_boxes import corners
from vilod.project.turns import in_turns
from vilod.project.workspace import Workspace
from vilod.store.schema import (
    BoxRow,
    ChangeRow,
    ClassRow,
    ImageRow,
    ObjectRow,
    PredictionRow,
)


def merge_class(workspace: Workspace, class_id: int, into: int) -> None:
    with workspace.db.read() as session:
        source, _ = _to_merge(workspace, session, class_id, into)
        image_ids = list(_holding(session, source.id))
    # The history takes long to write, and changes no label. So it goes ahead, in turns.
    recorded: dict[int, int] = {}
    for batch in in_turns(image_ids):
        with workspace.db.write() as session:
            images = images_by_id(session, batch)
            record(workspace, session, images, "merge")
        recorded |= {image.id: image.revision for image in images}
    with workspace.db.write() as session:
        source, target = _to_merge(workspace, session, class_id, into)
        since = sorted(dict(_holding(session, source.id).items() - recorded.items()))
        # Revisions stay: an edit that names the old class is still understood.
        record(workspace, session, images_by_id(session, since), "merge")
        source.merged_into = target.id
        holding = ImageRow.id.in_(select(BoxRow.image_id).filter_by(class_id=source.id))
        # Stamps them, as the columns name the commonest class of their boxes.
        session.execute(update(ImageRow).where(holding).values(revision=ImageRow.revision))
        for rows in (BoxRow, PredictionRow, ObjectRow):
            session.execute(update(rows).filter_by(class_id=source.id).values(class_id=target.id))
        workspace.touch(session, "labels")


def unmerge_class(workspace: Workspace, class_id: int) -> None:
    with workspace.db.write() as session:
        table = ClassTable(workspace, session)
        target = table.row(class_id).id
        if class_id not in table.merged_into(target):
            raise VilodError(f"Class {class_id} is not merged into another.")
        session.get_one(ClassRow, class_id).merged_into = None
        workspace.touch(session, "labels")
    merged = select(ChangeRow.image_id).filter_by(kind="merge").distinct()
    with workspace.db.read() as session:
        image_ids = sorted(session.scalars(merged))
    for batch in in_turns(image_ids):
        with workspace.db.write() as session:
            _give_back(workspace, session, batch, class_id, target)


def _to_merge(
    workspace: Workspace, session: Session, class_id: int, into: int
) -> tuple[ClassRow, ClassRow]:
    table = ClassTable(workspace, session)
    source, target = table.row(class_id), table.row(into)
    if source is target:
        raise VilodError(f"Can't merge “{source.name}” into itself.")
    return source, target


def _give_back(
    workspace: Workspace, session: Session, ids: Sequence[int], class_id: int, target: int
) -> None:
    table = ClassTable(workspace, session)
    today, target = table.row(class_id).id, table.row(target).id
    merges = select(ChangeRow.image_id, ChangeRow.before).filter_by(kind="merge")
    was = {
        (image_id, corners(box))
        for image_id, before in session.execute(merges.where(ChangeRow.image_id.in_(ids)))
        for box in before["boxes"]
        if box["class_id"] == class_id
    }
    boxes, changed = read_boxes(session, ids), set()
    for image_id, own in boxes.items():
        for box in own:
            if box["class_id"] == target and (image_id, corners(box)) in was:
                box["class_id"] = today
                changed.add(image_id)
    restored = [(i, Labelling.of(i, boxes[i.id])) for i in images_by_id(session, sorted(changed))]
    write_labels(workspace, session, restored, "undo")


def _holding(session: Session, class_id: int) -> dict[int, int]:
    """The revision of each image with a box of this class."""
    holding = ImageRow.id.in_(select(BoxRow.image_id).filter_by(class_id=class_id))
    query = select(ImageRow.id, ImageRow.revision).where(holding).order_by(ImageRow.id)
    return dict(session.execute(query).all())
