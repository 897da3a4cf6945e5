"""Ways into a project for a person who starts from the page."""

import os
import re
import shutil
from collections.abc import Generator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import BinaryIO

from vilod.core.errors import VilodError
from vilod.core.fence import UNFENCED, Fence
from vilod.media import s3
from vilod.media.objects import ObjectPath, located
from vilod.project.records import Record
from vilod.project.transfer.import_copies import FILES
from vilod.project.transfer.scratch import scratch_root
from vilod.project.workspace import Workspace

MAX_LISTED = 2_000
MAX_LOOKED_AT = 10_000
"""In a bucket's folder, where each thousand takes a request."""
MAX_UPLOAD_BYTES = 1 << 30


class Folder(Record):
    path: str
    parent: str | None
    roots: list[str]
    """On a team's server, the folders that may be browsed."""
    folders: list[str]
    zips: list[str]
    files: int
    partial: bool
    """It holds more than was looked at."""


def browse(path: str | None, fence: Fence = UNFENCED) -> Folder:
    """A folder's visible sub-folders and zips. Starts at the first root, or where vilod did."""
    if fence.roots == () and not path:
        raise VilodError("No folder of the server is allowed yet. Allow one under Administration.")
    try:
        start = fence.roots[0] if fence.roots else Path.cwd()
        folder = fence.require(located(path).expanduser() if path else start).resolve()
        entries, partial = _entries(folder, fence)
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise VilodError(f"Can't open the folder {path}: {cause}.") from error
    names = sorted((name for name, is_dir in entries if is_dir), key=str.casefold)
    zips = [
        n for n, is_dir in entries if not is_dir and n.lower().endswith(".zip") and n.isprintable()
    ]
    above = folder.parent
    is_top = not folder.key if isinstance(folder, ObjectPath) else above == folder
    return Folder(
        path=str(folder),
        parent=str(above) if not is_top and fence.holds(above) else None,
        roots=[str(root) for root in fence.roots or ()],
        folders=[name for name in names if name.isprintable()][:MAX_LISTED],
        zips=sorted(zips, key=str.casefold)[:MAX_LISTED],
        files=len(entries) - len(names),
        partial=partial,
    )


def _entries(folder: Path, fence: Fence) -> tuple[list[tuple[str, bool]], bool]:
    """The visible names, each with whether it is a folder's; and whether there may be more."""
    if isinstance(folder, ObjectPath):
        names = [name for name, _ in islice(s3.listed(folder), MAX_LOOKED_AT)]
        if not names and folder.key:
            raise s3.missing(folder)
        shown = (name for name in names if name[:1] not in ("", ".", "/"))
        return [(n.removesuffix("/"), n.endswith("/")) for n in shown], len(names) == MAX_LOOKED_AT
    with os.scandir(folder) as listing:
        visible = (e for e in listing if not e.name.startswith("."))
        # Only a link or a folder can lead outside, and most entries are neither.
        held = (e for e in visible if e.is_file(follow_symlinks=False) or fence.holds(Path(e)))
        return [(e.name, e.is_dir()) for e in held], False


def upload_folder(workspace: Workspace, upload: str) -> Path:
    """Where an upload waits to be added. `Project.add` moves it into the project from there."""
    if not re.fullmatch(r"[\w-]{1,64}", upload):
        raise VilodError("An upload's name has 1 to 64 letters, digits and hyphens.")
    return scratch_root(workspace) / f"upload-{upload}" / FILES


def receive(
    workspace: Workspace, upload: str, name: str, content: BinaryIO, offset: int = 0
) -> None:
    """Holds one file of an upload, or a piece from `offset` on. `name` is its path there."""
    target = _below(upload_folder(workspace, upload), name)
    try:
        if not offset and target.exists():
            raise VilodError(f"This upload already has a file {name}.")
        if offset and (not target.is_file() or target.stat().st_size != offset):
            raise VilodError(f"A piece of {name} got lost. Upload it again.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("ab") as file:
            shutil.copyfileobj(content, file)
    except OSError as error:
        raise VilodError(f"Can't store {name}: {error.strerror}.") from error


@contextmanager
def uploaded_file(workspace: Workspace, upload: str) -> Generator[Path]:
    """An upload of one file, which is dropped afterwards. Messages call it by its own name."""
    folder = upload_folder(workspace, upload)
    try:
        if len(files := list(folder.glob("*"))) != 1:
            raise VilodError("Upload one file first.")
        yield files[0]
    except VilodError as error:
        raise type(error)(str(error).replace(f"{folder}{os.sep}", "")) from error
    finally:
        discard(workspace, upload)


def discard(workspace: Workspace, upload: str) -> None:
    shutil.rmtree(upload_folder(workspace, upload).parent, ignore_errors=True)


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
