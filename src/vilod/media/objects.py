"""Objects in S3-compatible storage, read like files."""

import io
import os
import stat
import time
from collections.abc import Generator, Iterable
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from vilod.core.bucket_path import ONLY_LOCAL, BucketPath, is_url
from vilod.core.errors import DeniedError, VilodError
from vilod.media import s3
from vilod.media.bucket_visit import current

BLOCK = 8 << 20
"""Of a video or a zip, fetched by one request."""
TRUSTED_SECONDS = 600


class ObjectPath(BucketPath):
    """Where storage is out of reach, its methods raise BucketError, and never say “missing”."""

    __slots__ = ()

    def stat(self, *, follow_symlinks: bool = True) -> Any:
        if (status := current().status(self)) is None:
            raise s3.missing(self)
        return status

    def exists(self, *, follow_symlinks: bool = True) -> bool:
        return current().status(self) is not None

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return current().status(self) == s3.FOLDER

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return current().status(self) not in (None, s3.FOLDER)

    def open(self, mode: str = "r", *_: object, **__: object) -> Any:
        if mode != "rb":
            raise VilodError(f"{self}: {ONLY_LOCAL}")
        return io.BufferedReader(_Ranges(self), BLOCK)

    def read_bytes(self) -> bytes:
        return s3.get(self)


class Entry(NamedTuple):
    """What `os.DirEntry` is for a file."""

    name: str
    status: s3.Status

    def is_dir(self) -> bool:
        return stat.S_ISDIR(self.status.st_mode)

    def is_symlink(self) -> bool:
        return False


def located(text: str) -> Path:
    """A path or a bucket's URL, as a person types it."""
    return ObjectPath.typed(text) if is_url(text) else Path(text)


@contextmanager
def scandir(folder: Path) -> Generator[Iterable[Entry | os.DirEntry[str]]]:
    if isinstance(folder, ObjectPath):
        listing = current().listing(folder)
        yield (Entry(name.removesuffix("/"), status) for name, status in listing.items())
    else:
        with os.scandir(folder) as entries:
            yield entries


def has(folder: Path, name: str) -> bool:
    """False also where the folder may not be looked at."""
    if not isinstance(folder, ObjectPath):
        return os.path.lexists(folder / name)
    try:
        return bool(folder.bucket) and (folder / name).exists()
    except DeniedError:
        return False


def is_present(path: Path) -> bool:
    """An object that was there lately is taken to be there still, or each training would ask."""
    if isinstance(path, ObjectPath):
        return _was_present(path, time.monotonic() // TRUSTED_SECONDS) or path.is_file()
    return path.is_file()


@lru_cache(maxsize=1 << 16)
def _was_present(path: ObjectPath, period: float) -> bool:
    return path.is_file()


class _Ranges(io.RawIOBase):
    def __init__(self, path: ObjectPath) -> None:
        self._path, self._size, self._position = path, int(path.stat().st_size), 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        span = range(self._position, min(self._position + len(buffer), self._size))
        data = s3.get(self._path, span) if span else b""
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
