"""What makes images alike on the map. It is read for a few thousand images at a time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sqlalchemy import select

from vilod.atlas.layout import MAX_FITTED
from vilod.atlas.model_view import describe
from vilod.core.arrays import Bools, Floats, Ints
from vilod.project.classes import ClassTable
from vilod.project.embeddings import read_embeddings
from vilod.project.learning.stored_detections import in_classes_of_today
from vilod.project.library import Library
from vilod.project.mapping.map_records import Layout
from vilod.project.mapping.yolo_embeddings import yolo_embeddings
from vilod.project.workspace import Workspace
from vilod.store.columns import Columns
from vilod.store.schema import ImageRow, PredictionRow


@dataclass(frozen=True)
class Features:
    columns: Columns
    having: Bools
    read: Callable[[Ints], Floats]
    """Takes rows of the columns."""


def embeddings_of(workspace: Workspace) -> Features:
    columns = workspace.columns()

    def read(rows: Ints) -> Floats:
        with workspace.db.read() as session:
            # An image may have been removed meanwhile.
            return np.nan_to_num(read_embeddings(session, columns.id[rows]), copy=False)

    return Features(columns, columns.in_split("pool") & columns.embedded, read)


def features_of(library: Library, embeddings: Features, wanted: Layout) -> Features:
    """Those of the layout's source, or the embeddings if no image has any."""
    found = embeddings
    if wanted.source == "model":
        found = _detections(library.workspace, embeddings)
    if wanted.source == "yolo":
        found = _yolo(library, embeddings)
    return found if found.having.any() else embeddings


def _yolo(library: Library, embeddings: Features) -> Features:
    columns = embeddings.columns
    sample = columns.id[columns.first(embeddings.having, MAX_FITTED)]
    views = yolo_embeddings(library, sample.tolist())

    def read(rows: Ints) -> Floats:
        return np.array([views[key] for key in columns.id[rows].tolist()], np.float32)

    return Features(columns, columns.among(views), read)


def _detections(workspace: Workspace, embeddings: Features) -> Features:
    columns = embeddings.columns
    query = select(ImageRow.id, ImageRow.width, ImageRow.height, PredictionRow.detections)
    with workspace.db.read() as session:
        classes = len(ClassTable(workspace, session).names)

    def read(rows: Ints) -> Floats:
        ids = columns.id[rows].tolist()
        with workspace.db.read() as session:
            table = ClassTable(workspace, session)
            stored = session.execute(query.join(PredictionRow).where(ImageRow.id.in_(ids)))
            views = {
                key: describe(in_classes_of_today(blob, table), (width, height))
                for key, width, height, blob in stored
            }
        return np.array([views.get(key, np.zeros(2 * classes + 2)) for key in ids], np.float32)

    return Features(columns, embeddings.having & (columns.version >= 0), read)
