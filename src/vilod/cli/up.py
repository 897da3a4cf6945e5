"""The command that serves the workbench."""

import os
import signal
import sys
import threading
import webbrowser
from contextlib import suppress
from typing import Annotated

import typer

from vilod.cli.common import DEFAULT_PROJECT, Folder, Json, Ray, opened, show, tell
from vilod.cli.data import describe_added


def up(
    source: Annotated[
        str | None, typer.Argument(description="Images, a data set or a zip, here or at s3://…")
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(ge=0, le=65535, description="Default: the first free one from 8450."),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", description="Only print the link.")
    ] = False,
    ray: Ray = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Add SOURCE and open the workbench in the browser."""
    from vilod.jobs.cluster import link as cluster
    from vilod.project.project import Project
    from vilod.server.serve import reserve, serve

    if ray is not None:
        cluster.reach(ray)
        os.environ[cluster.VARIABLE] = ray  # For the worker.

    def prepare() -> None:
        if source is not None:
            current.background.images_expected()
            with opened(project) as adding:
                report = adding.add(source)
            tell(describe_added([report]))

    def announce(link: str) -> None:
        tell(f"The project is in {current.folder}. Press Ctrl+C to stop.")
        show({"url": link}, as_json, link)
        sys.stdout.flush()
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        Project(project) as current,
        reserve(current, port) as listener,
        suppress(KeyboardInterrupt),
    ):
        serve(current, listener, prepare, announce)
