"""Pictures of a class from outside the project's images."""

import shutil
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import func, select

from vilod.core.errors import ImageError, NotFoundError, VilodError
from vilod.media.images import as_jpeg, probe
from vilod.media.scan import find_images
from vilod.project.classes import ClassTable
from vilod.project.finding.search_records import ExampleImage
from vilod.project.transfer.scratch import scratch
from vilod.project.workspace import Workspace
from vilod.store.schema import ExampleRow, ImageRow

SIDE = 640
MAX_EXAMPLES = 500


class ExampleImages:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def all(self) -> list[ExampleImage]:
        query = select(ExampleRow).filter_by(project_id=self._workspace.id).order_by(ExampleRow.id)
        with self._workspace.db.read() as session:
            aliases = ClassTable(self._workspace, session).aliases
            rows = session.scalars(query).all()
        rows = [row for row in rows if row.class_id in aliases]
        return [ExampleImage(id=r.id, class_id=aliases[r.class_id], name=r.name) for r in rows]

    def add(self, source: Path | str, class_name: str | None = None) -> None:
        """Adds an image, or a folder's. If one can't be read, none is added.

        By default, an image's class is the name of its folder; that of a single file, its stem.
        """
        source = Path(source).expanduser().resolve()
        if not source.is_dir():
            return self._store([(source, source.name, class_name or source.stem)])
        paths = find_images(source)
        if not paths:
            raise VilodError(f"{source} holds no images.")
        self._store([(path, path.name, class_name or path.parent.name) for path in paths])

    def receive(self, content: BinaryIO, name: str, class_name: str) -> None:
        """Adds an uploaded image."""
        with scratch(self._workspace) as folder:
            path = folder / "example"
            with path.open("wb") as file:
                shutil.copyfileobj(content, file)
            try:
                self._store([(path, name, class_name)])
            except ImageError as error:
                raise ImageError(str(error).replace(str(path), name)) from error

    def remove(self, example_id: int) -> None:
        with self._workspace.db.write() as session:
            if row := session.get(ExampleRow, example_id):
                session.delete(row)
                self._workspace.touch(session, "objects")

    def picture(self, example_id: int) -> bytes:
        """As a JPEG."""
        with self._workspace.db.read() as session:
            picture = session.scalar(select(ExampleRow.picture).filter_by(id=example_id))
        if picture is None:
            raise NotFoundError(f"The project has no example {example_id}.")
        return picture

    def _store(self, given: list[tuple[Path, str, str]]) -> None:
        too_many = VilodError(f"A project takes at most {MAX_EXAMPLES} example images.")
        if len(given) > MAX_EXAMPLES:
            raise too_many
        read = [(*_read(path), name, class_name) for path, name, class_name in given]
        mine = {"project_id": self._workspace.id}
        with self._workspace.db.write() as session:
            table = ClassTable(self._workspace, session)
            for digest, picture, name, class_name in read:
                if session.scalar(select(ImageRow.id).filter_by(digest=digest, split="test")):
                    raise VilodError(f"{name} is a test image, so nothing may learn from it.")
                same = mine | {"digest": digest}
                row = session.scalar(select(ExampleRow).filter_by(**same)) or ExampleRow(**same)
                row.class_id, row.name, row.picture = table.ensure(class_name), name, picture
                session.add(row)
            if (session.scalar(select(func.count(ExampleRow.id))) or 0) > MAX_EXAMPLES:
                raise too_many
            for part in ("labels", "objects"):
                self._workspace.touch(session, part)


def _read(path: Path) -> tuple[str, bytes]:
    file = probe(path)
    return file.digest, as_jpeg(file, SIDE, quality=92)
