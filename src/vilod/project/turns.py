"""Long writes in batches, so that a labeler's saves get their turn."""

import time
from collections.abc import Iterator, Sequence

from vilod.core.progress import Progress, silent

FEWEST, BATCH = 200, 3_000
TURN_SECONDS = 0.2
GAP_SECONDS = 0.06
"""SQLite has no queue. In its first quarter second, a writer that waits looks every 0.05 s."""


def in_turns[Item](
    items: Sequence[Item], step: str = "", progress: Progress = silent, fewest: int = FEWEST
) -> Iterator[Sequence[Item]]:
    """The items, as many at a time as go into one short transaction."""
    start, size, held = 0, fewest, 0.0
    while start < len(items):
        progress(step, start, len(items))
        if held > TURN_SECONDS / 2:
            time.sleep(GAP_SECONDS)
            held = 0.0
        batch, began = items[start : start + min(size, BATCH)], time.perf_counter()
        yield batch
        took = time.perf_counter() - began
        start, held = start + len(batch), held + took
        size = max(fewest, int(len(batch) * TURN_SECONDS / max(took, TURN_SECONDS / 4)))
