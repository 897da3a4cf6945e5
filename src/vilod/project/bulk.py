"""Settling many images at once, and taking that back."""

from collections.abc import Sequence
from typing import Literal, get_args

from sqlalchemy import select

from vilod.core.errors import VilodError
from vilod.project.classes import ClassTable
from vilod.project.history import Labelling, read_boxes, write_labels
from vilod.project.mapping.map_records import BulkChange, Revision
from vilod.project.together.standing import open_elsewhere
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
        with self._workspace.db.write() as session:
            images = [self._workspace.image(session, key) for key in image_ids]
            images = [image for image in images if image.state not in ("done", verdict)]
            busy = set(session.scalars(open_elsewhere(self._workspace)))
            images = [image for image in images if image.id not in busy]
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
        return report([image for image, _ in changes], len(image_ids))

    def undo(self, changed: Sequence[Revision]) -> BulkChange:
        """Takes back what `mark` did, in the images that have not been changed since."""
        revisions = {entry.id: entry.revision for entry in changed}
        changes = []
        with self._workspace.db.write() as session:
            for image_id, revision in revisions.items():
                image = self._workspace.image(session, image_id)
                history = select(ChangeRow).filter_by(image_id=image_id)
                last = session.scalar(history.order_by(ChangeRow.id.desc()).limit(1))
                if image.revision == revision and last and last.kind == KIND:
                    last.undone = True
                    changes.append((image, Labelling(**last.before)))
            write_labels(self._workspace, session, changes, "undo")
        return report([image for image, _ in changes], len(revisions))


def report(changed: Sequence[ImageRow], asked: int) -> BulkChange:
    revisions = [Revision(id=image.id, revision=image.revision) for image in changed]
    return BulkChange(changed=revisions, left=asked - len(changed))
