"""The projects that a worker process has open."""

import logging
import time
from collections.abc import Callable, Collection, Generator
from contextlib import contextmanager
from pathlib import Path

from vilod.core.errors import VilodError
from vilod.jobs.rota import Rota
from vilod.jobs.worker import Worker
from vilod.media.s3 import UNREACHABLE
from vilod.project.data.whereabouts import check_files
from vilod.project.handlers import handlers
from vilod.project.project import Project
from vilod.project.upkeep.sweeping import sweep
from vilod.project.workspace import existing

MAX_CHECKED = 20_000
OUTAGE_SECONDS = 120
"""How often work is tried again that a bucket's outage has stopped."""

log = logging.getLogger(__name__)


class Shifts:
    def __init__(self, folders: Callable[[], Collection[Path]], rota: Rota) -> None:
        self._folders, self._rota = folders, rota
        self._open: dict[Path, tuple[Project, Worker]] = {}
        self._told: dict[Path | None, str] = {}
        self._revived = time.monotonic()

    def look_around(self) -> None:
        """Follows the list of projects, and queues what was left undone in each."""
        with self._tolerating(None):
            folders = self._folders()
            for gone in self._open.keys() - set(folders):
                project, worker = self._open.pop(gone)
                self._rota.leave(worker)
                project.close()
            for folder in folders:
                with self._tolerating(folder):
                    if folder in self._open:
                        _notice_new_images(self._open[folder][0])
                    else:
                        self._take_on(folder)
            if time.monotonic() - self._revived >= OUTAGE_SECONDS:
                self._revived = time.monotonic()
                for project, _ in self._open.values():
                    project.background.queue.revive(UNREACHABLE)

    def _take_on(self, folder: Path) -> None:
        project = Project(existing(folder), progress=lambda *report: worker.progress(*report))
        worker = Worker(project.background.queue)
        worker.handlers = handlers(project)
        self._open[folder] = project, worker
        self._rota.join(worker)
        sweep(project.workspace)
        project.library.forgive()
        # In a larger project labeling would wait for it. There a file is flagged when it is read.
        if len(project.workspace.columns()) <= MAX_CHECKED:
            check_files(project.workspace, buckets=False)  # Listing one would hold up all work.

    @contextmanager
    def _tolerating(self, folder: Path | None) -> Generator[None]:
        """One project's trouble must not stop the others. It is told once."""
        try:
            yield
        except (VilodError, OSError) as error:
            if self._told.get(folder) != str(error):
                log.error("%s", error)
            self._told[folder] = str(error)


def _notice_new_images(project: Project) -> None:
    # `vilod add` and the Python API queue nothing, as there may be no worker.
    embedded, total = project.atlas.counts()
    if embedded < total and not project.status().jobs:
        project.background.catch_up()
