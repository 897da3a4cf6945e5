"""Listing and changing the classes."""

from sqlalchemy import ColumnElement, func, select

from vilod.core.errors import NotFoundError, VilodError
from vilod.core.names import plain_name
from vilod.project.class_deletion import delete_class, restore_class
from vilod.project.class_merging import merge_class, unmerge_class
from vilod.project.classes import ClassTable, clean_name, thresholds_in_use
from vilod.project.records import LabelClass
from vilod.project.workspace import Workspace
from vilod.store.schema import (
    BoxRow,
    ClassRow,
)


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
        merge_class(self._workspace, class_id, into)

    def unmerge(self, class_id: int) -> None:
        """Brings a merged class back, with those of its boxes that nobody has changed since."""
        unmerge_class(self._workspace, class_id)

    def delete(self, class_id: int) -> None:
        """Removes a class and its boxes. Models that know it rest until it is restored."""
        delete_class(self._workspace, class_id)

    def deleted(self) -> dict[int, str]:
        """The names of the classes that can be restored, by id. Those `unfinished` are too."""
        gone = ClassRow.deleted_after.is_not(None) | ClassRow.moving_after.is_not(None)
        return self._names(gone)

    def unfinished(self) -> dict[int, str]:
        """The class that is being deleted or restored, or was when that was stopped."""
        return self._names(ClassRow.moving_after.is_not(None))

    def restore(self, class_id: int) -> None:
        """Brings a deleted class back with its boxes, but for objects labelled anew since."""
        restore_class(self._workspace, class_id)

    def _names(self, chosen: ColumnElement[bool]) -> dict[int, str]:
        query = select(ClassRow.id, ClassRow.name).where(chosen).order_by(ClassRow.id)
        with self._workspace.db.read() as session:
            return dict(session.execute(query).all())
