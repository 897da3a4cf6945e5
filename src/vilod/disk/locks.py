"""Locks between processes. The system lifts one however its holder ends."""

from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def locked(file: Path, busy: Exception | Callable[[], None], seconds: float = 0) -> Generator[None]:
    """After so many seconds of waiting, `busy` is raised; or called, and the wait goes on."""
    # A team's server may open a project in one thread, and close it in another.
    lock = FileLock(file, thread_local=False)
    while not lock.is_locked:
        try:
            lock.acquire(seconds)
        except Timeout:
            if isinstance(busy, Exception):
                raise busy from None
            busy()
    try:
        yield
    finally:
        lock.release()
