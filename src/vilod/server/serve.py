"""Running the server and its worker."""

import errno
import socket
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from vilod.core.errors import VilodError
from vilod.project.project import Project
from vilod.project.serving_lock import sole_server
from vilod.project.worker import running_worker

DEFAULT_PORTS = range(8450, 8500)


@contextmanager
def reserve(project: Project, port: int | None) -> Generator[socket.socket]:
    """Takes the project and a loopback port, so that either's being busy is told at once."""
    with sole_server(project.folder), listen(port) as listener:
        yield listener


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
        from vilod.server.lone_guard import project_token

        token = project_token(project.folder)
        app = create_app(project, token)
        announce(f"http://127.0.0.1:{listener.getsockname()[1]}/?token={token}")
        run(app, listener)


def run(
    app: ASGIApp,
    listener: socket.socket,
    *,
    proxies: Sequence[str] = (),
    certificate: Path | None = None,
    key: Path | None = None,
) -> None:
    """`proxies` are the networks whose word is taken for the client's address."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        proxy_headers=bool(proxies),
        forwarded_allow_ips=list(proxies),
        ssl_certfile=certificate,
        ssl_keyfile=key,
        ws="none",
        timeout_graceful_shutdown=3,
    )
    uvicorn.Server(config).run([listener])


def listen(port: int | None, host: str = "127.0.0.1") -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in DEFAULT_PORTS if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate), family=family)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                cause = str(error.strerror).partition(" (while")[0]
                raise VilodError(f"Can't listen on {host}, port {candidate}: {cause}.") from error
        else:
            # Connections inherit this. Without it, small answers wait 40 ms for an acknowledgement.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise VilodError(f"Port {candidate} is in use. Choose another with --port.")
