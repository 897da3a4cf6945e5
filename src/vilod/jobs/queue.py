"""Jobs in a table, so that they outlive the processes that asked for them."""

import time
from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Select, delete, select, update
from sqlalchemy.orm import Session

from vilod.store.database import Database
from vilod.store.schema import JobRow, ProjectRow

LEASE_SECONDS = 10.0
MAX_ATTEMPTS = 3
BACKGROUND = 20
"""Jobs up to this priority wait while the project is paused."""
GIVES_WAY, OUSTING = 5, 60
"""A job up to the first priority has no slices to stop between. So a pause sends it back to the
queue, and a new job of the second drops it."""


class Queue:
    def __init__(self, db: Database, project_id: int) -> None:
        self._db = db
        self._project_id = project_id

    def submit(self, kind: str, priority: int, arguments: dict[str, Any]) -> None:
        with self._db.write() as session:
            self.add(session, kind, priority, arguments)

    def add(self, session: Session, kind: str, priority: int, arguments: dict[str, Any]) -> None:
        """Queues a job. One of the same kind that is still waiting takes its arguments instead."""
        same = {"project_id": self._project_id, "kind": kind}
        gone = (JobRow.kind == kind) & (JobRow.state == "failed")
        if priority == OUSTING:
            gone |= JobRow.priority <= GIVES_WAY
        session.execute(delete(JobRow).filter_by(project_id=self._project_id).where(gone))
        if waiting := session.scalar(select(JobRow).filter_by(**same, state="queued")):
            waiting.arguments = waiting.arguments | arguments
        else:
            session.add(JobRow(**same, priority=priority, arguments=arguments))

    def pause(self, paused: bool) -> None:
        with self._db.write() as session:
            session.get_one(ProjectRow, self._project_id).paused = paused
            if paused:
                running = update(JobRow).filter_by(project_id=self._project_id, state="running")
                running = running.where(JobRow.priority <= GIVES_WAY)
                session.execute(running.values(state="queued", worker=None, attempts=0))

    def claim(self, worker: str, min_priority: int = 0, but: Collection[str] = ()) -> JobRow | None:
        """Leases the most urgent job that waits, or whose worker has died. `but` names kinds."""
        claimable = self._claimable(min_priority).where(JobRow.kind.not_in(but))
        with self._db.read() as session:  # An idle worker should not take the write lock.
            if session.scalar(claimable) is None:
                return None
        with self._db.write() as session:
            job = session.scalar(claimable)
            if job is None:
                return None
            job.attempts += 1
            if job.attempts > MAX_ATTEMPTS:
                job.state = "failed"
                job.error = "The worker died each time it tried this. Is the memory or disk full?"
                return None
            job.state, job.worker, job.lease_until = "running", worker, time.time() + LEASE_SECONDS
            return job

    def heartbeat(self, worker: str) -> None:
        self._update_running(worker, lease_until=time.time() + LEASE_SECONDS)

    def release(self, worker: str) -> None:
        """Hands back the jobs of a worker that was told to stop."""
        self._update_running(worker, state="queued", attempts=0)

    def report(self, job: JobRow, step: str, done: int, total: int, left: float | None) -> bool:
        """False if the job was cancelled, or is another worker's by now."""
        return self._update(job, step=step, done=done, total=total, seconds_left=left)

    def publish_curve(self, kind: str, curve: list[dict[str, Any]]) -> None:
        running = {"project_id": self._project_id, "kind": kind, "state": "running"}
        with self._db.write() as session:
            session.execute(update(JobRow).filter_by(**running).values(curve=curve))

    def cancel(self, kind: str) -> bool:
        """Drops the jobs of a kind, if there are any. A running one stops at its next report."""
        with self._db.write() as session:
            dropped = delete(JobRow).filter_by(project_id=self._project_id, kind=kind)
            return bool(session.scalars(dropped.returning(JobRow.id)).all())

    def fail(self, job: JobRow, error: str) -> None:
        self._update(job, state="failed", error=error)

    def try_again(self, job: JobRow) -> None:
        self._update(job, state="queued")

    def finish(self, job: JobRow) -> None:
        with self._db.write() as session:
            session.execute(delete(JobRow).where(_held(job)))

    def requeue(self, job: JobRow) -> None:
        """Sends a job with work left to the back of its priority's line."""
        with self._db.write() as session:
            same = {"project_id": self._project_id, "kind": job.kind, "state": "queued"}
            if waiting := session.scalar(select(JobRow).filter_by(**same)):
                if session.scalar(delete(JobRow).where(_held(job)).returning(JobRow.id)):
                    waiting.arguments = job.arguments | waiting.arguments
            else:
                again = {"state": "queued", "attempts": 0, "queued_at": time.time()}
                session.execute(update(JobRow).where(_held(job)).values(again))

    def revive(self, cause: str) -> None:
        """Queues the jobs again that failed with these words."""
        failed = (JobRow.project_id == self._project_id) & (JobRow.state == "failed")
        failed &= JobRow.error.contains(cause, autoescape=True)
        with self._db.read() as session:
            if session.scalar(select(JobRow.id).where(failed).limit(1)) is None:
                return
        with self._db.write() as session:
            again = {"state": "queued", "attempts": 0, "error": None}
            session.execute(update(JobRow).where(failed).values(again))

    def forget_failures(self) -> None:
        with self._db.write() as session:
            session.execute(delete(JobRow).filter_by(project_id=self._project_id, state="failed"))

    def _claimable(self, min_priority: int) -> Select[JobRow]:
        abandoned = (JobRow.state == "running") & (JobRow.lease_until < time.time())
        return (
            select(JobRow)
            .filter_by(project_id=self._project_id)
            .join(ProjectRow)
            .where((JobRow.state == "queued") | abandoned, JobRow.priority >= min_priority)
            .where(~ProjectRow.paused | (JobRow.priority > BACKGROUND))
            .order_by(JobRow.priority.desc(), JobRow.queued_at)
            .limit(1)
        )

    def _update(self, job: JobRow, **values: object) -> bool:
        with self._db.write() as session:
            change = update(JobRow).where(_held(job)).values(values)
            return session.scalar(change.returning(JobRow.id)) is not None

    def _update_running(self, worker: str, **values: object) -> None:
        with self._db.write() as session:
            session.execute(update(JobRow).filter_by(worker=worker, state="running").values(values))


def _held(job: JobRow) -> ColumnElement[bool]:
    """The job's row, unless its worker has lost the lease or handed it back since."""
    return (JobRow.id == job.id) & (JobRow.worker == job.worker) & (JobRow.state == "running")
