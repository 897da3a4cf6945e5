"""What one task has learned of buckets, so that it asks for no listing or label file twice."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from pathlib import Path

from vilod.core.bucket_path import BucketPath, as_part
from vilod.core.errors import DeniedError
from vilod.core.progress import Progress, silent
from vilod.media import s3
from vilod.media.s3 import FOLDER, Status

Parts = tuple[str, ...]
Listing = dict[str, Status]
"""By name. A folder's ends in a slash, as an object may have the same."""

WORTH_LISTING = 12
"""So many objects of one folder are looked up by listing it."""
SMALL = 1_000_000
AHEAD = 8 * s3.AT_ONCE
"""Small label files that are fetched along with one that is needed."""


class Visit:
    def __init__(self, progress: Progress = silent, copies: Path | None = None) -> None:
        self._progress = progress
        self._copies = copies
        self._folders: dict[Parts, Listing] = {}
        self._single: dict[Parts, Status | None] = {}
        self._explored: list[BucketPath] = []
        self._alike: dict[str, list[Parts]] = defaultdict(list)
        self._places: dict[Parts, int] = {}

    def status(self, path: BucketPath) -> Status | None:
        parts = path.parts
        if (listing := self._folders.get(parts[:-1])) is not None:
            file, folder = listing.get(parts[-1]), listing.get(f"{parts[-1]}/")
            # Some tools mark a folder with an empty object of its name.
            return file if file and file.st_size else folder or file
        if parts not in self._single:
            self._single[parts] = _look_up(path)
        return self._single[parts]

    def listing(self, folder: BucketPath) -> Listing:
        if not folder.bucket:
            return {}
        if folder.parts not in self._folders:
            names = s3.listed(folder)
            self._folders[folder.parts] = {_entry(n): status for n, status in names if n}
        return self._folders[folder.parts]

    def explore(self, top: BucketPath) -> None:
        """Lists everything below a folder, with a request for each thousand objects."""
        if any(map(top.is_relative_to, self._explored)):
            return
        folders: dict[Parts, Listing] = {top.parts: {}}
        for done, (key, status) in enumerate(s3.listed(top, deep=True)):
            if not done % 1000:
                self._progress("Listing the bucket", done, 0)
            *above, name = key.split("/")
            parts = top.parts
            for part in map(as_part, above):
                folders[parts][f"{part}/"] = FOLDER
                folders.setdefault(parts := (*parts, part), {})
            if name:
                folders[parts][as_part(name)] = status
        self._folders |= folders
        self._explored.append(top)

    def survey(self, paths: Iterable[BucketPath]) -> None:
        """Learns the status of many objects at once."""
        by_folder: dict[Parts, list[BucketPath]] = defaultdict(list)
        for path in paths:
            by_folder[path.parts[:-1]].append(path)
        asks: list[Callable[[], object]] = []
        for some in by_folder.values():
            if len(some) >= WORTH_LISTING:
                asks.append(partial(self.listing, some[0].parent))
            else:
                asks += [partial(self.status, path) for path in some]
        together(lambda ask: ask(), asks, "Checking the bucket", self._progress)

    def read(self, path: BucketPath, limit: int) -> bytes:
        """A label file's first `limit` bytes. A copy is kept, and serves until the file changes."""
        if (status := self.status(path)) is None:
            raise s3.missing(path)
        length = status.st_size if status.st_size <= SMALL else min(limit, status.st_size)
        data = self._copy(path, status, length) if length else b""
        if data is None and self._copies and length == status.st_size <= SMALL:
            together(self._fetch_small, self._following(path), "", silent)
            data = self._copy(path, status, length)
        return (self._fetch(path, status, length) if data is None else data)[:limit]

    def _following(self, path: BucketPath) -> list[BucketPath]:
        """A file and the next ones with its suffix, in the order in which readers go."""
        alike = self._alike[path.suffix]
        if path.parts not in self._places:
            listed = (
                (*folder, name)
                for folder, listing in self._folders.items()
                for name, status in listing.items()
                if name.endswith(path.suffix) and name[0] != "." and 0 < status.st_size <= SMALL
            )
            alike[:] = sorted({path.parts, *listed})
            self._places |= {parts: place for place, parts in enumerate(alike)}
        start = self._places[path.parts]
        return [type(path)(*parts) for parts in alike[start : start + AHEAD]]

    def _fetch_small(self, path: BucketPath) -> None:
        with suppress(OSError, DeniedError):  # Whoever needs this file is told.
            status = self.status(path)
            if status and self._copy(path, status, status.st_size) is None:
                self._fetch(path, status, status.st_size)

    def _fetch(self, path: BucketPath, status: Status, length: int) -> bytes:
        data = s3.get(path, range(length) if length < status.st_size else None)
        if file := self._file(path, status, length):
            with suppress(OSError):  # On a full disk, the next import fetches it again.
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(_seal(status, data) + data)
        return data

    def _copy(self, path: BucketPath, status: Status, length: int) -> bytes | None:
        """None if there is none, or it is damaged or out of date."""
        file = self._file(path, status, length)
        stored = file.read_bytes() if file and file.is_file() else b""
        seal, data = stored[:32], stored[32:]
        return data if seal == _seal(status, data) else None

    def _file(self, path: BucketPath, status: Status, length: int) -> Path | None:
        extent = length if length < status.st_size else "all"
        name = hashlib.sha256(f"{extent} {path}".encode()).hexdigest()
        return self._copies and self._copies / name[:2] / name[2:]


_current: ContextVar[Visit | None] = ContextVar("visit", default=None)


def current() -> Visit:
    """Outside `visiting`, nothing is remembered."""
    return _current.get() or Visit()


@contextmanager
def visiting(progress: Progress = silent, copies: Path | None = None) -> Generator[Visit]:
    """A block in which buckets are taken to stand still. `copies` is a folder for label files."""
    visit = _current.get() or Visit(progress, copies)
    token = _current.set(visit)
    try:
        yield visit
    finally:
        _current.reset(token)


def together[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], step: str, progress: Progress
) -> list[Result]:
    """For work that mostly waits for storage."""
    results: list[Result] = []
    pool = ThreadPoolExecutor(s3.AT_ONCE)
    try:
        for result in pool.map(work, items):
            progress(step, len(results), len(items))
            results.append(result)
    finally:
        pool.shutdown(cancel_futures=True)
    return results


def _entry(name: str) -> str:
    return f"{as_part(name[:-1])}/" if name.endswith("/") else as_part(name)


def _seal(status: Status, data: bytes) -> bytes:
    return hashlib.sha256(b"%d " % status.st_mtime_ns + data).digest()


def _look_up(path: BucketPath) -> Status | None:
    if not path.bucket:
        return None
    found, refusal = None, None
    try:
        found = s3.head(path) if path.key else None
    except FileNotFoundError:
        pass
    except DeniedError as error:
        refusal = error
    if found and found.st_size:
        return found
    # An answer to HEAD has no body: only this one tells a wrong bucket or secret from a wrong key.
    if next(s3.listed(path, page=1), None) or not path.key:
        return FOLDER
    if refusal:
        raise refusal
    return found
