"""Writing a zip: whole or not at all, and never over a file that vilod didn't write."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from vilod.core.errors import VilodError
from vilod.core.progress import Progress
from vilod.disk.leftovers import held_folder
from vilod.disk.replacing import replacing
from vilod.media.objects import ObjectPath

BACKUP, EXPORT = "vilod backup", "vilod export"
PACKING = ".vilod-packing-"
COMPRESSIBLE = frozenset({".json", ".txt", ".xml", ".csv", ".yaml", ".db"})
"""Images, videos and weights are as small as they get."""


def kind_of(path: Path) -> str:
    """The comment with which `write_zip` marks its files; empty for any other file."""
    try:
        with ZipFile(path) as archive:
            return archive.comment.decode(errors="replace")
    except BadZipFile, IsADirectoryError:
        return ""


def check_free(path: Path, kind: str) -> None:
    if path.exists() and kind_of(path) != kind:
        raise VilodError(f"{path} exists, and is not a {kind}. Choose another name.")


def write_zip(path: Path, kind: str, files: Mapping[str, Path], progress: Progress) -> None:
    """Packs `files` under their keys. It replaces only a zip of the same kind."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with held_folder(path.parent, PACKING) as folder, replacing(path, via=folder) as partial:
            with ZipFile(partial, "w", strict_timestamps=False) as archive:
                archive.comment = kind.encode()
                for done, (name, file) in enumerate(files.items()):
                    progress("Packing", done, len(files))
                    method = ZIP_DEFLATED if file.suffix in COMPRESSIBLE else ZIP_STORED
                    if isinstance(file, ObjectPath):
                        with archive.open(name, "w", force_zip64=True) as member:
                            shutil.copyfileobj(file.open("rb"), member)
                    else:
                        archive.write(file, name, method, compresslevel=1)
            check_free(path, kind)
    except OSError as error:
        raise VilodError(f"Can't write {path}: {error.strerror or error}.") from error
