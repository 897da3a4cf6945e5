"""The frames and tiles that a project keeps as files of its own."""

import hashlib
import io
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from PIL import Image
from pydantic import Field, model_validator
from sqlalchemy import delete, select

from vilod.disk.replacing import replacing
from vilod.media.images import ImageFile
from vilod.project.data.originals import originals_by_key, whole_file
from vilod.project.records import Record
from vilod.project.transfer.import_files import Stamp, stamp
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, OriginalRow

PIECES = "pieces"
ENCODING: dict[str, dict[str, Any]] = {
    ".jpg": {"format": "JPEG", "quality": 95, "subsampling": 0},
    ".png": {"format": "PNG", "compress_level": 1},
}
MIN_OVERLAP = 8


class Cutting(Record):
    """How an import cuts videos into frames, and large images into tiles."""

    every: float | None = Field(default=None, ge=0, le=86_400)
    """Seconds between the frames that are looked at: by default 1, or 0.2 with `change`."""
    change: float | None = Field(default=None, ge=0, lt=1)
    """The share of pixels in which a frame must differ from the last one that was kept."""
    tile: int | None = Field(default=None, ge=64, le=100_000)
    """The side of a tile, in pixels."""
    overlap: int | None = Field(default=None, ge=MIN_OVERLAP)
    """The least that neighbouring tiles share, in pixels: by default a fifth of their side."""

    @model_validator(mode="after")
    def _overlap_fits(self) -> Self:
        if self.overlap and (not self.tile or 2 * self.overlap > self.tile):
            raise ValueError("overlap needs a tile size, and can be half of that at most")
        return self


@dataclass
class Shelf:
    """Where one import finds the pieces that exist, and puts new ones."""

    workspace: Workspace
    known: dict[str, ImageRow]
    originals: dict[str, OriginalRow]
    dry_run: bool
    changed: list[OriginalRow] = field(default_factory=list)
    files: dict[str, ImageRow | OriginalRow] = field(init=False)

    def __post_init__(self) -> None:
        self.files = {**{row.uri: row for row in self.originals.values()}, **self.known}

    def path(self, original: OriginalRow, name: str) -> Path:
        return self.workspace.folder / PIECES / original.key / name

    def find(self, path: Path) -> tuple[ImageFile, Stamp] | None:
        """A piece that the project has, if its file is sound."""
        row = self.files.get(self.workspace.uri(path))
        if row and row.problem is None and (now := stamp(path))[0] == row.file_size:
            return whole_file(self.workspace, row), now
        return None

    def put(self, path: Path, image: Image.Image) -> tuple[ImageFile, Stamp]:
        buffer = io.BytesIO()
        image.info.clear()  # The source's colour profile and orientation no longer apply.
        image.save(buffer, **ENCODING[path.suffix])
        data = buffer.getvalue()
        if not self.dry_run:
            with replacing(path) as partial:
                partial.write_bytes(data)
        file = ImageFile(path, hashlib.sha256(data).hexdigest(), *image.size)
        return file, (len(data), stamp(path)[1])

    def note(self, original: OriginalRow, path: Path, is_copy: bool) -> None:
        """Marks an original to be stored, as lying at `path` unless it is still where it was."""
        here = self.workspace.uri(path)
        if original.uri in (None, here) or not (is_copy or self.has_file(original)):
            original.uri, original.problem = here, None
            original.file_size, original.modified_ns = stamp(path)
        self.changed.append(original)

    def has_file(self, original: OriginalRow) -> bool:
        return stamp(self.workspace.path(original.uri))[0] == original.file_size

    def save(self) -> None:
        if self.changed:
            with self.workspace.db.write() as session:
                for original in self.changed:
                    session.merge(original)
                self.workspace.touch(session, "labels")


@contextmanager
def shelf(workspace: Workspace, known: dict[str, ImageRow], dry_run: bool) -> Generator[Shelf]:
    """If the import fails or is stopped, the pieces that it did not store are removed."""
    with workspace.db.read() as session:
        originals = originals_by_key(workspace, session)
    try:
        yield Shelf(workspace, known, originals, dry_run)
    except BaseException:
        if not dry_run:
            sweep(workspace)
        raise


def sweep(workspace: Workspace) -> None:
    """Removes the pieces and originals that no image needs. The caller holds the import lock."""
    home = workspace.folder / PIECES
    if not home.is_dir():
        return
    with workspace.db.write() as session:
        originals = originals_by_key(workspace, session)
        for key in set(session.scalars(select(OriginalRow.key))) - originals.keys():
            session.execute(delete(OriginalRow).filter_by(key=key))
    with workspace.db.read() as session:
        own = select(ImageRow.uri).where(ImageRow.uri.startswith(workspace.uri(home)))
        used = {*session.scalars(own), *(row.uri for row in originals.values())}
    for folder in filter(Path.is_dir, home.iterdir()):
        for file in folder.iterdir():
            if workspace.uri(file) not in used and file.is_file():
                file.unlink()
        if not any(folder.iterdir()):
            folder.rmdir()
