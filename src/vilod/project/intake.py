"""Ways into a project for a person who starts from the page."""

import os
import shutil
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import BinaryIO

from vilod.core.errors import VilodError
from vilod.project.records import Record
from vilod.project.workspace import Workspace
from vilod.store.cache import replacing

MAX_LISTED = 2_000
MAX_UPLOAD_BYTES = 1 << 30


class Folder(Record):
    path: str
    parent: str | None
    folders: list[str]
    files: int


def browse(path: str | None) -> Folder:
    """A folder's visible sub-folders, for choosing a source. Starts in the working folder."""
    try:
        folder = Path(path).expanduser().resolve() if path else Path.cwd()
        with os.scandir(folder) as listing:
            entries = [(e.name, e.is_dir()) for e in listing if not e.name.startswith(".")]
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise VilodError(f"Can't open the folder {path}: {cause}.") from error
    names = sorted((name for name, is_dir in entries if is_dir), key=str.casefold)
    return Folder(
        path=str(folder),
        parent=None if folder.parent == folder else str(folder.parent),
        folders=[name for name in names if name.isprintable()][:MAX_LISTED],
        files=len(entries) - len(names),
    )


def upload_folder(workspace: Workspace, upload: str) -> Path:
    return _below(workspace.folder / "uploads", upload)


def receive(workspace: Workspace, upload: str, name: str, content: BinaryIO) -> None:
    """Keeps one file of a dropped folder in the project. `name` is its path in that folder."""
    target = _below(upload_folder(workspace, upload), name)
    try:
        if target.exists():
            raise VilodError(f"This upload already has a file {name}.")
        with replacing(target) as partial, partial.open("wb") as file:
            shutil.copyfileobj(content, file)
    except OSError as error:
        raise VilodError(f"Can't store {name}: {error.strerror}.") from error


def sample_folder(workspace: Workspace) -> Path:
    """The synthetic sample, generated inside the project."""
    from vilod.media.sample import generate_sample

    folder = workspace.folder / "synthetic-sample"
    generate_sample(folder)
    return folder


def _below(folder: Path, name: str) -> Path:
    parts = PurePosixPath(name.replace("\\", "/")).parts
    anchored = any(PureWindowsPath(part).anchor for part in parts)  # A root or a drive.
    if not parts or anchored or ".." in parts or "\0" in name:
        raise VilodError(f"{name!r} is not a path inside the uploaded folder.")
    return folder.joinpath(*parts)
