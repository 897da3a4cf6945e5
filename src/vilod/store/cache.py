"""What is computed once per image, shared by all of a user's projects."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

import platformdirs
import safetensors.numpy
from safetensors import SafetensorError

from vilod.core.arrays import Arrays
from vilod.store import budget


class Cache:
    """Files under `<kind>/<digest>`, where the kind names the model, settings, tile and view."""

    def __init__(self, folder: Path | None = None) -> None:
        default = os.environ.get("VILOD_CACHE") or platformdirs.user_cache_dir("vilod")
        self.folder = (folder or Path(default)).expanduser().absolute()

    def path(self, kind: str, digest: str) -> Path:
        return self.folder / "features" / kind / digest[:2] / digest

    def kinds(self, prefix: str) -> list[str]:
        return sorted(folder.name for folder in self.folder.glob(f"features/{prefix}*"))

    def read(self, kind: str, digest: str) -> Arrays | None:
        """The stored arrays. A damaged entry counts as missing, and so is computed again."""
        try:
            return safetensors.numpy.load(self.path(kind, digest).read_bytes())
        except (FileNotFoundError, SafetensorError):
            return None

    def write(self, kind: str, digest: str, arrays: Arrays) -> None:
        with replacing(self.path(kind, digest), durable=False) as partial:
            size = partial.write_bytes(pack(arrays))
        budget.note_written(self.folder, self.path(kind, digest), size)


def pack(arrays: Arrays, metadata: dict[str, str] | None = None) -> bytes:
    # safetensors writes an array's memory as it lies, whatever its strides say.
    ordered = {name: array.copy(order="C") for name, array in arrays.items()}
    return safetensors.numpy.save(ordered, metadata)


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yields a name to write to. Readers of `path` see the whole file or none.

    A durable file is on disk when the block ends, so a database row may then name it.
    """
    new_folders = list(takewhile(lambda folder: not folder.exists(), path.parents))
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield partial
        if durable:
            sync(partial)
        partial.replace(path)
        if durable:
            for entry in (path, *new_folders):
                sync(entry.parent)
    finally:
        partial.unlink(missing_ok=True)


def sync(path: Path) -> None:
    """Waits until a file, or a folder's list of names, is on disk."""
    is_folder = path.is_dir()
    if is_folder and os.name != "posix":
        return  # Windows can't open a folder.
    descriptor = os.open(path, os.O_RDONLY if is_folder else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
