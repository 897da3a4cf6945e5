"""Putting an export in place: whole or not at all, and never at the cost of other files."""

import json
import os
import shutil
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from vilod.core.errors import VilodError
from vilod.disk.leftovers import abandoned, held_folder, remove
from vilod.media.scan import EXPORT_MANIFEST

STAGING = ".vilod-unfinished-"
NEW, READY, OLD = "new", "ready", "old"
"""In there: the export as it is written; once `OLD` holds all of the one before; and that one."""
LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")

Sources = Callable[[], Iterable[Path]]


@contextmanager
def export_folder(out: Path, sources: Sources) -> Generator[Path]:
    """Yields an empty folder. If the block succeeds, what it holds replaces the export in `out`.

    The work is done inside `out`, because `out` may be a mounted disk or the working folder.
    `sources` gives the real paths of the project's images.
    """
    try:
        for place in abandoned(out, STAGING):
            _settle(out, place)
            remove(place)
        _earlier_export(out, sources)
        with ExitStack() as cleanup:
            if not out.exists():
                out.mkdir(parents=True)
                cleanup.callback(_remove_if_empty, out)
            place = cleanup.enter_context(held_folder(out, STAGING))
            if any(other.is_dir() and other != place for other in out.glob(f"{STAGING}*")):
                raise VilodError(f"Another export to {out} is running. Wait for it to end.")
            staging = place / NEW
            staging.mkdir()
            yield staging
            manifest = {name: _stamp(f"{staging}/{name}") for name in _files(staging)}
            (staging / EXPORT_MANIFEST).write_text(json.dumps(manifest), encoding="ascii")
            # Asked again, because writing may have taken minutes.
            _swap(out, staging, _earlier_export(out, sources))
    except OSError as error:
        raise VilodError(f"Can't export to {out}: {error.strerror or error}.") from error


def _earlier_export(out: Path, sources: Sources) -> set[str]:
    """The files that may be replaced."""
    if not out.exists():
        return set()
    if not out.is_dir():
        raise VilodError(f"{out} is a file. Choose a new or empty folder.")
    if all(path.name in LITTER or path.name.startswith(STAGING) for path in out.iterdir()):
        return set()
    try:
        manifest = dict(json.loads((out / EXPORT_MANIFEST).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError) as error:
        message = f"{out} holds files that vilod didn't write. Choose a new or empty folder."
        raise VilodError(message) from error
    if any(source.is_relative_to(out) for source in sources()):
        raise VilodError(f"{out} holds images of this project. Choose another folder.")
    ours = manifest.keys() & set(_files(out))
    for name in sorted(ours):
        if _stamp(f"{out}/{name}") != manifest[name]:
            raise VilodError(f"{out / name} was changed after the export. Choose another folder.")
    # Ultralytics checks its cache by file sizes alone, so it would miss boxes that have moved.
    return ours | {EXPORT_MANIFEST} | {f"labels/{name}.cache" for name in ("train", "val", "test")}


def _swap(out: Path, staging: Path, ours: set[str]) -> None:
    new = sorted(path.name for path in staging.iterdir())
    old = {*new, *(name.split("/")[0] for name in ours)} & {path.name for path in out.iterdir()}
    # What others have put among the old export's files is carried over to the new one.
    for name in _files(out):
        if name.split("/")[0] in old and name not in ours:
            if (staging / name).exists():
                raise VilodError(f"{out / name} is in the way. Move it, or choose another folder.")
            (staging / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(out / name, staging / name, follow_symlinks=False)

    place = staging.parent
    (place / OLD).mkdir()
    moves = [(out / name, place / OLD / name) for name in sorted(old)]
    moves += [(staging, place / READY)]
    moves += [(place / READY / path.name, out / path.name) for path in sorted(staging.iterdir())]
    with ExitStack() as undo:
        undo.callback(_settle, out, place)
        for origin, target in moves:
            origin.rename(target)
            undo.callback(target.rename, origin)
        undo.pop_all()
    _settle(out, place)


def _settle(out: Path, place: Path) -> None:
    """Ends a swap, also one that was killed half way: `out` then holds one whole export."""
    if (place / OLD).exists():
        for path in list((place / (READY if (place / READY).exists() else OLD)).iterdir()):
            path.rename(out / path.name)
        (place / OLD).rename(place / "replaced")


def _files(folder: Path, prefix: str = "") -> Iterator[str]:
    """Paths below a folder, with forward slashes. A link counts as a file."""
    with os.scandir(folder) as listing:
        entries = list(listing)
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from _files(folder / entry.name, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name


def _stamp(path: str) -> list[int]:
    status = os.lstat(path)  # A linked image may change or move: the link is what was written.
    return [status.st_size, status.st_mtime_ns]


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
