"""Finding the images below a folder, and checking them."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from vilod.core.errors import DeniedError, ImageError, VilodError
from vilod.core.fence import UNFENCED
from vilod.core.progress import Progress, silent
from vilod.media import s3
from vilod.media.bucket_visit import visiting
from vilod.media.images import TRAINER_SUFFIXES, ImageFile, probe
from vilod.media.objects import ObjectPath, scandir

IMAGE_SUFFIXES = TRAINER_SUFFIXES | {".jpe", ".jfif", ".mpo", ".gif", ".pbm", ".pgm", ".ppm"}
EXPORT_MANIFEST = ".vilod-export"
OWN_FILES = frozenset({"vilod.db", EXPORT_MANIFEST})
"""A folder with one of these is a project or an export, and holds copies of images."""
JUNK = frozenset({"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"})
THREADS = min(8, os.cpu_count() or 1)
Admits = Callable[[Path], bool]


def is_image(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES


def find_files(folder: Path, admits: Admits = UNFENCED.holds) -> list[Path]:
    """The user's files below a folder, sorted. Links are followed, and keep their own paths.

    Each link and each folder is taken only if `admits` says so.
    """
    if not folder.is_dir():
        raise VilodError(f"{folder} is not a folder.")
    try:
        with visiting() as visit:
            if isinstance(folder, ObjectPath):
                visit.explore(folder)
            return list(_walk(folder, frozenset(), admits))
    except OSError as error:
        raise VilodError(f"Can't read {error.filename}: {error.strerror}.") from error


def find_images(folder: Path) -> list[Path]:
    """The files below a folder that are named like images, sorted."""
    return [path for path in find_files(folder) if is_image(path)]


def _walk(folder: Path, above: frozenset[Path], admits: Admits) -> Iterator[Path]:
    real = folder.resolve()
    # A link to a folder on the way here, or to one around those, would never end.
    if any(earlier.is_relative_to(real) for earlier in above):
        return
    try:
        with scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except PermissionError:
        if not above:
            raise
        return  # Such as a disk's `lost+found`.
    if above and any(entry.name in OWN_FILES for entry in entries):
        return
    for entry in entries:
        if entry.name.startswith(".") or entry.name in JUNK:
            continue
        path = folder / entry.name
        if (entry.is_symlink() or entry.is_dir()) and not admits(path):
            continue
        # The entry knows its kind for free, but raises for a link that points at itself.
        if (path if entry.is_symlink() else entry).is_dir():
            yield from _walk(path, above | {real}, admits)
        else:
            yield path


def probe_all(
    paths: Sequence[Path], progress: Progress = silent
) -> tuple[list[ImageFile], list[tuple[Path, str]]]:
    """The readable images in the order given, and the other files with the reason."""
    good: list[ImageFile] = []
    bad: list[tuple[Path, str]] = []
    pool = ThreadPoolExecutor(s3.AT_ONCE if paths and isinstance(paths[0], ObjectPath) else THREADS)
    try:
        for path, future in [(path, pool.submit(probe, path)) for path in paths]:
            try:
                good.append(future.result())
            except (ImageError, DeniedError) as error:
                bad.append((path, str(error).removeprefix(f"{path}: ")))
            progress("Reading images", len(good) + len(bad), len(paths))
    finally:
        pool.shutdown(cancel_futures=True)
    return good, bad
