"""The list of past imports, and taking one back."""

import shutil
from collections.abc import Generator
from contextlib import AbstractContextManager, contextmanager, suppress

from filelock import FileLock, Timeout
from sqlalchemy import select

from vilod.core.errors import NotFoundError, VilodError
from vilod.core.progress import Progress, silent
from vilod.disk.locks import locked
from vilod.project.data.pieces import sweep
from vilod.project.records import Record
from vilod.project.transfer import import_copies
from vilod.project.transfer.import_report import AddReport, printable
from vilod.project.transfer.import_undo import UndoReport, take_back
from vilod.project.workspace import Workspace
from vilod.store.schema import AuthorRow, ImportRow

LOCK = ".import.lock"
MARK = ".importing"
"""Outlasts an import only if that is killed."""


class PastImport(Record):
    id: int
    at: float
    author: str
    source: str
    format: str
    added: int
    labeled: int
    boxes: int
    drafts: int
    finished: bool
    """False while it runs and if it was stopped, until adding the source again does the rest."""
    undone: bool


class Imports:
    def __init__(self, workspace: Workspace, progress: Progress = silent) -> None:
        self._workspace = workspace
        self._progress = progress

    def all(self) -> list[PastImport]:
        """The imports that changed something, newest first."""
        query = select(ImportRow, AuthorRow.name).filter_by(project_id=self._workspace.id)
        fields = PastImport.model_fields.keys() - {"author"}
        with self._workspace.db.read() as session:
            return [
                PastImport(author=author, **{name: getattr(row, name) for name in fields})
                for row, author in session.execute(query.join(AuthorRow).order_by(-ImportRow.id))
                if row.changed_something
            ]

    def report(self, import_id: int) -> AddReport:
        """The report that an import ended with."""
        with self._workspace.db.read() as session:
            report = session.get_one(ImportRow, self._row(import_id).id).report
        if not report:
            raise VilodError(f"Import {import_id} did not finish, so it has no report.")
        return AddReport(**report)

    def undo(self, import_id: int) -> UndoReport:
        """Takes back an import's images, labels and classes, but for those worked on since."""
        with one_at_a_time(self._workspace, self._progress):
            home = self._row(import_id).home
            report = take_back(self._workspace, import_id, self._progress)
            sweep(self._workspace)
            if home and not import_copies.in_use(self._workspace, home):
                # Looked up, not joined: the name may come from somebody else's backup.
                for folder in self._workspace.folder.glob(f"{import_copies.UPLOADS}/*"):
                    if folder.name == home:
                        shutil.rmtree(folder)
        return report

    def _row(self, import_id: int) -> ImportRow:
        with self._workspace.db.read() as session:
            row = session.get(ImportRow, import_id)
        if row is None or row.project_id != self._workspace.id:
            raise NotFoundError(f"The project has no import {import_id}.")
        return row


def one_at_a_time(workspace: Workspace, progress: Progress) -> AbstractContextManager[None]:
    """Two imports side by side would both take the same image for new."""
    step = "Waiting for another import or backup"
    return locked(workspace.folder / LOCK, lambda: progress(step, 0, 0), 0.5)


@contextmanager
def marked(workspace: Workspace) -> Generator[None]:
    """Lets the files of an import that is killed be found. The caller holds the import lock."""
    _clear_up(workspace)
    (workspace.folder / MARK).touch()
    try:
        yield
    finally:
        (workspace.folder / MARK).unlink(missing_ok=True)


def clear_up_if_idle(workspace: Workspace) -> None:
    if (workspace.folder / MARK).exists():
        with suppress(Timeout), FileLock(workspace.folder / LOCK, timeout=0):
            _clear_up(workspace)


def _clear_up(workspace: Workspace) -> None:
    """Removes the frames, tiles and uploads that a killed import had written, but not stored."""
    if (mark := workspace.folder / MARK).exists():
        sweep(workspace)
        for folder in workspace.folder.glob(f"{import_copies.UPLOADS}/*/{import_copies.FILES}"):
            # Never an earlier one: the database may have been replaced by an older copy.
            is_new = folder.parent.stat().st_mtime >= mark.stat().st_mtime
            if is_new and not import_copies.in_use(workspace, folder.parent.name):
                shutil.rmtree(folder.parent)
        mark.unlink()


@contextmanager
def recorded(workspace: Workspace, place: import_copies.Place, format: str) -> Generator[int]:
    """Yields the id of a new import, which stays on the list only if it changes something."""
    row = ImportRow(source=printable(place.shown), format=format, home=place.home)
    row.project_id, row.author_id = workspace.id, workspace.author_id
    with workspace.db.write() as session:
        session.add(row)
    try:
        yield row.id
    finally:
        with workspace.db.write() as session:
            row = session.get_one(ImportRow, row.id)
            if not row.changed_something:
                session.delete(row)
