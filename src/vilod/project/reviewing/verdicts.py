"""A person's verdicts on objects, which write and remove the images' boxes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from sqlalchemy import func, insert, select
from sqlalchemy.orm import Session

from vilod.core.errors import NotFoundError, VilodError
from vilod.core.vocabulary import MAX_BOXES, ObjectVerdict, State
from vilod.project.classes import ClassTable
from vilod.project.history import Labelling, read_boxes, write_labels
from vilod.project.reviewing.object_boxes import answers, objects_in, overlapping, place
from vilod.project.reviewing.objects import Objects
from vilod.project.reviewing.review_records import MAX_AT_ONCE, Judged
from vilod.project.stored_boxes import SIDES, StoredBox, corners
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, ObjectRow, VerdictRow

KIND = "verdict"


@dataclass(frozen=True)
class _Standing:
    """Where an object stands, as far as a verdict can change it."""

    verdict: ObjectVerdict
    class_id: int | None
    state: State = "draft"
    """Of its image."""
    model_boxes: list[StoredBox] = field(default_factory=list)
    """Those on the same spot, which give way to a verdict."""


class Verdicts:
    def __init__(self, workspace: Workspace, objects: Objects) -> None:
        self._workspace = workspace
        self._objects = objects

    def give(
        self,
        ids: Sequence[int],
        verdict: ObjectVerdict,
        class_id: int | Sequence[int | None] | None = None,
    ) -> Judged:
        """Settles objects, or opens them again. It is on disk when this returns.

        `class_id` is one class for all, or one for each; by default the proposed ones.
        Accepting writes a box, and `unsure` an ignore region. The images stay drafts.
        """
        if verdict not in get_args(ObjectVerdict):
            choices = ", ".join(get_args(ObjectVerdict))
            raise VilodError(f"There is no verdict “{verdict}”. Choose one of {choices}.")
        if len(ids) > MAX_AT_ONCE:
            raise VilodError(f"One verdict takes at most {MAX_AT_ONCE:,} objects.")
        classes = class_id if isinstance(class_id, Sequence) else [class_id] * len(ids)
        if len(classes) != len(ids):
            raise VilodError(f"{len(ids)} objects were given {len(classes)} classes.")
        wanted = {int(key): _Standing(verdict, c) for key, c in zip(ids, classes, strict=True)}
        with self._workspace.db.write() as session:
            done = self._apply(session, wanted, keep_class=True)
            step = (session.scalar(select(func.max(VerdictRow.step))) or 0) + 1
            shared = {"step": step, "author_id": self._workspace.author_id}
            rows = [
                shared | {"object_id": row.id, "image_id": row.image_id, "before": vars(before)}
                for row, before in done
            ]
            if rows:
                session.connection().execute(insert(VerdictRow), rows)
        return _report(step if done else None, done, list(wanted))

    def undo(self, step: int | None = None) -> Judged:
        """Takes back verdicts that were given at once: by default this author's latest.

        An object that has had another verdict since stays as it is.
        """
        with self._workspace.db.write() as session:
            standing = select(VerdictRow).filter_by(undone=False)
            if step is None:
                mine = standing.filter_by(author_id=self._workspace.author_id)
                step = session.scalar(mine.with_only_columns(func.max(VerdictRow.step)))
            given = session.scalars(standing.filter_by(step=step)).all()
            if step is None or not given:
                raise NotFoundError("There is no such verdict left to undo.")
            later = standing.with_only_columns(VerdictRow.object_id).where(VerdictRow.step > step)
            overruled = set(session.scalars(later))
            wanted = {
                one.object_id: _Standing(**one.before)
                for one in given
                if one.object_id not in overruled
            }
            done = self._apply(session, wanted, keep_class=False)
            for one in given:
                one.undone = True
        return _report(None, done, [one.object_id for one in given])

    def _apply(
        self, session: Session, wanted: Mapping[int, _Standing], keep_class: bool
    ) -> list[tuple[ObjectRow, _Standing]]:
        """The objects that could be changed, each with how it stood."""
        holding = ImageRow.id.in_(select(ObjectRow.image_id).where(ObjectRow.id.in_(wanted)))
        images = session.scalars(select(ImageRow).where(holding, self._objects.searchable())).all()
        image_ids = [image.id for image in images]
        stored, objects = read_boxes(session, image_ids), objects_in(session, image_ids)
        table = ClassTable(self._workspace, session)
        done, changes = [], []
        for image in images:
            rows, boxes = objects[image.id], stored[image.id]
            settled = answers(rows, boxes)
            # A box that was drawn, or moved since it was accepted, is a person's own work.
            own = {r.id for r in rows if r.id in settled and corners(settled[r.id]) != place(r)}
            chosen = [row for row in rows if row.id in wanted and row.id not in own]
            if not chosen:
                continue
            doubles = overlapping(chosen, [box for box in boxes if box["origin"] == "model"])
            gone = {
                id(found[r.id]) for r in chosen for found in (settled, doubles) if r.id in found
            }
            boxes = [box for box in boxes if id(box) not in gone]
            for row in chosen:
                new = wanted[row.id]
                replaced = [doubles[row.id]] if row.id in doubles else []
                done.append((row, _Standing(row.verdict, row.class_id, image.state, replaced)))
                class_id = row.class_id if keep_class and new.class_id is None else new.class_id
                row.verdict = new.verdict
                if not keep_class and class_id is not None and not table.lives(class_id):
                    row.verdict, class_id = "open", None
                row.class_id = None if class_id is None else table.row(class_id).id
                boxes += [box for box in table.today(new.model_boxes) if box not in boxes]
                if row.verdict in ("accepted", "unsure"):
                    boxes.append(self._box(row, table))
            if len(boxes) > MAX_BOXES:
                raise VilodError(f"{image.name} would have more than {MAX_BOXES:,} boxes.")
            untouched = all(row.verdict == "open" for row in rows) and all(
                box["origin"] == "model" for box in boxes
            )
            state = wanted[chosen[0].id].state if untouched else "draft"
            changes.append((image, Labelling(state, None, None, boxes)))
        write_labels(self._workspace, session, changes, KIND)
        self._workspace.touch(session, "objects")
        return done

    def _box(self, row: ObjectRow, table: ClassTable) -> dict[str, Any]:
        unsure = row.verdict == "unsure"
        # An ignore region holds for every class, but is stored under one.
        class_id = row.class_id or (next(iter(table.names), None) if unsure else None)
        if class_id is None:
            raise VilodError("An object that is “other” needs a class first. Choose or add one.")
        return dict(zip(SIDES, place(row), strict=True)) | {
            "class_id": class_id,
            "author_id": self._workspace.author_id,
            "origin": "accepted",
            "score": row.score,
            "ignore": unsure,
            "difficult": False,
        }


def _report(
    step: int | None, done: Sequence[tuple[ObjectRow, _Standing]], asked: Sequence[int]
) -> Judged:
    changed = {row.id for row, _ in done}
    return Judged(step=step, changed=sorted(changed), left=[k for k in asked if k not in changed])
