"""Reading each picture once, for the small grey sketch that near duplicates are told by."""

from collections.abc import Iterator, Sequence
from itertools import chain

from sqlalchemy import Select, exists, func, insert, select
from sqlalchemy.orm import Session

from vilod.core.errors import ImageError
from vilod.core.parallel import each
from vilod.core.progress import Progress
from vilod.media.images import ImageFile
from vilod.media.likeness import sketch
from vilod.media.read_ahead import expecting
from vilod.project.data.originals import whole_file
from vilod.project.data.whereabouts import FileRow, amend
from vilod.project.history import chunks, images_by_id
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, OriginalRow, SketchRow

SLICE = 2_000


def count_unsketched(session: Session) -> int:
    images = session.scalars(select(func.count()).select_from(_images().subquery())).one()
    return images + len(_wholes(session))


def sketch_all(workspace: Workspace, progress: Progress) -> Iterator[bool]:
    """Yields after each slice of the pictures that had no sketch when it began."""
    with workspace.db.read() as session:
        ids, wholes = sorted(session.scalars(_images())), _wholes(session)
    done, total = 0, len(ids) + len(wholes)
    for rows in chain((_rows(workspace, p) for p in chunks(ids, SLICE)), chunks(wholes, SLICE)):
        _sketch(workspace, rows, progress, done, total)
        done += len(rows)
        yield True


def _rows(workspace: Workspace, ids: Sequence[int]) -> Sequence[FileRow]:
    with workspace.db.read() as session:
        return images_by_id(session, ids)


def _images() -> Select[int]:
    query = select(ImageRow.id).where(ImageRow.whole_key.is_(None), ImageRow.problem.is_(None))
    return query.where(~exists().where(SketchRow.digest == ImageRow.digest))


def _wholes(session: Session) -> Sequence[OriginalRow]:
    """An image in tiles is compared as a whole."""
    query = select(OriginalRow).where(OriginalRow.key.in_(select(ImageRow.whole_key)))
    query = query.where(~exists().where(SketchRow.digest == OriginalRow.digest))
    return session.scalars(query.where(OriginalRow.problem.is_(None))).all()


def _sketch(
    workspace: Workspace, rows: Sequence[FileRow], progress: Progress, before: int, total: int
) -> None:
    def attempt(file: ImageFile) -> bytes | ImageError:
        try:
            return sketch(file)
        except ImageError as error:
            return error

    def report(step: str, done: int, _: int) -> None:
        progress(step, before + done, total)

    files = [whole_file(workspace, row) for row in rows]
    with expecting(files):
        outcomes = list(zip(rows, each(attempt, files, "Comparing images", report), strict=True))
    made = {row.digest: cells for row, cells in outcomes if isinstance(cells, bytes)}
    with workspace.db.write() as session:
        have = session.scalars(select(SketchRow.digest).where(SketchRow.digest.in_(made)))
        if new := sorted(made.keys() - set(have)):
            session.execute(insert(SketchRow), [{"digest": d, "cells": made[d]} for d in new])
        for row, outcome in outcomes:
            if isinstance(outcome, ImageError):
                amend(session, row, problem=str(outcome))
        workspace.touch(session, "labels")
