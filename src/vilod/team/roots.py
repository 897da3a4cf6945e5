"""The folders and buckets that a server's projects may use."""

import os
from pathlib import Path

from sqlalchemy import select

from vilod.core.errors import NotFoundError, VilodError
from vilod.core.fence import Fence
from vilod.media.objects import ObjectPath, located
from vilod.project.workspace import Location, absolute, source_at
from vilod.store.cache import Cache
from vilod.store.database import Database
from vilod.store.team.schema import RootRow


class Roots:
    def __init__(self, db: Database, home: Path) -> None:
        self._db = db
        self._barred = home, Cache().folder.resolve()

    def all(self) -> list[str]:
        with self._db.read() as session:
            return list(session.scalars(select(RootRow.path).order_by(RootRow.path)))

    def allow(self, folder: Location) -> None:
        real = _as_root(folder)
        if isinstance(real, ObjectPath):
            if real.has_dots() or not real.is_dir():
                raise VilodError(f"{real} is not a folder of that bucket.")
        elif not os.path.isdir(real):  # noqa: PTH112 (`Path.is_dir` raises for a long name.)
            raise VilodError(f"{real} is not a folder on the server.")
        if not Fence((real,), self._barred).holds(real):
            raise VilodError(f"{real} holds the server's own files. Choose a folder of images.")
        with self._db.write() as session:
            session.merge(RootRow(path=str(real)))

    def remove(self, folder: Location) -> None:
        """Images that were added from there stay in their projects."""
        with self._db.write() as session:
            names = str(source_at(folder)), str(_as_root(folder))
            row = session.scalar(select(RootRow).where(RootRow.path.in_(names)))
            if row is None:
                raise NotFoundError(f"{names[0]} is not one of the allowed folders.")
            session.delete(row)

    def fence(self, project: Path | None = None) -> Fence:
        return Fence(tuple(map(located, self.all())), self._barred, project)


def real_path(folder: Location) -> Path:
    return Path(os.path.realpath(absolute(folder)))


def _as_root(folder: Location) -> Path:
    return path if isinstance(path := source_at(folder), ObjectPath) else real_path(path)
