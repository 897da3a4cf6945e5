"""The pool as a strategy sees it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from sqlalchemy import Row, func, select
from sqlalchemy.orm import Session

from vilod.core.arrays import Floats
from vilod.core.vocabulary import OPEN
from vilod.project.classes import ClassTable
from vilod.project.history import CHUNK
from vilod.project.learning.stored_detections import in_classes_of_today
from vilod.project.library import Library
from vilod.project.mapping.arranging import decode_embeddings
from vilod.select.base import Labelled, Options, Pool
from vilod.select.usable import usable
from vilod.store.schema import BoxRow, ImageRow, PointRow, PredictionRow

MAX_WEIGHED = 20_000
"""Of a larger pool, a strategy weighs a new draw each time, indexed images first."""
AnyRow = Row[*tuple[Any, ...]]


@dataclass(frozen=True)
class Candidates:
    open_ids: list[int]
    """The images that could be suggested, one of each set of copies."""
    ids: list[int]
    """The image behind each row of the pool."""
    pool: Pool


def read_candidates(
    library: Library, seed: Sequence[int], within: Collection[int] | None, chosen: Collection[int]
) -> Candidates:
    """`chosen` are in the batch already, and count as covered."""
    workspace = library.workspace
    settings = workspace.settings()
    lag = PredictionRow.image_id.is_(None), PointRow.image_id.is_(None)
    query = select(
        ImageRow.id, ImageRow.digest, ImageRow.state, *lag, ImageRow.vouched
    ).select_from(ImageRow)
    query = query.outerjoin(PointRow).outerjoin(PredictionRow).where(library.learnable())
    with workspace.db.read() as session:
        rows = session.execute(query.order_by(ImageRow.digest, ImageRow.id.desc())).all()
        settled = {
            row.digest for row in rows if row.state not in OPEN or row.vouched or row.id in chosen
        }
        offered = (row for row in rows if within is None or row.id in within)
        free = list({row.digest: row for row in offered if row.digest not in settled}.values())
        shuffled = np.random.default_rng(seed).permutation(len(free))
        behind = np.array([free[index][3] + free[index][4] for index in shuffled])
        ids = [free[i].id for i in np.sort(shuffled[behind.argsort(kind="stable")[:MAX_WEIGHED]])]
        waiting = [row.id for row in rows if row.state in OPEN and row.id in chosen]
        done = [row.id for row in rows if row.state == "done" and not row[4]]

        table = ClassTable(workspace, session)
        images = _details(session, ids, PredictionRow.detections)
        covered = _details(session, [*done, *waiting])
        counts = np.full((len(covered), len(table.names)), np.nan)
        counts[: len(done)] = _box_counts(session, done, list(table.names))

    embeddings = _embeddings([row.embedding for row in (*images, *covered)])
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
    return Candidates([row.id for row in free], ids, pool)


def _details(session: Session, ids: Sequence[int], *more: Any) -> list[AnyRow]:
    point = PointRow.embedding, PointRow.x, PointRow.y, PointRow.sharpness
    query = select(ImageRow.id, ImageRow.width, ImageRow.height, *point, *more)
    query = query.select_from(ImageRow).outerjoin(PointRow).outerjoin(PredictionRow)
    found = {
        row.id: row
        for start in range(0, len(ids), CHUNK)
        for row in session.execute(query.where(ImageRow.id.in_(ids[start : start + CHUNK])))
    }
    return [found[key] for key in ids]


def _box_counts(session: Session, ids: Sequence[int], class_ids: Sequence[int]) -> Floats:
    rows, columns = ({key: i for i, key in enumerate(keys)} for keys in (ids, class_ids))
    counts = np.zeros((len(ids), len(class_ids)))
    query = select(BoxRow.image_id, BoxRow.class_id, func.count()).filter_by(ignore=False)
    for image_id, class_id, boxes in session.execute(query.group_by("image_id", "class_id")):
        if image_id in rows:
            counts[rows[image_id], columns[class_id]] = boxes
    return counts


def _embeddings(blobs: Sequence[bytes | None]) -> Floats:
    known = np.array([blob is not None for blob in blobs], bool)
    decoded = decode_embeddings([b for b in blobs if b]) if known.any() else np.empty((0, 1))
    embeddings = np.full((len(blobs), decoded.shape[1]), np.nan, np.float32)
    embeddings[known] = decoded
    return embeddings
