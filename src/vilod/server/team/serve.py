"""Running a team's server and its worker."""

import ipaddress
import ssl
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from vilod.core.errors import VilodError
from vilod.project.serving_lock import sole_server
from vilod.project.worker import running_worker
from vilod.server.serve import listen, run
from vilod.server.site import Site
from vilod.team import worker
from vilod.team.team import Team

OWN_MACHINE = ("127.0.0.1", "::1")
FOLLOW_SECONDS = 2.0


def serve_team(
    home: Path,
    announce: Callable[[str, bool], None],
    *,
    host: str = "127.0.0.1",
    port: int | None = None,
    public_url: str | None = None,
    proxies: Sequence[str] = (),
    certificate: Path | None = None,
    key: Path | None = None,
    with_worker: bool = True,
) -> None:
    """Serves until interrupted. `announce` gets a link, and whether it makes the administrator."""
    site = Site.at(public_url)
    if not site.public and host not in (*OWN_MACHINE, "localhost"):
        raise VilodError(f"To listen on {host}, give the address that people use: --public-url.")
    _check_tls(site, certificate, key)
    # A proxy on this machine needs no naming. Without a public URL, there is no proxy.
    trusted = [_network(proxy) for proxy in proxies or (OWN_MACHINE if site.public else ())]
    with ExitStack() as stack:
        team = stack.enter_context(Team(home, serving=True))
        stack.enter_context(sole_server(team.home))
        listener = stack.enter_context(listen(port, host))
        if with_worker:
            stack.enter_context(running_worker(team.home, worker.__name__))
        stopping = threading.Event()
        stack.callback(stopping.set)
        threading.Thread(target=_follow, args=[team, stopping], daemon=True).start()

        from vilod.server.app import create_team_app

        app = create_team_app(team, site)
        own = f"{'[::1]' if ':' in host else '127.0.0.1'}:{listener.getsockname()[1]}"
        team.remember_address(site.origin(own))
        first = team.invitations.for_first_administrator()
        announce(site.origin(own) + (first.path if first else "/"), first is not None)
        run(app, listener, proxies=trusted, certificate=certificate, key=key)


def _follow(team: Team, stopping: threading.Event) -> None:
    """The command line may attach and detach projects while the server runs."""
    while not stopping.wait(FOLLOW_SECONDS):
        team.projects.follow()


def _network(proxy: str) -> str:
    try:
        return str(ipaddress.ip_network(proxy.strip(), strict=False))
    except ValueError as error:
        message = f"{proxy!r} is not a proxy's address or network, such as 10.0.0.2 or 10.0.0.0/24."
        raise VilodError(message) from error


def _check_tls(site: Site, certificate: Path | None, key: Path | None) -> None:
    if certificate is None and key is None:
        return
    if certificate is None or not site.secure:
        raise VilodError("To serve TLS, give both --certificate and a --public-url with https://.")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key)
    except OSError as error:
        message = (
            f"Can't use the certificate {certificate} and its key. Both are PEM files: {error}"
        )
        raise VilodError(message) from error
