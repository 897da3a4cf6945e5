"""What is computed once per image, shared by all of a user's projects."""

import errno
import os
import shutil
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
import safetensors.numpy
from safetensors import SafetensorError

from vilod.core import seal
from vilod.core.arrays import Arrays, contiguous
from vilod.core.errors import VilodError
from vilod.disk.replacing import PARTIAL, replacing
from vilod.store import budget

RESERVE_BYTES = 250_000_000
"""The cache leaves this much of its disk free, or a twentieth of a small one: edits need it."""
_TRAILER = seal.BLANK.encode()


class CacheError(VilodError):
    """The cache can't be written at present."""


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
        return unpack(_content(self.path(kind, digest)))

    def write(self, kind: str, digest: str, arrays: Arrays) -> None:
        self.put(kind, digest, pack(arrays))

    def picture(self, kind: str, key: str, make: Callable[[], bytes]) -> bytes:
        """The stored JPEG. A missing or damaged one is made again."""
        if (picture := unwrap(_content(self.path(kind, key)))) is None:
            self.keep_picture(kind, key, picture := make())
        return picture

    def keep_picture(self, kind: str, key: str, picture: bytes) -> None:
        with suppress(CacheError):  # It is quickly made, so a full disk need not blank the page.
            self.put(kind, key, seal.sealed(picture + _TRAILER))

    def require_room(self) -> None:
        with self._explaining():
            self.folder.mkdir(parents=True, exist_ok=True)
            disk = shutil.disk_usage(self.folder)
            if disk.free < min(RESERVE_BYTES, disk.total // 20):
                raise OSError(errno.ENOSPC, "Its disk is nearly full")

    def unfinished(self) -> list[Path]:
        """What is being written, or was when its process was killed."""
        return list(self.folder.glob(f"models/*{PARTIAL}")) + list(self.folder.glob(f"*{PARTIAL}"))

    def put(self, kind: str, key: str, data: bytes) -> None:
        """Stores a file's bytes as they are."""
        self.require_room()
        path = self.path(kind, key)
        with self._explaining(), replacing(path, durable=False, via=self.folder) as partial:
            partial.write_bytes(data)
        budget.note_written(self.folder, path, len(data))

    @contextmanager
    def _explaining(self) -> Generator[None]:
        try:
            yield
        except OSError as error:
            raise CacheError(
                f"Can't write to the cache {self.folder}: {error.strerror}. "
                "Free some space, or name another folder in VILOD_CACHE."
            ) from error


def pack(arrays: Arrays) -> bytes:
    return seal.sealed(safetensors.numpy.save(contiguous(arrays), {"seal": seal.BLANK}))


def unpack(data: bytes) -> Arrays | None:
    """What `pack` was given, or None if any byte has changed since."""
    try:
        return None if seal.is_broken(data) else safetensors.numpy.load(data)
    except SafetensorError:
        return None


def unwrap(data: bytes) -> bytes | None:
    """The picture in a cache file, or None if any byte has changed."""
    picture, trailer = data[: -len(_TRAILER)], data[-len(_TRAILER) :]
    return picture if trailer.startswith(seal.MARK.encode()) and not seal.is_broken(data) else None


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
