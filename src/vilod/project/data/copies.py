"""Which images show the same picture. It is worked out once, and kept until the images change."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vilod.core.arrays import Bools, Ints
from vilod.core.progress import Progress
from vilod.media.likeness import SIDE, near_pairs
from vilod.project.data.originals import first_pieces
from vilod.project.data.sketching import count_unsketched, sketch_all
from vilod.project.history import CHUNK
from vilod.project.workspace import Workspace
from vilod.store.cache import Cache
from vilod.store.schema import ImageRow, OriginalRow, SketchRow

FOLDER = ".copies"
"""In the project, where a server and its worker both find it. It is safe to delete."""
ENTRY = "copies", "groups"


@dataclass(frozen=True)
class Copies:
    """The images that have a duplicate. An image in tiles goes by its first tile."""

    ids: Ints
    groups: Ints
    """For each image; numbered from 0, in the order of their first images."""
    exact: Bools
    """For each group."""


def compare(workspace: Workspace, progress: Progress) -> Iterator[bool]:
    """Brings `kept_copies` up to date, and yields wherever other work may come between."""
    while True:
        with workspace.db.read() as session:
            # Taken first: if images arrive meanwhile, the result counts as out of date.
            stamp = _stamp(workspace, session)
            if kept_copies(workspace, session):
                return
            if not count_unsketched(session):
                progress("Looking for copies", 0, 0)
                arrays = vars(find_copies(workspace, session)) | {"stamp": stamp}
                break
        yield from sketch_all(workspace, progress)
    Cache(workspace.folder / FOLDER).write(*ENTRY, arrays)
    with workspace.db.write() as session:
        workspace.touch(session, "labels")


def kept_copies(workspace: Workspace, session: Session) -> Copies | None:
    """None if images have come, gone or changed since they were compared."""
    arrays = Cache(workspace.folder / FOLDER).read(*ENTRY)
    if arrays is None or not np.array_equal(arrays.pop("stamp"), _stamp(workspace, session)):
        return None
    return Copies(**arrays)


def find_copies(workspace: Workspace, session: Session) -> Copies:
    """The exact ones, and the near ones among the images that have a sketch."""
    from vilod.learn.groups import connected

    single = ImageRow.whole_key.is_(None)
    query = select(ImageRow.id, ImageRow.digest, ImageRow.width, ImageRow.height, SketchRow.cells)
    query = query.outerjoin(SketchRow, SketchRow.digest == ImageRow.digest).where(single)
    wholes = [
        (first, row.digest, row.cut["width"], row.cut["height"], sketch.cells if sketch else None)
        for row, first in first_pieces(workspace, session)
        if "side" in row.cut
        for sketch in [session.get(SketchRow, row.digest)]
    ]
    count = session.scalars(select(func.count(ImageRow.id)).where(single)).one() + len(wholes)
    ids, contents = np.empty((2, count), np.int64)
    sketches, aspects = np.empty((count, SIDE * SIDE), np.uint8), np.empty(count)
    first_with: dict[str, int] = {}
    sketched: list[int] = []
    rows = session.execute(query.order_by(ImageRow.id).execution_options(yield_per=CHUNK))
    for index, (image_id, digest, width, height, cells) in enumerate(chain(rows, wholes)):
        ids[index], contents[index] = image_id, first_with.setdefault(digest, index)
        if cells and contents[index] == index:
            sketches[len(sketched)] = np.frombuffer(cells, np.uint8)
            aspects[len(sketched)] = width / height
            sketched.append(index)
    near = near_pairs(sketches[: len(sketched)], aspects[: len(sketched)])
    equal = np.column_stack([np.arange(count), contents])
    numbers = connected(count, equal, np.array(sketched, np.int64)[near])
    shared = np.bincount(numbers)[numbers] > 1
    groups = np.unique(numbers[shared], return_inverse=True)[1]
    distinct = np.bincount(groups, (contents == np.arange(count))[shared])
    return Copies(ids[shared], groups, distinct == 1)


def copy_numbers(workspace: Workspace, session: Session) -> dict[int, int]:
    """For each image or tile that has a duplicate, the number of its group."""
    copies = kept_copies(workspace, session) or find_copies(workspace, session)
    numbers = dict(zip(copies.ids.tolist(), copies.groups.tolist(), strict=True))
    query = select(ImageRow.id, ImageRow.whole_key).where(ImageRow.whole_key.is_not(None))
    tiles = session.execute(query).all()
    wholes = {key: numbers[tile] for tile, key in tiles if tile in numbers}
    return numbers | {tile: wholes[key] for tile, key in tiles if key in wholes}


def _stamp(workspace: Workspace, session: Session) -> Ints:
    columns = workspace.columns()
    sums = [zlib.crc32(each.data) for each in (columns.id, columns.content, columns.unreadable)]
    return np.array([*sums, session.scalar(func.count(OriginalRow.problem))], np.int64)
