"""Real processes that start in milliseconds: killed at a chosen moment, or let go at once."""

import multiprocessing
import os
import signal
import sys
from itertools import count

from sqlalchemy import Engine, event

from tests.support import PATIENCE_SECONDS
from vilod import Project

# Forked from a process that has no database open, as SQLite's locks would not survive that.
FORKING = multiprocessing.get_context("forkserver")
FORKING.set_forkserver_preload([__name__, "alembic.command", "vilod.formats.registry"])
FILE_EVENTS = ("os.rename", "os.mkdir", "os.rmdir", "os.remove")


def call(folder, method, *arguments):
    with Project(folder, author="ann") as project:
        getattr(project, method)(*arguments)


def die_at(moment, events, statements):
    passed = count(1)

    def step(*_):
        if next(passed) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(lambda name, _: name in events and step())
    event.listen(Engine, "after_cursor_execute" if statements else "commit", step)


def killed_at(moment, work, *arguments, events=FILE_EVENTS, statements=False):
    """Whether it died, before its `moment`th commit or change of a name, or came to its end.

    With `statements`, each of those is a moment in place of each commit.
    """
    (status,) = _run([(die_at, (moment, events, statements), work, arguments)])
    assert status in (0, -signal.SIGKILL)
    return status != 0


def at_once(*calls):
    """The exit statuses of these functions, each with its arguments."""
    gate = FORKING.Barrier(len(calls))
    return _run([(gate.wait, (), work, arguments) for work, *arguments in calls])


def _run(plans):
    processes = [FORKING.Process(target=_child, args=(dict(os.environ), *plan)) for plan in plans]
    for process in processes:
        process.start()
    for process in processes:
        process.join(PATIENCE_SECONDS)
        process.kill()
    return [process.exitcode for process in processes]


def _child(environment, prepare, preparation, work, arguments):
    os.environ.clear()
    os.environ.update(environment)
    prepare(*preparation)
    work(*arguments)
    os._exit(0)
