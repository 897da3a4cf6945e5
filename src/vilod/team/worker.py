"""One worker for all of a server's projects."""

from pathlib import Path

from filelock import FileLock

from vilod.jobs.rota import Rota
from vilod.project.worker import run_child, work
from vilod.team.team import Team


def work_for(home: Path, rota: Rota | None = None) -> None:
    """Works until the process is stopped. A second worker stands by until the first has ended."""
    with Team(home) as team, FileLock(team.home / "worker.lock").acquire(poll_interval=1):
        work(lambda: team.projects.folders().values(), rota or Rota())


if __name__ == "__main__":
    run_child(work_for)
