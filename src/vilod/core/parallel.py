"""Work on several images at once."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from vilod.core.progress import Progress

THREADS = 2
"""Images at a time, each with its share of the cores, so that decoding overlaps with inference."""


def each[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], step: str, progress: Progress
) -> Generator[Result]:
    """The results in order. Only a few are held at a time."""
    pool = ThreadPoolExecutor(THREADS)
    try:
        running: deque[Future[Result]] = deque(pool.submit(work, i) for i in items[: THREADS + 1])
        for done in range(len(items)):
            progress(step, done, len(items))
            yield running.popleft().result()
            if (following := done + THREADS + 1) < len(items):
                running.append(pool.submit(work, items[following]))
    finally:
        pool.shutdown(cancel_futures=True)
