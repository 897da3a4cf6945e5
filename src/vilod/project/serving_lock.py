"""One server for a project at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from vilod.core.errors import VilodError


@contextmanager
def sole_server(folder: Path) -> Iterator[None]:
    # A team's server may open a project in one thread, and close it in another.
    lock = FileLock(folder / "server.lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        message = f"Another `vilod up` or `vilod serve` is already serving {folder}."
        raise VilodError(message) from None
    try:
        yield
    finally:
        lock.release()
