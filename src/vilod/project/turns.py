"""Long writes in batches, so that a labeler's saves get their turn."""

import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

from vilod.core.progress import Progress

Item = TypeVar("Item")

BATCH = 3_000
TURN_SECONDS = 1.0
GAP_SECONDS = 0.11
"""SQLite has no queue: a writer that waits looks every 0.1 s whether the database is free."""


def in_turns(items: Sequence[Item], step: str, progress: Progress) -> Iterator[Sequence[Item]]:
    """The items, as many at a time as go into one transaction."""
    since = time.monotonic()
    for start in range(0, len(items), BATCH):
        progress(step, start, len(items))
        if time.monotonic() - since > TURN_SECONDS:
            time.sleep(GAP_SECONDS)
            since = time.monotonic()
        yield items[start : start + BATCH]
