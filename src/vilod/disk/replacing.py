"""Writing a file whole or not at all."""

import os
import uuid
from collections.abc import Generator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

PARTIAL = ".partial"
"""Ends the name of what is being written, and gets its real name within moments."""


@contextmanager
def replacing(path: Path, *, durable: bool = True, via: Path | None = None) -> Generator[Path]:
    """Yields a name to write to. Readers of `path` see the whole file or none.

    A durable file is on disk when the block ends, so a database row may then name it.
    The name is beside `path`, or in `via`, a folder on the same disk.
    """
    new_folders = list(takewhile(lambda folder: not folder.exists(), path.parents))
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = (via or path.parent) / f".{uuid.uuid4().hex}{PARTIAL}"
    try:
        yield partial
        if durable:
            sync(partial)
        partial.replace(path)
        if durable:
            for entry in (path, *new_folders):
                sync(entry.parent)
    except OSError as error:
        if error.errno and error.filename in (None, str(partial)):
            error.filename = str(path)  # A failed write names no file.
        raise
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
