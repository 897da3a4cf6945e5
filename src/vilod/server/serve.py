"""Running the server and its worker."""

import errno
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn
from filelock import FileLock, Timeout

from vilod.core.errors import VilodError
from vilod.project.project import Project
from vilod.project.worker import running_worker
from vilod.server.guard import project_token

DEFAULT_PORTS = range(8450, 8500)


@contextmanager
def reserve(project: Project, port: int | None) -> Iterator[socket.socket]:
    """Takes the project and a loopback port, so that either's being busy is told at once."""
    lock = FileLock(project.folder / "server.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise VilodError(f"Another `vilod up` is already serving {project.folder}.") from None
    try:
        with _listen(port) as listener:
            yield listener
    finally:
        lock.release()


def serve(
    project: Project,
    listener: socket.socket,
    prepare: Callable[[], None],
    announce: Callable[[str], None],
) -> None:
    """Serves until interrupted. The worker starts up while `prepare` runs."""
    with running_worker(project.folder):
        prepare()
        project.background.catch_up()

        from vilod.server.app import create_app

        token = project_token(project.folder)
        config = uvicorn.Config(
            create_app(project, token),
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            ws="none",
            timeout_graceful_shutdown=3,
        )
        announce(f"http://127.0.0.1:{listener.getsockname()[1]}/?token={token}")
        uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    for candidate in DEFAULT_PORTS if port is None else [port]:
        try:
            listener = socket.create_server(("127.0.0.1", candidate))
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                cause = os.strerror(error.errno or 0)
                raise VilodError(f"Can't listen on port {candidate}: {cause}.") from error
        else:
            # Connections inherit this. Without it, small answers wait 40 ms for an acknowledgement.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise VilodError(f"Port {candidate} is in use. Choose another with --port.")
