"""One process's time, shared fairly among the workers of several projects."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from vilod.jobs.queue import LEASE_SECONDS
from vilod.jobs.worker import URGENT, Worker
from vilod.store.database import StorageError

POLL_SECONDS = 0.05
LOOK_SECONDS = 2.0
HALF_LIFE_SECONDS = 60.0
"""How soon the time that a project has had is forgotten."""
REST = 10
"""Asking every project for a job takes time. It is done at most one part in this many."""

log = logging.getLogger(__name__)


class Rota:
    """Urgent jobs go first. Then the project that has had the least time of late gets a turn."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._workers: tuple[Worker, ...] = ()
        self._used: dict[Worker, float] = {}
        self._faded_at = clock()
        self._resting: dict[Worker, float] = {}
        self._next_cut_in = 0.0

    def join(self, worker: Worker) -> None:
        worker.cut_in = self._cut_in
        self._used[worker] = 0
        self._workers = tuple(self._used)

    def leave(self, worker: Worker) -> None:
        del self._used[worker]
        self._workers = tuple(self._used)

    def serve(self, look_around: Callable[[], None]) -> None:
        """Runs jobs until the process ends. Between them, it calls `look_around` now and then."""
        threading.Thread(target=self._keep_leases, daemon=True).start()
        look_at = 0.0
        while True:
            if self._clock() >= look_at:
                look_around()
                look_at = self._clock() + LOOK_SECONDS
            started = self._clock()
            if not (self.run_next(URGENT) or self.run_next()):
                time.sleep(min(LOOK_SECONDS, max(POLL_SECONDS, REST * (self._clock() - started))))

    def run_next(self, min_priority: int = 0) -> bool:
        """Runs one job, if one waits."""
        self._fade()
        for worker in sorted(self._workers, key=self._used.__getitem__):
            started = self._clock()
            if self._resting.get(worker, started) > started:
                continue
            try:
                if worker.run_next(min_priority):
                    self._used[worker] += self._clock() - started
                    return True
            except StorageError as error:
                log.error("%s", error)
                # The job's lease runs out meanwhile, so it is tried again.
                self._resting[worker] = self._clock() + LEASE_SECONDS
        return False

    def release(self) -> None:
        """Hands back the running jobs, as the process is about to end."""
        for worker in self._workers:
            with suppress(StorageError):
                worker.release()

    def _cut_in(self, min_priority: int) -> None:
        started = self._clock()
        if started >= self._next_cut_in and not self.run_next(min_priority):
            self._next_cut_in = started + min(LOOK_SECONDS, REST * (self._clock() - started))

    def _fade(self) -> None:
        now = self._clock()
        kept, self._faded_at = 0.5 ** ((now - self._faded_at) / HALF_LIFE_SECONDS), now
        for worker in self._used:
            self._used[worker] *= kept

    def _keep_leases(self) -> None:
        while True:
            time.sleep(LEASE_SECONDS / 4)
            for worker in self._workers:
                try:
                    worker.renew()
                except StorageError as error:
                    log.error("%s", error)
