"""A Python whose processes start with their imports done, as these take most of a restart.

One process imports everything, and forks for each `python -m MODULE` that a stand-in script asks
for. The fork gets the script's standard streams, and the script lasts as long as the fork does.
"""

import gc
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
import tempfile
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import psutil

STAND_IN = """#!{python} -IS
import json, os, socket, sys
with socket.socket(socket.AF_UNIX) as line:
    line.connect({address!r})
    socket.send_fds(line, [json.dumps([os.getpid(), sys.argv]).encode()], [0, 1, 2])
    sys.exit((line.recv(1) or [137])[0])
"""
IMPORTS = (
    "vilod.cli.main vilod.server.app vilod.server.serve vilod.project.shifts "
    "vilod.learn.fast.learner alembic.command huggingface_hub onnxruntime openTSNE torch "
    "sklearn.cluster sklearn.linear_model uvicorn.protocols.http.auto"
)


@dataclass
class Python:
    path: str
    folder: Path | None = None
    """Holds, under each stand-in's process id, that of its fork."""

    def real(self, started: psutil.Process) -> psutil.Process | None:
        """The process that does the work, if it is there."""
        try:
            return psutil.Process(
                int((self.folder / str(started.pid)).read_text()) if self.folder else started.pid
            )
        except OSError, ValueError, psutil.Error:
            return None


@contextmanager
def hatchery() -> Iterator[Python]:
    with tempfile.TemporaryDirectory() as name:
        folder, pipe = Path(name), subprocess.PIPE
        script = STAND_IN.format(python=Path(sys.executable).resolve(), address=f"{name}/socket")
        (folder / "python").write_text(script)
        (folder / "python").chmod(0o700)
        command, root = [sys.executable, "-m", __name__, name], Path(__file__).parents[1]
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=root) as process:
            assert process.stdout and process.stdout.readline(), "The hatchery did not start."
            yield Python(str(folder / "python"), folder)


def _serve(folder: Path) -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    for name in IMPORTS.split():
        import_module(name)
    from vilod.models.hub import fetch
    from vilod.project.records import Settings

    for model in (Settings().embedder, Settings().proposer):
        fetch(model, lambda *_: None)  # Its hash is remembered.
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.create_server(str(folder / "socket"), family=socket.AF_UNIX) as listener:
        print("ready", flush=True)
        while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
            with listener.accept()[0] as line:
                if not os.fork():
                    listener.close()
                    _hatch(line, folder)


def _hatch(line: socket.socket, folder: Path) -> None:
    status = 1
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        message, streams, *_ = socket.recv_fds(line, 65_536, 3)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        stand_in, (sys.executable, *arguments) = json.loads(message)
        (folder / str(stand_in)).write_text(str(os.getpid()))
        sys.argv = arguments[arguments.index("-m") + 1 :]
        warnings.filterwarnings("ignore", module="runpy")
        runpy.run_module(sys.argv[0], run_name="__main__")
        status = 0
    except SystemExit as stop:
        status = int(bool(stop.code))
    except BaseException:
        traceback.print_exc()
    finally:
        try:
            line.send(bytes([status]))
        finally:
            os._exit(status)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
