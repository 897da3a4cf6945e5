"""Taking an import back, without the work that was done on its images since."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import delete, func, select, union
from sqlalchemy.orm import Session

from vilod.core.progress import Progress
from vilod.core.vocabulary import Split
from vilod.project.classes import ClassTable
from vilod.project.data.leaving_pool import left_pool
from vilod.project.data.removing import references, remove_images, worked_on
from vilod.project.history import BOOKKEEPING, MODEL_KIND, Labelling, write_labels
from vilod.project.records import Record
from vilod.project.turns import in_turns
from vilod.project.workspace import Workspace
from vilod.store.schema import (
    ChangeRow,
    ChecklistRow,
    ClassRow,
    ImageRow,
    ImportRow,
    ModelRow,
)


class UndoReport(Record):
    removed: int
    """Images that left the project. A user's own files stay where they are."""
    restored: int
    """Images that have their earlier labels or split again."""
    kept: list[str]
    """The names of the images that were worked on since, and stay as they are."""
    removed_classes: list[str]


def take_back(workspace: Workspace, import_id: int, progress: Progress) -> UndoReport:
    with workspace.db.read() as session:
        added = select(ImageRow.id).filter_by(import_id=import_id)
        changed = select(ChangeRow.image_id).filter_by(import_id=import_id, undone=False)
        record = session.get_one(ImportRow, import_id)
        moves = {} if record.undone else {int(key): move for key, move in record.moves.items()}
        ids = sorted({*session.scalars(union(added, changed)), *moves})
    removed, restored, kept = 0, 0, []
    for batch in in_turns(ids, "Undoing", progress):
        with workspace.db.write() as session:
            part = _undo_batch(workspace, session, import_id, batch, moves)
        removed, restored = removed + part.removed, restored + part.restored
        kept += part.kept
    with workspace.db.write() as session:
        record = session.get_one(ImportRow, import_id)
        classes = _remove_classes(workspace, session, record)
        record.undone = True
        workspace.touch(session, "labels")
    return UndoReport(removed=removed, restored=restored, kept=kept, removed_classes=classes)


def _undo_batch(
    workspace: Workspace,
    session: Session,
    import_id: int,
    ids: Sequence[int],
    moves: dict[int, list[Split]],
) -> UndoReport:
    standing = select(ChangeRow).where(ChangeRow.image_id.in_(ids), ~ChangeRow.undone)
    standing = standing.where(ChangeRow.kind.not_in([*BOOKKEEPING, MODEL_KIND]))
    history = session.scalars(standing.order_by(ChangeRow.id)).all()
    latest = {change.image_id: change for change in history}
    own = {change.image_id: change for change in history if change.import_id == import_id}
    others = worked_on(session, ids)
    table = ClassTable(workspace, session)
    gone, kept, restored, changes, held_out = [], [], set(), [], []
    for image in session.scalars(select(ImageRow).where(ImageRow.id.in_(ids))).all():
        change, is_new = own.get(image.id), image.import_id == import_id
        if image.id in moves and image.split == moves[image.id][1]:
            held_out += [image] * (image.split == "pool")
            image.split = moves[image.id][0]
            restored.add(image.id)
        if not (change or is_new):
            continue
        if latest.get(image.id) is not change or (is_new and image.id in others):
            kept.append(image.name)
        elif is_new:
            gone.append(image.id)
        elif change:
            change.undone = True
            before = Labelling(**change.before)
            changes.append((image, replace(before, boxes=table.today(before.boxes))))
            restored.add(image.id)
    left_pool(workspace, session, held_out)
    write_labels(workspace, session, changes, "undo", import_id)
    remove_images(workspace, session, gone)
    return UndoReport(removed=len(gone), restored=len(restored), kept=kept, removed_classes=[])


def _remove_classes(workspace: Workspace, session: Session, record: ImportRow) -> list[str]:
    """Those of the import's classes that no label, history or model has come to need."""
    table = ClassTable(workspace, session)
    unused = set(record.class_ids) & table.names.keys()
    unused -= {target for key, target in table.aliases.items() if key != target}
    for column in references(ClassRow):
        unused -= set(session.scalars(select(column).where(column.in_(unused)).distinct()))
    for class_ids in session.scalars(select(ModelRow.class_ids)):
        unused -= set(class_ids)
    checklists = session.scalars(select(ChecklistRow).filter_by(project_id=workspace.id)).all()
    # A kept image that was checked for a class says that it holds none: that is work too.
    in_use = set(session.scalars(select(func.distinct(ImageRow.checklist_id))))
    unused -= {key for row in checklists if row.id in in_use for key in row.class_ids}
    if unused:
        restorable = select(ChangeRow.before).where(ChangeRow.kind != "undo", ~ChangeRow.undone)
        for before in session.scalars(restorable):
            unused -= {box["class_id"] for box in before["boxes"]}
    for row in checklists:
        row.class_ids = [key for key in row.class_ids if key not in unused]
    session.execute(delete(ClassRow).where(ClassRow.id.in_(unused)))
    record.class_ids = [key for key in record.class_ids if key not in unused]
    return [name for key, name in table.names.items() if key in unused]
