"""A server's list of projects. Each is a project folder like any other."""

import re
import shutil
import threading
import time
import unicodedata
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from itertools import count
from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vilod.core.errors import VilodError
from vilod.project.data.whereabouts import source_files
from vilod.project.project import Project
from vilod.project.serving_lock import sole_server
from vilod.project.workspace import Location, existing
from vilod.store.database import FILE_NAME, Database, StorageError
from vilod.store.schema import ImageRow
from vilod.store.team.schema import ListedRow, MemberRow
from vilod.team.records import Listed, Overview
from vilod.team.roots import Roots, real_path
from vilod.team.rows import account_named, find_project, project_named, rank_of, short_text

PROJECTS = "projects"
COVER_IMAGES = 3


class Projects:
    def __init__(self, db: Database, home: Path, roots: Roots, serving: bool) -> None:
        self._db, self._home, self._roots, self._serving = db, home, roots, serving
        self._opened: dict[Path, tuple[Project, ExitStack]] = {}
        self._twins: dict[tuple[Project, str], Project] = {}
        self._lock = threading.Lock()

    def all(self, account: str | None = None) -> list[Listed]:
        """By title: those that a person is in, or all."""
        with self._db.read() as session:
            viewer = None if account is None else account_named(session, account)
            members = select(func.count()).where(MemberRow.project_id == ListedRow.id)
            listed = [
                Listed(
                    name=row.name,
                    title=row.title,
                    role=role,
                    members=size,
                    created_at=row.created_at,
                )
                for row, size in session.execute(select(ListedRow, members.scalar_subquery())).all()
                if (role := rank_of(session, viewer, row.id) if viewer else "administrator")
            ]
        return sorted(listed, key=lambda each: (each.title.casefold(), each.name))

    def overview(self, account: str | None = None) -> list[Overview]:
        """The same, with how far each has come."""
        return [self._look_into(listed) for listed in self.all(account)]

    def create(
        self, title: str, *, owner: str | None = None, fill: Callable[[Path], object] | None = None
    ) -> str:
        """Makes a project in the server's home, and returns its name. `fill` gets its folder."""
        with self._db.write() as session:
            if owner is not None:
                account_named(session, owner)
            name = self._free_name(session, _title(title))
            folder = self._home / PROJECTS / name
            folder.mkdir(parents=True)  # It keeps the name, while the project is being made.
        try:
            if fill:
                fill(folder)
            Project(folder).close()
            with self._db.write() as session:
                self._list(session, name, title, folder, owner)
        except BaseException:
            with suppress(VilodError), closing(Database(existing(folder) / FILE_NAME)) as db:
                db.drop()
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return name

    def fork(
        self,
        name: str,
        title: str,
        *,
        owner: str | None = None,
        strategy: str | None = None,
        labels: bool = True,
    ) -> str:
        """A new project of the same images, as `Project.fork` makes it. Members don't go along."""
        original, own = self.open(name), _title(title)

        def fill(folder: Path) -> None:
            original.fork(folder, name=own, strategy=strategy, labels=labels).close()

        return self.create(title, owner=owner, fill=fill)

    def restore(self, backup: Location, title: str, *, owner: str | None = None) -> str:
        """A new project from a backup. Images that it only points to must be in allowed folders."""

        def fill(folder: Path) -> None:
            with Project.restore(backup, folder) as project:
                fence = self._roots.fence(project.folder)
                for file in source_files(project.workspace):
                    fence.require(file)

        return self.create(title, owner=owner, fill=fill)

    def attach(self, folder: Location, *, title: str = "", owner: str | None = None) -> str:
        """Serves an existing project from where it is, and returns its name."""
        real = real_path(folder)
        if real.parent == self._home / PROJECTS:
            fence = self._roots.fence(real.parent)  # A fork's images lie in its original.
        else:
            fence = self._roots.fence()
            fence.require(real / FILE_NAME)
        if real in self.folders().values():
            raise VilodError(f"The project in {real} is on this server already.")
        with sole_server(existing(real)), Project(real) as project:
            for file in source_files(project.workspace):
                fence.require(file)
        with self._db.write() as session:
            name = self._free_name(session, _title(title or real.name), real)
            self._list(session, name, title or real.name, real, owner)
        return name

    def rename(self, name: str, title: str) -> None:
        """Its address stays."""
        with self._db.write() as session:
            project_named(session, name).title = _title(title)

    def detach(self, name: str) -> Path:
        """Takes a project off the server, with its members. Its folder stays, and is returned."""
        with self._db.write() as session:
            row = project_named(session, name)
            session.delete(row)
        self._close(self._home / row.folder)
        return self._home / row.folder

    def folders(self) -> dict[str, Path]:
        with self._db.read() as session:
            return {row.name: self._home / row.folder for row in session.scalars(select(ListedRow))}

    def open(self, name: str, *, author: str | None = None) -> Project:
        """The project, kept to the allowed folders. It stays open until the team is closed."""
        with self._db.read() as session:
            folder = self._home / project_named(session, name).folder
        with self._lock:
            if folder not in self._opened:
                with ExitStack() as stack:
                    existing(folder)
                    if self._serving:
                        stack.enter_context(sole_server(folder))
                    project = stack.enter_context(Project(folder))
                    project.workspace.fence = lambda: self._roots.fence(project.folder)
                    if self._serving:
                        project.background.catch_up()
                    self._opened[folder] = project, stack.pop_all()
            opened = self._opened[folder][0]
        if author is None:
            return opened
        twins, key = self._twins, (opened, author)
        return twins.get(key) or twins.setdefault(key, opened.acting_as(author))

    def follow(self) -> None:
        """Opens the projects that are listed, and closes those that no longer are."""
        with suppress(StorageError):
            opened, listed = set(self._opened), self.folders()
            for folder in opened - set(listed.values()):
                self._close(folder)
            for name in (name for name, folder in listed.items() if folder not in opened):
                with suppress(VilodError, OSError):  # Whoever asks for it is told why.
                    self.open(name)

    def close(self) -> None:
        for folder in list(self._opened):
            self._close(folder)

    def _close(self, folder: Path) -> None:
        with self._lock:
            if folder in self._opened:
                self._opened.pop(folder)[1].close()
                self._twins = {}

    def _look_into(self, listed: Listed) -> Overview:
        try:
            project = self.open(listed.name)
            status = project.status()
            with project.workspace.db.read() as session:
                first = select(ImageRow.id).where(project.library.readable()).order_by(ImageRow.id)
                cover = list(session.scalars(first.limit(COVER_IMAGES)))
        except (VilodError, OSError) as error:
            return Overview(**listed.model_dump(), problem=str(error))
        sizes = {"images": status.images, "labeled": status.labeled, "classes": len(status.classes)}
        return Overview.model_validate(listed.model_dump() | sizes | {"cover": cover})

    def _free_name(self, session: Session, title: str, own: Path | None = None) -> str:
        letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
        stem = "-".join(re.findall("[a-z0-9]+", letters.lower()))[:40].rstrip("-") or "project"
        for number in count(1):
            name = stem if number == 1 else f"{stem}-{number}"
            folder = self._home / PROJECTS / name
            if not find_project(session, name) and (folder == own or not folder.exists()):
                break
        return name

    def _list(
        self, session: Session, name: str, title: str, folder: Path, owner: str | None
    ) -> None:
        place = folder.relative_to(self._home) if folder.is_relative_to(self._home) else folder
        row = ListedRow(name=name, title=_title(title), folder=str(place), created_at=time.time())
        session.add(row)
        session.flush()
        if owner is not None:
            account = account_named(session, owner)
            session.add(MemberRow(project_id=row.id, account_id=account.id, role="owner"))


def _title(text: str) -> str:
    if title := short_text(text, "A project's title"):
        return title
    raise VilodError("A project needs a title.")
