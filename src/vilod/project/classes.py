"""The classes in use, and what their older ids stand for."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from vilod.core.arrays import Ints
from vilod.core.errors import ConflictError, NotFoundError, VilodError
from vilod.core.names import is_text, plain_name
from vilod.project.history import Labelling, images_by_id, read_boxes, record, write_labels
from vilod.project.records import LabelClass
from vilod.project.stored_boxes import corners
from vilod.project.turns import in_turns
from vilod.project.workspace import Workspace
from vilod.store.schema import (
    BoxRow,
    ChangeRow,
    ChecklistRow,
    ClassRow,
    ImageRow,
    ModelRow,
    ObjectRow,
    PredictionRow,
)

MAX_NAME = 200


class ClassTable:
    """The project's classes within one transaction."""

    def __init__(self, workspace: Workspace, session: Session) -> None:
        self._project_id = workspace.id
        self._session = session
        rows = select(ClassRow).filter_by(project_id=workspace.id).order_by(ClassRow.id)
        self._rows = {row.id: row for row in session.scalars(rows)}

    @property
    def names(self) -> dict[int, str]:
        """The classes in use, by id, in their order."""
        rows = (row for row in self._rows.values() if row.merged_into is None)
        return {row.id: row.name for row in rows if row.deleted_after is None}

    @property
    def aliases(self) -> dict[int, int]:
        """For every id but a deleted class's, the id of the class that it stands for today."""
        return {key: self.row(key).id for key in self._rows if self.lives(key)}

    def positions(self, class_ids: Sequence[int]) -> Ints:
        """For each id, the place among `names` of the class that it stands for today."""
        places = {key: place for place, key in enumerate(self.names)}
        return np.array([places[self.row(key).id] for key in class_ids], np.int64)

    def lives(self, class_id: int) -> bool:
        return self._heir(class_id).deleted_after is None

    def today(self, boxes: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
        """Boxes from the history under today's classes, less those of deleted ones."""
        kept = (box for box in boxes if self.lives(box["class_id"]))
        return [box | {"class_id": self.row(box["class_id"]).id} for box in kept]

    def require_model(self, version: int, class_ids: Iterable[int]) -> None:
        for row in map(self._heir, class_ids):
            if row.deleted_after is not None:
                raise ConflictError(
                    f"Version {version} knows the deleted class “{row.name}”. "
                    "Restore that class, or train a new version."
                )

    def merged_into(self, class_id: int) -> dict[int, str]:
        """The names of the classes that a class has taken over, by id."""
        gone = (row for row in self._rows.values() if row.merged_into and not row.is_old_name)
        return {row.id: row.name for row in gone if self._heir(row.id).id == class_id}

    def row(self, class_id: int) -> ClassRow:
        """The class that an id stands for today."""
        if (row := self._heir(class_id)).deleted_after is not None:
            raise NotFoundError(f"The class “{row.name}” was deleted.")
        return row

    def named(self, name: str) -> ClassRow | None:
        return next((row for row in self._rows.values() if row.name == name), None)

    def ensure(self, name: str) -> int:
        """The id for a name, which becomes a class if it is new."""
        name = clean_name(name)
        row = self.named(name)
        if row and not self.lives(row.id):
            self.free(name)
            row = None
        if row is None:
            row = ClassRow(project_id=self._project_id, name=name)
            self._session.add(row)
            self._session.flush()
            self._rows[row.id] = row
        return self.row(row.id).id

    def free(self, name: str) -> None:
        """Takes a name from the merged or deleted class that has it, if any does."""
        if (row := self.named(name)) and row.id not in self.names:
            row.name = f"{name} ({'merged' if row.merged_into else 'deleted'} class {row.id})"
            self._session.flush()

    def checklist(self, class_ids: Iterable[int]) -> int:
        """The id of the checklist with exactly these classes."""
        wanted = sorted(set(class_ids))
        row = next((row for row in self._checklists() if row.class_ids == wanted), None)
        if row is None:
            row = ChecklistRow(project_id=self._project_id, class_ids=wanted)
            self._session.add(row)
            self._session.flush()
        return row.id

    def unchecked(self) -> dict[int, list[int]]:
        """For each checklist, the classes in use that it lacks."""
        in_use, aliases = self.names, self.aliases
        # A merge says that two names meant one thing, so a check for either counts.
        checked = {row.id: set(map(aliases.get, row.class_ids)) for row in self._checklists()}
        return {key: [c for c in in_use if c not in ids] for key, ids in checked.items()}

    def incomplete(self) -> list[int]:
        """The checklists that lack a class in use."""
        return [key for key, lacking in self.unchecked().items() if lacking]

    def _heir(self, class_id: int) -> ClassRow:
        if class_id not in self._rows:
            raise NotFoundError(f"The project has no class {class_id}.")
        row = self._rows[class_id]
        return row if row.merged_into is None else self._heir(row.merged_into)

    def _checklists(self) -> Iterable[ChecklistRow]:
        query = select(ChecklistRow).filter_by(project_id=self._project_id)
        return self._session.scalars(query).all()


class Classes:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def all(self) -> list[LabelClass]:
        with self._workspace.db.read() as session:
            table = ClassTable(self._workspace, session)
            counted = select(BoxRow.class_id, func.count()).group_by(BoxRow.class_id)
            counts = dict(session.execute(counted.where(BoxRow.origin != "model")).all())
            thresholds = thresholds_in_use(self._workspace, session, table)
        return [
            LabelClass(
                id=key,
                name=name,
                boxes=counts.get(key, 0),
                threshold=thresholds.get(key),
                merged=table.merged_into(key),
            )
            for key, name in table.names.items()
        ]

    def id_of(self, name: str) -> int:
        """Of the class in use that has this name."""
        with self._workspace.db.read() as session:
            ids = {known: key for key, known in ClassTable(self._workspace, session).names.items()}
        if (found := ids.get(plain_name(name))) is None:
            raise NotFoundError(f"The project has no class “{name}”.")
        return found

    def add(self, name: str) -> int:
        """Returns the class's id. A name that is in use returns the existing one."""
        with self._workspace.db.write() as session:
            table = ClassTable(self._workspace, session)
            table.free(clean_name(name))
            self._workspace.touch(session, "labels")
            return table.ensure(name)

    def rename(self, class_id: int, name: str) -> None:
        name = clean_name(name)
        with self._workspace.db.write() as session:
            table = ClassTable(self._workspace, session)
            table.free(name)
            row = table.row(class_id)
            if table.named(name) not in (None, row):
                raise VilodError(f"There is already a class “{name}”. Merge the two instead.")
            old, row.name = row.name, name
            session.flush()
            if old != name:  # Label files that are added again still use the old name.
                alias = ClassRow(name=old, merged_into=row.id, is_old_name=True)
                alias.project_id = self._workspace.id
                session.add(alias)
            self._workspace.touch(session, "labels")

    def merge(self, class_id: int, into: int) -> None:
        """Gives every box of one class to another."""
        with self._workspace.db.read() as session:
            source, _ = self._to_merge(session, class_id, into)
            image_ids = list(_holding(session, source.id))
        # The history takes long to write, and changes no label. So it goes ahead, in turns.
        recorded: dict[int, int] = {}
        for batch in in_turns(image_ids):
            with self._workspace.db.write() as session:
                images = images_by_id(session, batch)
                record(self._workspace, session, images, "merge")
            recorded |= {image.id: image.revision for image in images}
        with self._workspace.db.write() as session:
            source, target = self._to_merge(session, class_id, into)
            since = sorted(dict(_holding(session, source.id).items() - recorded.items()))
            # Revisions stay: an edit that names the old class is still understood.
            record(self._workspace, session, images_by_id(session, since), "merge")
            source.merged_into = target.id
            holding = ImageRow.id.in_(select(BoxRow.image_id).filter_by(class_id=source.id))
            # Stamps them, as the columns name the commonest class of their boxes.
            session.execute(update(ImageRow).where(holding).values(revision=ImageRow.revision))
            for rows in (BoxRow, PredictionRow, ObjectRow):
                session.execute(
                    update(rows).filter_by(class_id=source.id).values(class_id=target.id)
                )
            self._workspace.touch(session, "labels")

    def unmerge(self, class_id: int) -> None:
        """Brings a merged class back, with those of its boxes that nobody has changed since."""
        with self._workspace.db.write() as session:
            table = ClassTable(self._workspace, session)
            target = table.row(class_id).id
            if class_id not in table.merged_into(target):
                raise VilodError(f"Class {class_id} is not merged into another.")
            session.get_one(ClassRow, class_id).merged_into = None
            self._workspace.touch(session, "labels")
        merged = select(ChangeRow.image_id).filter_by(kind="merge").distinct()
        with self._workspace.db.read() as session:
            image_ids = sorted(session.scalars(merged))
        for batch in in_turns(image_ids):
            with self._workspace.db.write() as session:
                self._give_back(session, batch, class_id, target)

    def _to_merge(self, session: Session, class_id: int, into: int) -> tuple[ClassRow, ClassRow]:
        table = ClassTable(self._workspace, session)
        source, target = table.row(class_id), table.row(into)
        if source is target:
            raise VilodError(f"Can't merge “{source.name}” into itself.")
        return source, target

    def _give_back(self, session: Session, ids: Sequence[int], class_id: int, target: int) -> None:
        table = ClassTable(self._workspace, session)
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
        restored = [
            (i, Labelling.of(i, boxes[i.id])) for i in images_by_id(session, sorted(changed))
        ]
        write_labels(self._workspace, session, restored, "undo")

    def delete(self, class_id: int) -> None:
        """Removes a class and its boxes. Models that know it rest until it is restored."""
        from vilod.project.class_deletion import delete_class

        delete_class(self._workspace, class_id)

    def deleted(self) -> dict[int, str]:
        """The names of the classes that can be restored, by id."""
        gone = select(ClassRow.id, ClassRow.name).where(ClassRow.deleted_after.is_not(None))
        with self._workspace.db.read() as session:
            return dict(session.execute(gone.order_by(ClassRow.id)).all())

    def restore(self, class_id: int) -> None:
        """Brings a deleted class back with its boxes, but for objects labelled anew since."""
        from vilod.project.class_deletion import restore_class

        restore_class(self._workspace, class_id)


def _holding(session: Session, class_id: int) -> dict[int, int]:
    """The revision of each image with a box of this class."""
    holding = ImageRow.id.in_(select(BoxRow.image_id).filter_by(class_id=class_id))
    query = select(ImageRow.id, ImageRow.revision).where(holding).order_by(ImageRow.id)
    return dict(session.execute(query).all())


def thresholds_in_use(
    workspace: Workspace, session: Session, table: ClassTable
) -> dict[int, float]:
    """The score from which a detection is a pre-label, for each class that the model knows."""
    version = workspace.row(session).model_version
    query = select(ModelRow.summary).filter_by(project_id=workspace.id, version=version)
    learned = summary["thresholds"] if (summary := session.scalar(query)) else {}
    return {table.row(int(key)).id: value for key, value in learned.items()}


def clean_name(name: str) -> str:
    name = plain_name(name)
    if not 0 < len(name) <= MAX_NAME:
        raise VilodError(f"A class name needs 1 to {MAX_NAME} characters.")
    if not is_text(name):
        raise VilodError(f"The class name {name!r} holds a control character.")
    return name
