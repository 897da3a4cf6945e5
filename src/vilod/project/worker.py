"""The worker process: starting it, keeping it alive, and what runs inside it."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Collection, Generator
from contextlib import contextmanager, suppress
from pathlib import Path

from vilod.core.errors import VilodError
from vilod.jobs.rota import Rota

RESTART_SECONDS = 1.0
STOP_SECONDS = 5.0


@contextmanager
def running_worker(folder: Path, module: str = __name__) -> Generator[None]:
    """Keeps a worker for the folder running, and replaces it if it dies."""
    stopping = threading.Event()

    def supervise() -> None:
        # -P: a folder of the user's that happens to be named like a package must not be imported.
        command = [sys.executable, "-P", "-m", module, str(folder)]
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


def run_child(work: Callable[[Path, Rota], None]) -> None:
    """The whole life of the process that `running_worker` starts."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then stops us.
    rota = Rota()

    def stop_with_parent() -> None:
        # The pipe closes however the server ends, so no worker is ever left behind.
        os.read(sys.stdin.fileno(), 1)
        threading.Timer(STOP_SECONDS, os._exit, [0]).start()  # The database may not answer.
        try:
            rota.release()
        finally:
            os._exit(0)

    threading.Thread(target=stop_with_parent, daemon=True).start()
    try:
        work(Path(sys.argv[1]), rota)
    except VilodError as error:
        sys.exit(f"The worker can't start: {error}")


def work(folders: Callable[[], Collection[Path]], rota: Rota) -> None:
    """Does the jobs of the projects in these folders, until the process is stopped."""
    from vilod.project.shifts import Shifts

    if hasattr(os, "nice"):
        os.nice(5)  # The server and the browser come first.
    try:
        rota.serve(Shifts(folders, rota).look_around)
    finally:
        rota.release()


if __name__ == "__main__":
    run_child(lambda folder, rota: work(lambda: [folder], rota))
