"""Zips that wait for a browser to fetch them."""

import re
import shutil
import uuid
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from vilod.core.errors import NotFoundError
from vilod.project.transfer.scratch import scratch_root
from vilod.project.workspace import Workspace


@contextmanager
def offered(workspace: Workspace, what: str, key: str = "") -> Generator[tuple[str, Path]]:
    """Yields a key, and the zip to write. The key finds that zip if the block succeeds."""
    key = key or uuid.uuid4().hex
    folder = scratch_root(workspace) / f"download-{key}"
    name = re.sub(r"[^\w.-]+", "_", f"{workspace.folder.name[:50]}-{what[:30]}").lstrip(".")
    try:
        yield key, folder / f"{name}.zip"
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def find(workspace: Workspace, key: str) -> Path:
    waiting = scratch_root(workspace).glob("download-*/*.zip")
    if file := next((file for file in waiting if file.parent.name == f"download-{key}"), None):
        return file
    raise NotFoundError("This download was fetched already, or has expired. Ask for it again.")
