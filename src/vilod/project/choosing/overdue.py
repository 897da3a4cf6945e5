"""Noticing that a person has finished a round, and waits too long for its training."""

import threading
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress

from vilod.store.database import StorageError

SECONDS = 18
LOOKS = 18


@contextmanager
def watched(waits: Callable[[], bool], act: Callable[[], None]) -> Generator[None]:
    """During the block, calls `act` from another thread each time that `waits` has held long."""
    over = threading.Event()

    def watch() -> None:
        looks = 0
        while not over.wait(SECONDS / LOOKS):
            with suppress(StorageError):  # The training meets it too, and tells of it.
                looks = looks + 1 if waits() else 0
                if looks == LOOKS:
                    act()

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()
