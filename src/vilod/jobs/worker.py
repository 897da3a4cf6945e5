"""Working off a project's queue, one job at a time."""

import logging
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Mapping
from typing import ClassVar

from vilod.core.errors import VilodError, message_of
from vilod.jobs.patience import Patient
from vilod.jobs.queue import BACKGROUND, MAX_ATTEMPTS, Queue
from vilod.store.backend import OvertakenError
from vilod.store.database import StorageError
from vilod.store.schema import JobRow

Handler = Callable[..., bool | None]
"""Takes the job's arguments. Long work does a slice a call, and returns true if more is left."""

URGENT = 100
"""A person is waiting for a job of this priority, so it runs in the middle of any other."""
REPORT_SECONDS = 0.25

log = logging.getLogger(__name__)


class _CancelledError(Exception):
    """Unwinds a job that is no longer wanted."""


class Worker:
    _long: ClassVar[JobRow | None] = None
    """The long job under way. A process has one at most, as each holds a model in memory."""

    def __init__(self, queue: Queue) -> None:
        self.name = uuid.uuid4().hex
        self.handlers: Mapping[str, Handler] = {}
        self.cut_in: Callable[[int], object] = self.run_next
        """Runs a job of at least this priority, if one waits, in the middle of another."""
        self._queue = queue
        self._thread = threading.current_thread()
        self._running: list[JobRow] = []
        self._reported = (0.0, "")
        self._history: dict[str, deque[tuple[float, int]]] = {}

    def run_next(self, min_priority: int = 0) -> bool:
        """Runs one job, if one waits."""
        busy = [Worker._long.kind] if Worker._long in self._running and Worker._long else []
        job = self._queue.claim(self.name, min_priority, busy)
        if job is None:
            return False
        self._running.append(job)
        try:
            handler = self.handlers[job.kind]
            if isinstance(handler, Patient) and handler.is_long(**job.arguments):
                if Worker._long:
                    self._queue.requeue(job)
                    return False
                Worker._long = job
            more = handler(**job.arguments)
        except _CancelledError:
            pass
        except (VilodError, OSError) as error:
            # The database may only be restarting.
            if isinstance(error, StorageError) and job.attempts < MAX_ATTEMPTS:
                raise
            if isinstance(error, OvertakenError) and job.attempts < MAX_ATTEMPTS:
                self._queue.try_again(job)
            else:
                self._queue.fail(job, message_of(error))
        except Exception as error:
            log.exception("The job %s failed", job.kind)
            self._queue.fail(job, f"{type(error).__name__}: {error}")
        else:
            (self._queue.requeue if more else self._queue.finish)(job)
        finally:
            if self._running.pop() is Worker._long:
                Worker._long = None
        return True

    def progress(self, step: str, done: int, total: int) -> None:
        """Publishes the running job's progress or stops it, and lets urgent jobs cut in."""
        now = time.monotonic()
        when, last_step = self._reported
        if not self._running or (step == last_step and now - when < REPORT_SECONDS):
            return
        self._reported = now, step
        job = self._running[-1]
        left = self._seconds_left(step, done, total, now)
        if not self._queue.report(job, step, done, total, left):
            raise _CancelledError
        if job.priority < URGENT and threading.current_thread() is self._thread:
            self.cut_in(min(job.priority, BACKGROUND) + 1 if job is Worker._long else URGENT)

    def renew(self) -> None:
        """Keeps the leases of the running jobs."""
        if self._running:
            self._queue.heartbeat(self.name)

    def release(self) -> None:
        self._queue.release(self.name)

    def _seconds_left(self, step: str, done: int, total: int, now: float) -> float | None:
        history = self._history.setdefault(step, deque(maxlen=30))
        if history and (done < history[-1][1] or now - history[-1][0] > 5):
            history.clear()  # The step has started anew, or was paused.
        history.append((now, done))
        then, done_then = history[0]
        return (total - done) * (now - then) / (done - done_then) if done > done_then else None
