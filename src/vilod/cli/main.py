"""The `vilod` command."""

import atexit
import gc
import io
import sys

import typer

from vilod.cli import campaigning, data, health, keeping, learning, team, team_server, together
from vilod.cli.auditing import audit
from vilod.cli.autolabel import autolabel
from vilod.cli.classes import classes
from vilod.cli.common import tell
from vilod.cli.detecting import detector
from vilod.cli.doctoring import doctor
from vilod.cli.finding import find
from vilod.cli.reviewing import review
from vilod.cli.serving import serving
from vilod.cli.simulating import simulate
from vilod.cli.up import up
from vilod.cli.widget import widget
from vilod.core.errors import VilodError, message_of

app = typer.Typer(
    description="Turn a folder of images into a labelled detection data set "
    "and a trained detector.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    up,
    team_server.serve,
    team_server.worker,
    data.add,
    learning.index,
    data.status,
    classes,
    learning.suggest,
    learning.strategies,
    simulate,
    learning.learners,
    learning.train,
    learning.predict,
    find,
    review,
    autolabel,
    audit,
    together.sign_off,
    together.people,
    together.history,
    together.fork,
    widget,
    data.export,
    health.duplicates,
    health.split,
    health.check,
    health.relink,
    keeping.imports,
    keeping.backup,
    keeping.restore,
    keeping.move,
    doctor,
    learning.models,
    detector,
    learning.export_model,
    serving,
    data.config,
):
    app.command()(command)
app.add_typer(team.app, name="team")
app.add_typer(campaigning.app, name="campaign")


def main() -> None:
    # At exit, the collector would visit every imported object: a fifth of a quick command.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows has a code page that lacks most letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (VilodError, OSError) as error:
        tell(f"Error: {message_of(error)}")
        sys.exit(1)
