"""The pool as a strategy sees it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from sqlalchemy import Row, func, select
from sqlalchemy.orm import Session

from vilod.core.arrays import Floats, Ints
from vilod.core.vocabulary import OPEN
from vilod.project.classes import ClassTable
from vilod.project.embeddings import decode_embeddings
from vilod.project.history import chunks
from vilod.project.learning.stored_detections import in_classes_of_today
from vilod.project.library import Library
from vilod.select.base import Labelled, Options, Pool
from vilod.select.usable import usable
from vilod.store.columns import Columns
from vilod.store.schema import BoxRow, ImageRow, PointRow, PredictionRow

MAX_WEIGHED = 5_000
"""Of a larger pool, a strategy weighs a new draw each time, indexed images first."""
AnyRow = Row[*tuple[Any, ...]]
Ids = Collection[int] | Ints


@dataclass(frozen=True)
class Candidates:
    open_ids: Ints
    """The images that could be suggested, one of each set of copies."""
    ids: list[int]
    """The image behind each row of the pool."""
    pool: Pool


def read_candidates(
    library: Library, seed: Sequence[int], within: Ids | None, chosen: Ids, count: int
) -> Candidates:
    """For choosing `count` images. `chosen` are in the batch already, and count as covered."""
    workspace = library.workspace
    settings, columns = workspace.settings(), workspace.columns()
    is_open, in_batch = columns.in_state(*OPEN), columns.among(chosen)
    settled = columns.copies_of(columns.learnable & (~is_open | columns.vouched | in_batch))
    offered = columns.learnable & ~settled
    free = columns.distinct(offered if within is None else offered & columns.among(within))
    finished = columns.learnable & columns.in_state("done") & columns.embedded
    done = columns.id[columns.first(finished, MAX_WEIGHED)].tolist()
    waiting = columns.id[columns.first(columns.learnable & is_open & in_batch)].tolist()

    with workspace.db.read() as session:
        version = workspace.row(session).model_version
        weighed = _draw(columns, free, version, max(MAX_WEIGHED, 2 * count), seed)
        ids = columns.id[weighed].tolist()
        table = ClassTable(workspace, session)
        images = _details(session, ids, PredictionRow.detections)
        covered = _details(session, [*done, *waiting])
        counts = np.full((len(covered), len(table.names)), np.nan)
        counts[: len(done)] = _box_counts(session, done, list(table.names))

    embeddings = decode_embeddings([row.embedding for row in (*images, *covered)])
    known = ~np.isnan(embeddings[len(ids) :, 0])
    sharp, sides = (
        np.array([(row.sharpness, (row.width * row.height) ** 0.5) for row in (*images, *covered)])
        .astype(float)
        .reshape(-1, 2)
        .T
    )
    pool = Pool(
        embeddings=embeddings[: len(ids)],
        places=np.array([(row.x, row.y) for row in images], float).reshape(-1, 2),
        found=[row.detections and in_classes_of_today(row.detections, table) for row in images],
        usable=usable(sharp, sides)[: len(ids)] if ids else np.empty(0, bool),
        labelled=Labelled(embeddings[len(ids) :][known], counts[known]),
        classes=list(table.names.values()),
        options=Options(**{field.name: getattr(settings, field.name) for field in fields(Options)}),
    )
    return Candidates(columns.id[free], ids, pool)


def _draw(
    columns: Columns, free: Ints, version: int | None, most: int, seed: Sequence[int]
) -> Ints:
    if len(free) <= most:
        return free
    lacks = ~columns.embedded, columns.version < 0, ~columns.scored(version)
    behind = np.add.reduce(lacks, dtype=np.int8)[free] + np.random.default_rng(seed).random(
        len(free)
    )
    return free[np.sort(np.argpartition(behind, most)[:most])]


def _details(session: Session, ids: Sequence[int], *more: Any) -> list[AnyRow]:
    point = PointRow.embedding, PointRow.x, PointRow.y, PointRow.sharpness
    query = select(ImageRow.id, ImageRow.width, ImageRow.height, *point, *more)
    query = query.select_from(ImageRow).outerjoin(PointRow).outerjoin(PredictionRow)
    found = {
        row.id: row
        for part in chunks(ids)
        for row in session.execute(query.where(ImageRow.id.in_(part)))
    }
    return [found[key] for key in ids]


def _box_counts(session: Session, ids: Sequence[int], class_ids: Sequence[int]) -> Floats:
    rows, columns = ({key: i for i, key in enumerate(keys)} for keys in (ids, class_ids))
    counts = np.zeros((len(ids), len(class_ids)))
    query = select(BoxRow.image_id, BoxRow.class_id, func.count()).filter_by(ignore=False)
    query = query.group_by("image_id", "class_id")
    for part in chunks(ids):
        for image_id, class_id, boxes in session.execute(query.where(BoxRow.image_id.in_(part))):
            counts[rows[image_id], columns[class_id]] = boxes
    return counts
