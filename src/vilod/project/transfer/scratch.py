"""Room for files that are on their way into a project, or out of it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from vilod.disk.leftovers import abandoned, held_folder, idle, remove
from vilod.project.workspace import Workspace

SCRATCH = ".scratch"
"""In the project, because the system's temporary folder is often small, or held in memory."""
WORK = "work-"
KEEP_SECONDS = 24 * 3600


def scratch_root(workspace: Workspace) -> Path:
    """The folder for such files, cleared of what a closed page or a crash left there."""
    root = workspace.folder / SCRATCH
    root.mkdir(exist_ok=True)
    for path in left_in_scratch(workspace):
        remove(path)
    return root


def scratch(workspace: Workspace) -> AbstractContextManager[Path]:
    """An empty folder that lasts as long as the block."""
    return held_folder(scratch_root(workspace), WORK)


def left_in_scratch(workspace: Workspace) -> Iterator[Path]:
    root = workspace.folder / SCRATCH
    yield from abandoned(root, WORK)
    # An upload or a download waits for its page, and not for a process.
    waiting = (path for path in root.glob("*") if not path.name.startswith(WORK))
    yield from idle(waiting, KEEP_SECONDS)
