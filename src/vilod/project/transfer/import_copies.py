"""Sources that are copies: zips, uploads and exports. Their images are known by content."""

import hashlib
import shutil
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from sqlalchemy import exists, or_, select

from vilod.core.errors import ImageError, VilodError
from vilod.core.progress import Progress
from vilod.disk.replacing import sync
from vilod.formats.archive import unpack
from vilod.formats.embedded import restore_images
from vilod.formats.records import Remark
from vilod.formats.source import LEVELS_UP, tidy
from vilod.media.images import ImageFile, for_export
from vilod.media.objects import ObjectPath, has
from vilod.media.scan import EXPORT_MANIFEST
from vilod.project.transfer import zips
from vilod.project.transfer.import_files import Arrival
from vilod.project.transfer.import_report import Notes
from vilod.project.transfer.scratch import SCRATCH, scratch
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, ImportRow

PLAIN_SUFFIXES = (".jpg", ".jpeg", ".png")
UPLOADS = "uploads"
FILES = "files"
"""One level more, so that a search for class names around a copy ends inside the project."""


@dataclass(frozen=True)
class Place:
    """Where a source is read from."""

    path: Path
    shown: str
    """What its user calls it."""
    is_copy: bool
    home: str | None = None
    """Its folder in the project's uploads, if it is kept there."""
    remarks: Sequence[str] = ()


@contextmanager
def placed(
    workspace: Workspace, source: Path, dry_run: bool, progress: Progress
) -> Generator[Place]:
    """Unpacks zips, and keeps what an import needs of a zip or an upload in the project."""
    source = tidy(source)
    with ExitStack() as stack:
        if source.is_relative_to(workspace.folder / SCRATCH):
            staged = source
            inner, shown, said = _open_upload(staged, progress)
        elif is_zip(source):
            staged = stack.enter_context(scratch(workspace)) / FILES
            with _at_hand(workspace, source, progress) as archive:
                inner, shown, said = "", str(source), _unpack(archive, staged, progress)
        else:
            around = (source, *source.parents)[: LEVELS_UP + 1]
            exported = any(has(f, EXPORT_MANIFEST) for f in filter(workspace.fence().holds, around))
            yield Place(source, str(source), exported)
            return
        home = None if dry_run else stack.enter_context(_kept(workspace, staged, progress))
        path = workspace.folder / UPLOADS / home / FILES if home else staged
        try:
            yield Place(path / inner, shown, True, home, said)
        except VilodError as error:
            raise VilodError(str(error).replace(str(path / inner), shown)) from error


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


@contextmanager
def _at_hand(workspace: Workspace, archive: Path, progress: Progress) -> Generator[Path]:
    if not isinstance(archive, ObjectPath):
        yield archive
        return
    progress(f"Fetching {archive.name}", 0, 0)
    with scratch(workspace) as folder:
        with archive.open("rb") as remote, (folder / archive.name).open("wb") as file:
            shutil.copyfileobj(remote, file)
        yield folder / archive.name


def _unpack(archive: Path, folder: Path, progress: Progress) -> list[str]:
    if zips.kind_of(archive) == zips.BACKUP:
        raise VilodError(f"{archive.name} is a backup. Use Restore, or `vilod restore`.")
    return unpack(archive, folder, progress)


def _open_upload(folder: Path, progress: Progress) -> tuple[str, str, list[str]]:
    """Unpacks an upload's zips, once. Returns the folder to read in it, its name, and remarks."""
    if not folder.is_dir():
        raise VilodError("This upload is gone. Upload the files again.")
    for archive in sorted(filter(is_zip, folder.iterdir())):
        # `train.zip` beside `test.zip` become the folders of two splits.
        remarks = _unpack(archive, archive.with_suffix(""), progress)
        (folder.parent / archive.name).write_text("\n".join(remarks), encoding="utf-8")
        archive.unlink()
    unpacked = sorted(filter(is_zip, folder.parent.iterdir()))
    # Remarks are kept beside the files, for the import that follows a dry run.
    restored = folder.parent / "restored"
    if not restored.exists():
        restored.write_text("\n".join(restore_images(folder)), encoding="utf-8")
    said = (file.read_text("utf-8") for file in (*unpacked, restored))
    remarks = [line for text in said for line in text.splitlines()]
    entries = list(folder.iterdir())
    if len(entries) == 1 and entries[0].is_dir():
        return entries[0].name, (unpacked or entries)[0].name, remarks
    return "", "Uploaded files", remarks


@contextmanager
def _kept(workspace: Workspace, staged: Path, progress: Progress) -> Generator[str]:
    """Moves a folder to the project's uploads, and back if no image came to depend on it."""
    home = f"{time.strftime('%Y-%m-%d')}-{uuid.uuid4().hex[:8]}"
    target = workspace.folder / UPLOADS / home / FILES
    target.parent.mkdir(parents=True)
    staged.rename(target)
    try:
        # On disk before a row names them.
        paths = [*target.rglob("*"), target, *target.parents[:3]]
        for done, path in enumerate(paths):
            progress("Saving the files", done, len(paths))
            sync(path)
        yield home
    finally:
        if not in_use(workspace, home):
            target.rename(staged)
            target.parent.rmdir()


def in_use(workspace: Workspace, home: str) -> bool:
    """Whether an image lies in this folder of the uploads, or was made from a file there."""
    below = workspace.uri(workspace.folder / UPLOADS / home) + "/"
    made = ImageRow.import_id.in_(select(ImportRow.id).filter_by(home=home))
    with workspace.db.read() as session:
        wanted = or_(ImageRow.uri.startswith(below, autoescape=True), made)
        return bool(session.scalar(select(exists().where(wanted))))


def match(
    workspace: Workspace,
    known: dict[str, ImageRow],
    arrivals: Sequence[Arrival],
    place: Place,
    notes: Notes,
) -> list[Arrival]:
    """Gives a copy of a known image that image's URI. Each known image stands for one copy."""
    taken = {arrival.uri for arrival in arrivals}
    # The folder that a zip was made of holds the same images as the zip did.
    prefix = "" if place.is_copy else f"project:{UPLOADS}/"
    free = {uri: row for uri, row in known.items() if uri not in taken and uri.startswith(prefix)}
    matched = list(arrivals)
    digests = _as_exported(workspace, free, arrivals) if place.is_copy else {}
    # Duplicates may have different labels, so those that kept their names are paired first.
    for depth in (None, 3, 2, 1, 0) if free else ():
        key = _key(depth)
        twins: dict[tuple[str, ...], list[ImageRow]] = defaultdict(list)
        for row in reversed(free.values()):
            twins[key(digests.get(row.uri, row.digest), row.name)].append(row)
        for index, arrival in enumerate(matched):
            if arrival.uri not in known:
                name = arrival.file.path.as_posix().removeprefix(f"{place.path.as_posix()}/")
                if rows := twins.get(key(arrival.file.digest, name)):
                    row = free.pop(rows.pop().uri)
                    matched[index] = replace(arrival, uri=row.uri, is_copy=True)
                    if arrival.found.entry.split not in (None, row.split):
                        message = f"The project has this image in {row.split}, as {row.name}."
                        notes.warnings.append(Remark(arrival.file.path, None, message))
    return matched


def _as_exported(
    workspace: Workspace, rows: dict[str, ImageRow], arrivals: Sequence[Arrival]
) -> dict[str, str]:
    """The digests that images have in an export, by URI, where that converts them to PNG."""
    come = {arrival.file.digest for arrival in arrivals}
    sizes = {(a.file.width, a.file.height) for a in arrivals if a.file.path.suffix == ".png"}
    digests = {}
    for uri, row in rows.items():
        odd = (row.width, row.height) in sizes and not uri.lower().endswith(PLAIN_SUFFIXES)
        if odd and row.digest not in come:
            with suppress(ImageError):
                copy = for_export(ImageFile(workspace.path(uri), row.digest, row.width, row.height))
                digests[uri] = hashlib.sha256(copy.data).hexdigest()
    return digests


def _key(depth: int | None) -> Callable[[str, str], tuple[str, ...]]:
    """Tells images apart by their content and the last `depth` parts of their path."""
    return lambda digest, name: (digest, *PurePosixPath(name).parts[::-1][:depth])


def drop_copies(arrivals: Sequence[Arrival], place: Place) -> None:
    """Frees the room that a zip's or an upload's copies of known images take."""
    if place.home:
        for arrival in arrivals:
            if arrival.is_copy and arrival.file.path.is_relative_to(place.path):
                arrival.file.path.unlink(missing_ok=True)
