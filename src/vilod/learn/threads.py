"""Small pieces of PyTorch work, each on a core of its own."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

from vilod.core.progress import Progress, silent
from vilod.models.runtime import cores

MAX_THREADS = 4


@contextmanager
def single_threaded_pool(threads: int) -> Generator[ThreadPoolExecutor]:
    """Small operations share out badly, and on one thread they sum in the same order anywhere."""
    import torch

    before = torch.get_num_threads()
    pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
    try:
        with one_blas_thread():
            yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(before)


def spread_over_cores[Item, Result](
    work: Callable[[Item], Result],
    items: Sequence[Item],
    step: str = "",
    progress: Progress = silent,
) -> list[Result]:
    results: list[Result] = []
    with single_threaded_pool(min(cores(), MAX_THREADS)) as pool:
        for result in pool.map(work, items):
            results.append(result)
            progress(step, len(results), len(items))
    return results


@contextmanager
def one_blas_thread() -> Generator[None]:
    with _libraries().limit(limits=1, user_api="blas"):
        yield


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
