"""Exact and near duplicates, and the leaks that they make between splits."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import get_args

import numpy as np
from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from vilod.core.errors import ImageError
from vilod.core.parallel import each
from vilod.core.progress import Progress, silent
from vilod.core.vocabulary import Split
from vilod.media.images import ImageFile
from vilod.media.likeness import SIDE, near_pairs, sketch
from vilod.project.data.health_records import Copy, DuplicateReport, Duplicates
from vilod.project.data.originals import originals_by_key, whole_file
from vilod.project.data.whereabouts import FileRow, amend
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, SketchRow

SLICE = 2_000
SPLITS: tuple[Split, ...] = get_args(Split)
"""From the least held out to the most."""


@dataclass(frozen=True)
class Picture:
    """An image as it was added: one row, or all of its tiles."""

    file: FileRow
    rows: list[ImageRow]


def sketch_some(
    workspace: Workspace, progress: Progress = silent, most: int | None = SLICE
) -> bool:
    """Reads images that have not been compared yet. True while more are left."""
    with workspace.db.read() as session:
        pictures = _pictures(workspace, session)
        waiting = _waiting(session, pictures)

    def attempt(file: ImageFile) -> bytes | ImageError:
        try:
            return sketch(file)
        except ImageError as error:
            return error

    def report(step: str, done: int, _: int) -> None:
        progress(step, len(pictures) - len(waiting) + done, len(pictures))

    rows = waiting[:most]
    files = [whole_file(workspace, row) for row in rows]
    outcomes = list(zip(rows, each(attempt, files, "Comparing images", report), strict=True))
    if outcomes:
        with workspace.db.write() as session:
            have = set(session.scalars(select(SketchRow.digest)))
            new = {
                r.digest: c for r, c in outcomes if isinstance(c, bytes) and r.digest not in have
            }
            if new:
                session.execute(insert(SketchRow), [{"digest": d, "cells": new[d]} for d in new])
            for row, outcome in outcomes:
                if isinstance(outcome, ImageError):
                    amend(session, row, problem=str(outcome))
            workspace.touch(session, "labels")
    return len(waiting) > len(rows)


def copy_numbers(workspace: Workspace) -> dict[int, int]:
    """For each image that has a duplicate among those compared, the number of its group."""
    with workspace.db.read() as session:
        groups = _groups(workspace, session, _pictures(workspace, session))
    return {
        row.id: number
        for number, group in enumerate(groups)
        for picture in group
        for row in picture.rows
    }


def read_duplicates(workspace: Workspace) -> DuplicateReport:
    with workspace.db.read() as session:
        pictures = _pictures(workspace, session)
        found, waiting = _groups(workspace, session, pictures), _waiting(session, pictures)
    groups = []
    leaked: Counter[Split] = Counter()
    for group in found:
        images = [
            Copy(
                id=picture.rows[0].id,
                name=picture.file.name,
                path=str(workspace.path(picture.file.uri)),
                split=picture.rows[0].split,
            )
            for picture in group
        ]
        images.sort(key=lambda image: SPLITS.index(image.split))
        leaks = [image.split for image in images if image.split != images[0].split]
        leaked.update(leaks)
        exact = len({picture.file.digest for picture in group}) == 1
        groups.append(Duplicates(exact=exact, leak=bool(leaks), images=images))
    return DuplicateReport(
        groups=sorted(groups, key=lambda group: not group.leak),
        leaked={split: leaked[split] for split in SPLITS[1:]},
        waiting=len(waiting),
    )


def _pictures(workspace: Workspace, session: Session) -> list[Picture]:
    originals = originals_by_key(workspace, session)
    pictures: dict[str | int, Picture] = {}
    query = select(ImageRow).filter_by(project_id=workspace.id).order_by(ImageRow.id)
    for row in session.scalars(query):
        file = originals[row.whole_key] if row.whole_key else row
        pictures.setdefault(row.whole_key or row.id, Picture(file, [])).rows.append(row)
    return list(pictures.values())


def _waiting(session: Session, pictures: list[Picture]) -> list[FileRow]:
    have = set(session.scalars(select(SketchRow.digest)))
    return [p.file for p in pictures if p.file.digest not in have and p.file.problem is None]


def _groups(workspace: Workspace, session: Session, pictures: list[Picture]) -> list[list[Picture]]:
    from vilod.learn.groups import connected, sharing

    cells = {
        row.digest: row.cells for row in session.execute(select(SketchRow.digest, SketchRow.cells))
    }
    digests = [picture.file.digest for picture in pictures]
    sketched = np.array([*{d: i for i, d in enumerate(digests) if d in cells}.values()], np.int64)
    sketches = np.frombuffer(b"".join(cells[digests[i]] for i in sketched), np.uint8)
    files = (whole_file(workspace, pictures[i].file) for i in sketched)
    aspects = np.array([file.width / file.height for file in files])
    near = sketched[near_pairs(sketches.reshape(-1, SIDE * SIDE), aspects)]
    groups = defaultdict(list)
    numbers = connected(len(pictures), sharing(digests), near).tolist()
    for number, picture in zip(numbers, pictures, strict=True):
        groups[number].append(picture)
    return [group for group in groups.values() if len(group) > 1]
