"""An import's images: which are new, which are known, and which have changed."""

from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import delete
from sqlalchemy.orm import Session

from vilod.core.bucket_path import as_text
from vilod.core.progress import Progress
from vilod.core.vocabulary import Split
from vilod.formats.records import Labels, Remark
from vilod.formats.registry import Found
from vilod.media.images import ImageFile
from vilod.media.scan import probe_all
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, PointRow, PredictionRow

MISSING = "The file is missing."
Stamp = tuple[int, int]
"""A file's size and modification time."""


@dataclass(frozen=True)
class Arrival:
    """A readable image of the source."""

    found: Found
    uri: str
    file: ImageFile
    stamp: Stamp
    is_copy: bool = False
    """The URI is that of a known image with the same bytes."""
    piece: Mapping[str, object] | None = None
    """For a frame or a tile, the columns that name it and tell where it was cut from."""


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return -1, -1  # Reading the file tells why.
    return status.st_size, status.st_mtime_ns


def real_paths() -> Callable[[Path], Path]:
    """`Path.resolve` for many files, which resolves each folder once."""
    folder = cache(lambda path: path.resolve())
    return lambda p: p.resolve() if p.is_symlink() and p.exists() else folder(p.parent) / p.name


def inspect(
    workspace: Workspace,
    known: dict[str, ImageRow],
    images: Sequence[Found],
    remarks: list[Remark],
    progress: Progress,
) -> tuple[list[Arrival], dict[str, Remark]]:
    """The readable images, and the others by URI. Unchanged files are not read again."""
    by_uri = _identify(workspace, images, known, remarks)
    # Stamped before they are read, so that a file which changes meanwhile is read again next time.
    stamps = {uri: stamp(found.entry.image) for uri, found in by_uri.items()}
    files = {
        found.entry.image: ImageFile(found.entry.image, row.digest, row.width, row.height)
        for uri, found in by_uri.items()
        if (row := known.get(uri))
        and (row.file_size, row.modified_ns) == stamps[uri]
        and row.problem is None
    }
    uris = {found.entry.image: uri for uri, found in by_uri.items()}
    good, bad = probe_all([path for path in uris if path not in files], progress)
    files |= {file.path: file for file in good}
    arrivals = [
        Arrival(by_uri[uri], uri, files[path], stamps[uri])
        for path, uri in uris.items()
        if path in files
    ]
    return arrivals, {uris[path]: Remark(path, None, reason) for path, reason in bad}


def _identify(
    workspace: Workspace, images: Sequence[Found], known: dict[str, ImageRow], remarks: list[Remark]
) -> dict[str, Found]:
    """A link and its target are one image, which keeps the path that it first came by."""
    uris = [workspace.uri(found.entry.image) for found in images]
    if all(uri in known for uri in uris):
        return dict(zip(uris, images, strict=True))
    real = real_paths()
    first = {real(workspace.path(uri)): uri for uri in known}
    by_uri: dict[str, Found] = {}
    for uri, found in zip(uris, images, strict=True):
        uri = uri if uri in known else first.setdefault(real(found.entry.image), uri)
        other = by_uri.setdefault(uri, found)
        if other is not found:
            message = f"The same file as {other.entry.image}, through a link. It is added once."
            remarks.append(Remark(found.entry.image, None, message))
            if isinstance(found.entry.labels, Labels) and not isinstance(
                other.entry.labels, Labels
            ):
                by_uri[uri] = found
    return by_uri


def relink(
    workspace: Workspace, rows: dict[str, ImageRow], arrivals: Sequence[Arrival], folder: Path
) -> tuple[list[ImageRow], list[ImageRow]]:
    """Points each image that is no longer at its path at a new file with the same bytes.

    Returns those, and the images that are gone and had to give up their path to one of them.
    """
    new = [a for a in arrivals if a.uri not in rows or rows[a.uri].digest != a.file.digest]
    digests, replaced = {a.file.digest for a in new}, {a.uri for a in new}
    gone: dict[str, list[ImageRow]] = defaultdict(list)
    for row in rows.values():
        if row.digest in digests and (row.uri in replaced or not workspace.path(row.uri).exists()):
            gone[row.digest].append(row)
    moved: dict[str, ImageRow] = {}
    # Copies may have different labels, so those that kept their names are paired first.
    for by_name in (True, False):
        for arrival in new:
            if arrival.uri in moved or arrival.file.digest not in gone:
                continue
            name = arrival.file.path.relative_to(folder).as_posix()
            copies = gone[arrival.file.digest]
            if found := next((row for row in copies if row.name == name or not by_name), None):
                copies.remove(found)
                del rows[found.uri]
                moved[arrival.uri] = found
                found.uri, found.name = arrival.uri, name
                if found.split == "pool":  # What was held out stays so.
                    found.split = arrival.found.entry.split or "pool"
    ousted = [rows.pop(uri) for uri in moved if uri in rows]
    for row in ousted:
        row.uri, row.problem = nowhere(row), MISSING
    rows |= moved | {row.uri: row for row in ousted}
    return list(moved.values()), ousted


def nowhere(row: ImageRow) -> str:
    """A place without a file, for an image whose path has become another image's."""
    return f"{row.uri} (image {row.id})"


def new_row(workspace: Workspace, arrival: Arrival, folder: Path, split: Split) -> dict[str, Any]:
    """The columns of a new image."""
    below = arrival.file.path.parts[len(folder.parts) :]
    named = arrival.piece or {"name": as_text("/".join(below))}
    place = {"project_id": workspace.id, "uri": arrival.uri, "split": split}
    return {**place, **named, **_described(arrival)}


def refresh(session: Session, row: ImageRow, arrival: Arrival, remarks: list[Remark]) -> bool:
    """Brings a known image up to date. Returns whether its content has changed."""
    changed = row.digest != arrival.file.digest
    if changed:
        for derived in (PointRow, PredictionRow):
            session.execute(delete(derived).filter_by(image_id=row.id))
        row.indexed_for = None
        kept = "" if row.state == "unlabeled" else " Its labels are kept: check them."
        remarks.append(Remark(arrival.file.path, None, f"The file has changed.{kept}"))
    for name, value in _described(arrival).items():
        setattr(row, name, value)
    return changed


def _described(arrival: Arrival) -> dict[str, Any]:
    file, (size, modified) = arrival.file, arrival.stamp
    content = {"digest": file.digest, "width": file.width, "height": file.height}
    return content | {"file_size": size, "modified_ns": modified, "problem": None}


def duplicates(
    workspace: Workspace, rows: Sequence[ImageRow], fresh: Container[str]
) -> list[Remark]:
    """Copies of the same bytes that involve a `fresh` URI; leaks across splits first."""

    def shown(row: ImageRow) -> Path:
        # The path of a tile or a frame doesn't tell what it was cut from.
        return Path(row.name) if row.whole_key or row.video_key else workspace.path(row.uri)

    groups: dict[str, list[ImageRow]] = defaultdict(list)
    for row in rows:
        groups[row.digest].append(row)
    leaks: list[Remark] = []
    copies: list[Remark] = []
    for first, *others in groups.values():
        for row in others:
            if row.uri in fresh or first.uri in fresh:
                path, original = shown(row), shown(first)
                if row.split == first.split:
                    copies.append(Remark(path, None, f"A duplicate of {original}."))
                else:
                    message = (
                        f"A leak: it is in {row.split}, its duplicate {original} in {first.split}."
                    )
                    leaks.append(Remark(path, None, message))
    return leaks + copies
