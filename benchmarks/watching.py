"""What the training page's curve and matrix add to a training: python -m benchmarks.watching SET"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from statistics import median
from typing import Any
from unittest.mock import patch

from vilod import Project
from vilod.core.progress import silent
from vilod.learn import learner_named
from vilod.learn.base import Example
from vilod.learn.dense.monitor import Monitor
from vilod.project.learning.confusion import tally
from vilod.project.learning.examples import read_lesson

TALLIED = 200


def main(source: str, count: int = 40) -> None:
    spent: list[float] = []

    def timed(method: Callable[..., None]) -> Callable[..., None]:
        def run(*arguments: Any) -> None:
            began = time.thread_time()
            method(*arguments)
            spent.append(time.thread_time() - began)

        return run

    with tempfile.TemporaryDirectory() as folder, Project(folder) as project:
        project.add(source)
        lesson = read_lesson(project.library)
        examples = [
            Example(project.library.see(image), lesson.labels[image.id], image.digest, number)
            for number, image in enumerate(lesson.images[:count])
        ]
        learner = learner_named("fast")
        learner.fit(examples, None, 0, silent)  # Fills the cache.
        methods = {name: timed(getattr(Monitor, name)) for name in ("after_step", "report")}
        with patch.multiple(Monitor, **methods):
            began = time.process_time()
            trained = learner.fit(examples, None, 0, silent, lambda _: None)
            whole = time.process_time() - began
    print(f"Load {os.getloadavg()[0]:.1f}; {count} images; {trained.method}")
    print(f"Curve: {sum(spent):.2f} s of {whole:.1f} s of CPU time, {sum(spent) / whole:.1%}")

    repeated = replace(lesson, labels={n: examples[n % count].labels for n in range(TALLIED)})
    held_out = {n: trained.held_out[n % count] for n in range(TALLIED)}
    spent.clear()
    for _ in range(5):
        timed(tally)(repeated, held_out, trained.model.thresholds)
    print(f"Confusion matrix of {TALLIED} images: {1000 * median(spent):.0f} ms of CPU time")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
