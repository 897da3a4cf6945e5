"""Settling many images at once, and taking that back."""

from collections.abc import Sequence
from typing import Literal, get_args

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vilod.core.errors import VilodError
from vilod.project.classes import ClassTable
from vilod.project.history import (
    Labelling,
    images_by_id,
    read_boxes,
    require_images,
    write_labels,
)
from vilod.project.mapping.map_records import BulkChange, Revision
from vilod.project.together.standing import open_elsewhere
from vilod.project.turns import in_turns
from vilod.project.workspace import Workspace
from vilod.store.schema import ChangeRow, ImageRow

Verdict = Literal["empty", "skipped"]
KIND = "bulk"


class Bulk:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def mark(self, image_ids: Sequence[int], verdict: Verdict) -> BulkChange:
        """Marks images “nothing here”, or skips them. No box is ever removed.

        Done images stay as they are, like those that someone else has open. So do those with
        boxes, unless they are to be skipped.
        """
        if verdict not in get_args(Verdict):
            raise VilodError(f"There is no verdict “{verdict}”. Choose empty or skipped.")
        image_ids = list(dict.fromkeys(image_ids))
        with self._workspace.db.read() as session:
            require_images(session, image_ids)
        changed = []
        for batch in in_turns(image_ids):
            with self._workspace.db.write() as session:
                changed += _revisions(self._mark(session, batch, verdict))
        return BulkChange(changed=changed, left=len(image_ids) - len(changed))

    def undo(self, changed: Sequence[Revision]) -> BulkChange:
        """Takes back what `mark` did, in the images that have not been changed since."""
        revisions = {entry.id: entry.revision for entry in changed}
        with self._workspace.db.read() as session:
            require_images(session, revisions)
        undone = []
        for batch in in_turns(list(revisions)):
            latest = select(func.max(ChangeRow.id)).where(ChangeRow.image_id.in_(batch))
            query = select(ChangeRow, ImageRow).join(ImageRow).where(ChangeRow.kind == KIND)
            query = query.where(ChangeRow.id.in_(latest.group_by(ChangeRow.image_id)))
            with self._workspace.db.write() as session:
                changes = []
                for last, image in session.execute(query.order_by(ChangeRow.id)).all():
                    if image.revision == revisions[image.id]:
                        last.undone = True
                        changes.append((image, Labelling(**last.before)))
                write_labels(self._workspace, session, changes, "undo")
            undone += _revisions([image for image, _ in changes])
        return BulkChange(changed=undone, left=len(revisions) - len(undone))

    def _mark(self, session: Session, image_ids: Sequence[int], verdict: Verdict) -> list[ImageRow]:
        free = ImageRow.id.not_in(open_elsewhere(self._workspace))
        images = images_by_id(session, image_ids, free, ImageRow.state.not_in(["done", verdict]))
        boxes = read_boxes(session, image_ids)
        if verdict == "skipped":
            changes = [(i, Labelling("skipped", None, None, boxes[i.id])) for i in images]
        else:
            table = ClassTable(self._workspace, session)
            this_round = self._workspace.row(session).round
            empty = Labelling("done", table.checklist(table.names), this_round, [])
            # Nobody can have looked at a file that can't be read.
            changes = [(i, empty) for i in images if not (boxes[i.id] or i.problem)]
        write_labels(self._workspace, session, changes, KIND)
        return [image for image, _ in changes]


def report(changed: Sequence[ImageRow], asked: int) -> BulkChange:
    return BulkChange(changed=_revisions(changed), left=asked - len(changed))


def _revisions(images: Sequence[ImageRow]) -> list[Revision]:
    return [Revision(id=image.id, revision=image.revision) for image in images]
