"""The worker process: starting it, keeping it alive, and what runs inside it."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vilod.core.errors import VilodError

RESTART_SECONDS = 1.0
STOP_SECONDS = 5.0


@contextmanager
def running_worker(folder: Path) -> Iterator[None]:
    """Keeps a worker for the project running, and replaces it if it dies."""
    stopping = threading.Event()

    def supervise() -> None:
        # -P: a folder of the user's that happens to be named like a package must not be imported.
        command = [sys.executable, "-P", "-m", __name__, str(folder)]
        while not stopping.is_set():
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
            while process.poll() is None and not stopping.wait(0.2):
                pass
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=STOP_SECONDS)  # Closes its input.
            process.kill()
            process.wait()
            stopping.wait(RESTART_SECONDS)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def main(folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then stops us.

    from vilod.jobs.worker import Worker
    from vilod.project.handlers import handlers
    from vilod.project.project import Project

    if hasattr(os, "nice"):
        os.nice(5)  # The server and the browser come first.
    project = Project(folder, progress=lambda *report: worker.progress(*report))
    worker: Worker = Worker(project.background.queue)
    worker.handlers = handlers(project)

    def stop_with_parent() -> None:
        # The pipe closes however the server ends, so no worker is ever left behind.
        os.read(sys.stdin.fileno(), 1)
        try:
            project.background.queue.release(worker.name)
        finally:
            os._exit(0)

    def notice_new_images() -> None:
        # `vilod add` and the Python API queue nothing, as there may be no worker.
        embedded, total = project.atlas.counts()
        if embedded < total and not project.status().jobs:
            project.background.catch_up()

    threading.Thread(target=stop_with_parent, daemon=True).start()
    project.library.forgive()
    project.health.check_files()
    worker.serve(notice_new_images)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except VilodError as error:
        sys.exit(f"The worker can't start: {error}")
