"""The classes in use, and what their older ids stand for."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from vilod.core.arrays import Floats, Ints
from vilod.core.errors import ConflictError, NotFoundError, VilodError
from vilod.core.names import is_text, plain_name
from vilod.project.workspace import Workspace
from vilod.store.schema import (
    ChecklistRow,
    ClassRow,
    ModelRow,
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

    def thresholds(self, class_ids: Sequence[int], learned: Iterable[float]) -> dict[int, float]:
        """A model's thresholds, by today's classes. Of merged classes the lowest counts."""
        lowest: dict[int, float] = {}
        for class_id, value in zip(class_ids, map(float, learned), strict=True):
            today = self.row(class_id).id
            lowest[today] = min(value, lowest.get(today, value))
        return lowest

    def output_thresholds(self, class_ids: Sequence[int], learned: Floats) -> Floats:
        """The same, for each of the model's outputs."""
        lowest = self.thresholds(class_ids, learned)
        return np.array([lowest[self.row(key).id] for key in class_ids], learned.dtype)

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


def thresholds_in_use(
    workspace: Workspace, session: Session, table: ClassTable
) -> dict[int, float]:
    """The score from which a detection is a pre-label, for each class that the model knows."""
    version = workspace.row(session).model_version
    query = select(ModelRow.summary).filter_by(project_id=workspace.id, version=version)
    learned = summary["thresholds"] if (summary := session.scalar(query)) else {}
    return table.thresholds([int(key) for key in learned], learned.values())


def clean_name(name: str) -> str:
    name = plain_name(name)
    if not 0 < len(name) <= MAX_NAME:
        raise VilodError(f"A class name needs 1 to {MAX_NAME} characters.")
    if not is_text(name):
        raise VilodError(f"The class name {name!r} holds a control character.")
    return name
