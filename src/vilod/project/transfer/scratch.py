"""Room for files that are on their way into a project, or out of it."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vilod.project.workspace import Workspace

SCRATCH = ".scratch"
"""In the project, because the system's temporary folder is often small, or held in memory."""
KEEP_SECONDS = 24 * 3600


def scratch_root(workspace: Workspace) -> Path:
    """The folder for such files, cleared of what a closed page or a crash left there long ago."""
    root = workspace.folder / SCRATCH
    root.mkdir(exist_ok=True)
    for folder in root.iterdir():
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > KEEP_SECONDS:
                shutil.rmtree(folder)
    return root


@contextmanager
def scratch(workspace: Workspace) -> Iterator[Path]:
    """An empty folder that lasts as long as the block."""
    root = scratch_root(workspace)
    with tempfile.TemporaryDirectory(dir=root, ignore_cleanup_errors=True) as folder:
        yield Path(folder)
