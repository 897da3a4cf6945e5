"""Keeping the cache that all of a user's projects share within a number of bytes."""

import hashlib
import math
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

import numpy as np
from filelock import FileLock, Timeout

from vilod.core.arrays import Floats, Ints
from vilod.core.errors import VilodError
from vilod.disk.replacing import replacing
from vilod.store.columns import contents

VARIABLE, DEFAULT_GB = "VILOD_CACHE_GB", 10
KEPT, STEP = 0.9, 0.02
"""Each time about `STEP` of the budget has been written, the cache is cut to `KEPT` of it."""
BLOCK = 4_096
FORGOTTEN_SECONDS = 30 * 86_400
"""So long do the claims of a project hold that is gone, as its disk may only be unplugged."""
LAST = 1e10
"""Added to a time, it is later than any other."""
Purpose = Literal["labelled", "working"]


def limit() -> float:
    text = os.environ.get(VARIABLE, "").strip() or str(DEFAULT_GB)
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text) * 1e9
    raise VilodError(f"{VARIABLE} is “{text}”. It must be a number of gigabytes, such as 10.")


class Claims:
    """The images whose cached files a project needs, where other projects' processes see it."""

    def __init__(self, cache: Path, project: Path) -> None:
        self._cache, self._project = cache, os.fsencode(project)
        self._file = cache / "claims" / hashlib.sha256(self._project).hexdigest()[:32]

    def stake(self, purpose: Purpose, wanted: Ints) -> None:
        file = self._file.with_suffix(f".{purpose}")
        claim = self._project + b"\0" + wanted.astype("<i8").tobytes()
        with suppress(OSError):  # Where nothing can be written, nothing is evicted either.
            if not file.exists() or file.read_bytes() != claim:
                with replacing(file, durable=False, via=self._cache) as partial:
                    partial.write_bytes(claim)


def note_written(cache: Path, file: Path, size: int) -> None:
    """Now and then trims the cache. Chance decides when, so that no process has to keep count."""
    luck = zlib.crc32(os.fsencode(file)) / 2**32
    if luck * STEP * limit() < _on_disk(size):
        with suppress(Timeout), FileLock(cache / "trimming.lock", timeout=0):
            trim(cache)


def trim(cache: Path) -> None:
    """Deletes the oldest files, those of working sets last, and those of labelled images never."""
    claimed = _claimed(cache, "working"), _claimed(cache, "labelled")
    folders = [path for path in cache.glob("features/*/*") if path.is_dir()]
    listed = [np.array(_list(folder, *claimed)[1:]) for folder in folders]
    turns, sizes = np.hstack([np.empty((2, 0)), *listed])
    excess = sizes.sum() - KEPT * limit()
    order = np.argsort(turns)[: np.count_nonzero(turns < np.inf)]
    if excess <= 0 or not len(order):
        return
    last = turns[order[min(np.searchsorted(sizes[order].cumsum(), excess), len(order) - 1)]]
    # The names are listed a second time, as all of them would take much memory.
    for folder, (known, _) in zip(folders, listed, strict=True):
        if (known <= last).any():
            names, turns, _ = _list(folder, *claimed)
            for index in np.flatnonzero(turns <= last).tolist():
                with suppress(OSError):
                    (folder / names[index]).unlink()


def _list(folder: Path, working: Ints, labelled: Ints) -> tuple[list[str], Floats, Floats]:
    """The files' names, when their turn to go comes, and their sizes."""
    files = list(_files(folder))
    names = [name for name, _ in files]
    turns = np.array([about.st_mtime for _, about in files], float)
    images = contents([name.encode(errors="replace") for name in names])
    turns[_among(images, working)] += LAST
    turns[_among(images, labelled)] = np.inf
    return names, turns, np.array([_on_disk(about.st_size) for _, about in files], float)


def _files(folder: Path) -> Iterator[tuple[str, os.stat_result]]:
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                if not entry.name.startswith("."):
                    yield entry.name, entry.stat()


def _among(images: Ints, ordered: Ints) -> Ints:
    return np.flatnonzero(ordered.searchsorted(images) < ordered.searchsorted(images, "right"))


def _claimed(cache: Path, purpose: Purpose) -> Ints:
    found = [np.empty(0, np.int64)]
    for file in cache.glob(f"claims/*.{purpose}"):
        with suppress(FileNotFoundError, ValueError):
            project, _, images = file.read_bytes().partition(b"\0")
            old = time.time() - file.stat().st_mtime > FORGOTTEN_SECONDS
            if old and not Path(os.fsdecode(project)).exists():
                file.unlink()
            else:
                found.append(np.frombuffer(images, "<i8"))
    return np.unique(np.concatenate(found))


def _on_disk(size: int) -> int:
    return math.ceil(size / BLOCK) * BLOCK
