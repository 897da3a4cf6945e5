"""Indexes a folder with and without a local Ray: `python -m benchmarks.cluster FOLDER`.

Each run starts from an empty feature cache. Memory is the peak of the calling process and Ray's
driver together, without the workers.
"""

import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil

from vilod import Project
from vilod.store.cache import Cache


def measure(source: str, ray: str | None) -> str:
    peak, here = 0, psutil.Process()

    def sample(step: str, done: int, total: int) -> None:
        nonlocal peak
        peak = max(peak, sum(each.memory_info().rss for each in (here, *here.children())))

    with tempfile.TemporaryDirectory() as folder:
        (converted := Cache().folder / "models").mkdir(parents=True, exist_ok=True)
        Path(folder, "models").symlink_to(converted)
        os.environ["VILOD_CACHE"] = folder
        with Project(Path(folder, "project")) as project:
            project.add(source, labels=False)
        start = time.perf_counter()
        with Project(project.folder, progress=sample, ray=ray) as project:
            project.index()
            seconds, images = time.perf_counter() - start, project.status().indexed
    return f"{'Ray' if ray else 'here'}: {images:,} images in {seconds:.1f} s, {peak >> 20} MB"


def main(source: str) -> None:
    for ray in (None, "local"):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            print(fresh.submit(measure, source, ray).result())


if __name__ == "__main__":
    main(*sys.argv[1:])
