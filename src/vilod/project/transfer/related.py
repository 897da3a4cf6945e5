"""The few images of a large project that some files could have anything to do with.

A copy, a moved file and a link's target all have the size of the file, which needs no reading.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from sqlalchemy import ColumnElement, func, or_, select
from sqlalchemy.orm import Session

from vilod.formats.registry import Reading
from vilod.project.history import chunks
from vilod.project.transfer.import_copies import PLAIN_SUFFIXES
from vilod.project.transfer.import_files import real_paths, stamp
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, OriginalRow


def related_images(workspace: Workspace, reading: Reading, is_copy: bool) -> dict[str, ImageRow]:
    """By URI, in the order of their ids: those that an import must compare its files with."""
    with workspace.db.read() as session:
        if session.scalar(select(ImageRow.id).limit(1)) is None:
            return {}
    files = [found.entry.image for found in reading.images]
    paths = {workspace.uri(path): path for path in [*files, *reading.videos]}
    stamps = {uri: stamp(path) for uri, path in paths.items()}
    with workspace.db.read() as session:
        rows = _images(session, map(ImageRow.uri.in_, chunks(list(paths))))
        same = {
            uri
            for uri, row in rows.items()
            if (row.file_size, row.modified_ns, row.problem) == (*stamps[uri], None)
        }
        new, real = paths.keys() - same, real_paths()
        sizes = {stamps[uri][0] for uri in new}
        targets = {workspace.uri(real(paths[uri])) for uri in new} - paths.keys()
        originals = session.execute(select(OriginalRow.key, OriginalRow.file_size))
        keys = [key for key, size in originals if size in sizes]
        conditions: list[ColumnElement[bool]] = [
            *map(ImageRow.file_size.in_, chunks(list(sizes))),
            *map(ImageRow.uri.in_, chunks(list(targets))),
            *(ImageRow.video_key.in_(k) | ImageRow.whole_key.in_(k) for k in chunks(keys)),
        ]
        if is_copy and any(path.suffix == ".png" for path in files):
            # An export has made a PNG of these, with another size.
            conditions.append(~or_(*map(func.lower(ImageRow.uri).endswith, PLAIN_SUFFIXES)))
        rows |= _images(session, conditions)
    return dict(sorted(rows.items(), key=lambda item: item[1].id))


def with_copies(session: Session, digests: Sequence[str]) -> list[ImageRow]:
    """The images of those digests that several images have, in the order of their ids."""
    shared = select(ImageRow.digest).group_by(ImageRow.digest).having(func.count() > 1)
    parts = (shared.where(ImageRow.digest.in_(part)) for part in chunks(digests))
    rows = _images(session, map(ImageRow.digest.in_, parts))
    return sorted(rows.values(), key=lambda row: row.id)


def sources_near(workspace: Workspace, folder: Path) -> Iterator[Path]:
    """The real paths of the project's source files that may lie in this folder.

    One that is known through a link is told by its time, which an export's files must have kept.
    """
    times = list({path.lstat().st_mtime_ns for path in folder.rglob("*")})
    below = ImageRow.uri.startswith(workspace.uri(folder) + "/", autoescape=True)
    with workspace.db.read() as session:
        uris = set(session.scalars(select(OriginalRow.uri)))
        for condition in (below, *map(ImageRow.modified_ns.in_, chunks(times))):
            uris.update(session.scalars(select(ImageRow.uri).where(condition)))
    return map(real_paths(), map(workspace.path, uris))


def _images(session: Session, conditions: Iterable[ColumnElement[bool]]) -> dict[str, ImageRow]:
    queries = map(select(ImageRow).where, conditions)
    return {row.uri: row for query in queries for row in session.scalars(query)}
