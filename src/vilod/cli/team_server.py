"""The commands that run a team's server and its worker."""

import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from vilod.cli.common import Json, show, tell
from vilod.cli.team import DEFAULT_HOME, Home


def serve(
    host: Annotated[str, typer.Option(description="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(ge=0, le=65535, description="The port to listen on.")] = 8450,
    public_url: Annotated[
        str | None,
        typer.Option(
            envvar="VILOD_PUBLIC_URL", description="The https:// address that people use."
        ),
    ] = None,
    trust_proxy: Annotated[
        str,
        typer.Option(
            envvar="VILOD_TRUST_PROXY",
            metavar="NETWORKS",
            description="Whose X-Forwarded-For to believe, separated by commas. "
            "Default: this machine's.",
        ),
    ] = "",
    certificate: Annotated[
        Path | None, typer.Option(description="A PEM certificate, to serve TLS without a proxy.")
    ] = None,
    key: Annotated[Path | None, typer.Option(description="The certificate's key.")] = None,
    no_worker: Annotated[
        bool, typer.Option("--no-worker", description="Leave the jobs to `vilod worker`.")
    ] = False,
    home: Home = DEFAULT_HOME,
    as_json: Json = False,
) -> None:
    """Serve several projects to a team, with accounts."""
    from vilod.server.team.serve import serve_team

    def announce(link: str, first: bool) -> None:
        tell(f"The server's files are in {home.absolute()}. Press Ctrl+C to stop.")
        if first:
            tell("It has no administrator yet. This link makes one, once:")
        show({"url": link}, as_json, link)
        sys.stdout.flush()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        serve_team(
            home,
            announce,
            host=host,
            port=port,
            public_url=public_url,
            proxies=trust_proxy.replace(",", " ").split(),
            certificate=certificate,
            key=key,
            with_worker=not no_worker,
        )


def worker(home: Home = DEFAULT_HOME) -> None:
    """Do the jobs of a server that runs with --no-worker."""
    from vilod.team.worker import work_for

    tell(f"Working for the server in {home.absolute()}. Press Ctrl+C to stop.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        work_for(home)
