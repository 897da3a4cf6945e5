"""A row of the table, and timing it in one way."""

import gc
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass

from benchmarks.everything.bench import Bench, Step, Tab

WAYS = ("python", "http", "command", "page")
Action = Callable[[Bench], object]


class Seconds(float):
    """What an action returns that has timed a part of itself."""


@dataclass(frozen=True)
class Feature:
    name: str
    python: Action | None = None
    http: Action | str | None = None
    command: str | None = None
    page: tuple[str, *tuple[Step, ...]] | None = None
    """A view and the steps in it. The last is timed."""
    jobs: tuple[str, ...] = ()
    """The worker's part, which HTTP and the page wait for."""
    before: Action | None = None
    after: Action | None = None
    flat: bool = False
    """It should take as long in a project of any size."""
    once: bool = False
    """It reads no image and is slow, so the usual size alone is timed."""

    def time(self, way: str, bench: Bench, tab: Tab) -> float:
        if self.before:
            self.before(bench)
        bench.wait_for()
        gc.freeze()  # Or a sweep of what this long process has gathered falls into some call.
        began, result = time.perf_counter(), None
        if way == "page":
            began, ended = tab.time(*self.page)
        else:
            action = getattr(self, way)
            send = bench.run if way == "command" else bench.call
            result = send(action) if isinstance(action, str) else action(bench)
            ended = time.perf_counter()
        if self.jobs and way in ("http", "page"):
            bench.wait_for(self.jobs)
            ended = time.perf_counter()
        tab.leave()
        if self.after:
            self.after(bench)
        shutil.rmtree(bench.work / "out", ignore_errors=True)
        (bench.work / "out.zip").unlink(missing_ok=True)
        return result if isinstance(result, Seconds) else ended - began
