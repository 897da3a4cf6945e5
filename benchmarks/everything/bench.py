"""One project with its server, and the four ways to it."""

import re
import shlex
import subprocess
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from tests.support import VILOD, Server
from vilod import Project
from vilod.jobs.queue import BACKGROUND
from vilod.project.background import PRIORITIES

QUIET_SECONDS = 0.15
Step = str | tuple[str, str]
"""In the page: the name of a button, or a field's label with its value."""


@dataclass
class Bench:
    work: Path
    project: Project
    server: Server
    given: dict[str, Any] = field(default_factory=dict)
    """What stands for `{name}` in a command, a route or a step."""

    def filled(self, text: str) -> str:
        return text.format(work=self.work, **self.given)

    def call(self, request: str, body: object = None, **options: Any) -> Any:
        method, route = self.filled(request).split()
        answer = self.server.http.request(method, f"/api{route}", json=body, **options)
        assert answer.is_success, answer.text
        return answer.json() if "json" in answer.headers.get("content-type", "") else None

    def command(self, line: str) -> list[str]:
        words = map(self.filled, shlex.split(line))
        return [*VILOD, *words, "--project", str(self.project.folder)]

    def run(self, line: str) -> None:
        done = subprocess.run(self.command(line), capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr

    def wait_for(self, kinds: Collection[str] = PRIORITIES) -> None:
        """Until the worker has no job of these kinds left that it may do."""
        while True:
            status = self.project.status()
            assert not any(job.error for job in status.jobs), status.jobs
            due = (j for j in status.jobs if not status.paused or PRIORITIES[j.kind] > BACKGROUND)
            if not any(job.kind in kinds for job in due):
                return
            time.sleep(0.03)


class Tab:
    """A browser's page, which knows when its requests have been answered."""

    def __init__(self, page: Page, bench: Bench) -> None:
        self._page, self._bench = page, bench
        self._open: set[object] = set()
        self._latest = 0.0
        page.on("request", self._sent)
        page.on("requestfinished", self._answered)
        page.on("requestfailed", self._answered)

    def time(self, view: str, *steps: Step) -> tuple[float, float]:
        """When the last of these began, and when the page had all its answers."""
        link = self._bench.server.link.copy_with(path=self._bench.filled(view))
        span = self._watch(lambda: self._page.goto(str(link)))
        assert self._page.url.startswith(str(link.copy_with(query=None))), self._page.url
        for step in steps:
            span = self._watch(self._ready(step))
        return span

    def leave(self) -> None:
        self._page.goto("about:blank")
        self._open.clear()

    def _ready(self, step: Step) -> Callable[[], object]:
        if isinstance(step, str):
            button = self._page.get_by_role("button", name=re.compile(f"^({step})$")).first
            button.click(trial=True)
            return lambda: button.dispatch_event("click")
        control = self._page.get_by_label(re.compile(f"^\\s*{step[0]}")).last
        value = self._bench.filled(step[1])
        if control.evaluate("control => control.tagName") == "SELECT":
            return lambda: control.select_option(label=value)
        return lambda: control.fill(value)

    def _watch(self, action: Callable[[], object]) -> tuple[float, float]:
        began = time.perf_counter()
        action()
        self._latest = time.perf_counter()
        while self._open or time.perf_counter() - self._latest < QUIET_SECONDS:
            self._page.wait_for_timeout(30)
        return began, self._latest

    def _sent(self, request: Any) -> None:
        if not request.url.endswith("/api/events"):
            self._open.add(request)

    def _answered(self, request: object) -> None:
        if request in self._open:
            self._open.remove(request)
            self._latest = time.perf_counter()
