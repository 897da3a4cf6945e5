"""What killed processes have left in a project and in the cache."""

from collections.abc import Iterator
from pathlib import Path

from vilod.disk.leftovers import idle, remove
from vilod.disk.replacing import PARTIAL
from vilod.project.transfer.imports import clear_up_if_idle
from vilod.project.transfer.scratch import left_in_scratch
from vilod.project.workspace import Workspace


def leftovers(workspace: Workspace) -> Iterator[Path]:
    yield from left_in_scratch(workspace)
    for place in ("", "models/", "kept/*/", ".training/*/"):
        yield from idle(workspace.folder.glob(f"{place}.*{PARTIAL}*"))
    yield from idle(workspace.cache.unfinished())


def sweep(workspace: Workspace) -> None:
    """Work that is under way, in any process, is left alone."""
    for path in leftovers(workspace):
        remove(path)
    clear_up_if_idle(workspace)
