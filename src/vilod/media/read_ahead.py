"""Images from buckets, fetched shortly before they are decoded, and held for a while after."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from vilod.core.errors import ImageError, VilodError
from vilod.media import s3
from vilod.media.objects import ObjectPath

HELD_BYTES = 128_000_000
"""Stage two decodes an image several times in a row, and a training many times."""
AHEAD = 8
MOST_BYTES = HELD_BYTES // (2 * AHEAD)
"""A larger image is fetched only when it is needed."""

Key = tuple[ObjectPath, str]
"""An object, and the digest that it should have."""


class File(Protocol):
    @property
    def path(self) -> Path: ...
    @property
    def digest(self) -> str: ...


class _Held:
    """The images that were used last."""

    def __init__(self) -> None:
        self._images: OrderedDict[Key, bytes] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: Key) -> bytes | None:
        with self._lock:
            if key in self._images:
                self._images.move_to_end(key)
            return self._images.get(key)

    def fetch(self, key: Key, admit: Callable[[int], object]) -> bytes:
        data = s3.get(key[0], admit=admit)
        if len(data) <= HELD_BYTES // 2 and hashlib.sha256(data).hexdigest() == key[1]:
            with self._lock:
                self._bytes += len(data) - len(self._images.pop(key, b""))
                self._images[key] = data
                while self._bytes > HELD_BYTES:
                    self._bytes -= len(self._images.popitem(last=False)[1])
        return data


class _Line:
    """Images in the order in which they may be read."""

    def __init__(self, keys: list[Key]) -> None:
        self.pool = ThreadPoolExecutor(AHEAD)
        self._keys = keys
        self._places = {key: place for place, key in enumerate(keys)}
        self._coming: dict[Key, Future[None]] = {}
        self._lock = threading.Lock()

    def reach(self, key: Key) -> None:
        if (place := self._places.pop(key, None)) is None:
            return
        with self._lock, suppress(RuntimeError):  # Its block has just ended in another thread.
            for later in self._keys[place + 1 : place + 1 + AHEAD]:
                if later in self._places and later not in self._coming:
                    self._coming[later] = self.pool.submit(_bring, later)
        if coming := self._coming.pop(key, None):
            coming.result()


_held = _Held()
_lines: list[_Line] = []


def fetch(path: ObjectPath, digest: str | None, admit: Callable[[int], object]) -> bytes:
    if digest is None:
        return s3.get(path, admit=admit)
    for line in tuple(_lines):
        line.reach((path, digest))
    return _held.get((path, digest)) or _held.fetch((path, digest), admit)


@contextmanager
def expecting(files: Iterable[File]) -> Generator[None]:
    """Reading one of these fetches the next few. Work that the cache answers fetches nothing."""
    keys = [(file.path, file.digest) for file in files if isinstance(file.path, ObjectPath)]
    if not keys:
        yield
        return
    _lines.append(line := _Line(keys))
    try:
        yield
    finally:
        _lines.remove(line)
        line.pool.shutdown(wait=False)


def _bring(key: Key) -> None:
    def admit(size: int) -> None:
        if size > MOST_BYTES:
            raise ImageError

    with suppress(VilodError, OSError):  # Whoever needs the image asks again, and is told.
        if _held.get(key) is None:
            _held.fetch(key, admit)
