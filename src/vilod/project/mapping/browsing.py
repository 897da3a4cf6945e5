"""Finding images: by a filter, or by their likeness to others."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import select

from vilod.core.errors import VilodError
from vilod.project.classes import Classes, ClassTable
from vilod.project.history import CHUNK
from vilod.project.learning.stored_detections import unpack_detections
from vilod.project.mapping.arranging import decode_embeddings
from vilod.project.mapping.map_records import ImageFilter, Listing
from vilod.project.workspace import Workspace
from vilod.store.schema import BoxRow, ImageRow, PointRow, PredictionRow

SIMILAR = 30


class Browsing:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def find(self, wanted: ImageFilter) -> Listing:
        """The images that meet the filter, in the order in which they were added."""
        query = select(ImageRow.id, ImageRow.state, ImageRow.name)
        query = query.filter_by(project_id=self._workspace.id, split=wanted.split)
        query = query.outerjoin(PredictionRow)
        if wanted.state:
            query = query.where(ImageRow.state == wanted.state)
        if wanted.kept is not None:
            query = query.where(ImageRow.kept.is_not(None) == wanted.kept)
        if wanted.min_confidence is not None:
            query = query.where(PredictionRow.confidence >= wanted.min_confidence)
        if wanted.max_confidence is not None:
            query = query.where(PredictionRow.confidence <= wanted.max_confidence)
        with self._workspace.db.read() as session:
            rows = session.execute(query.order_by(ImageRow.id)).all()
        # SQLite's LIKE ignores the case of ASCII letters only.
        part = wanted.name.casefold()
        rows = [row for row in rows if part in row.name.casefold()]
        if wanted.class_id is not None:
            holding = self._holding(wanted.class_id)
            rows = [row for row in rows if row.id in holding]
        return Listing(id=[row.id for row in rows], state=[row.state for row in rows])

    def similar(self, image_ids: Sequence[int], count: int = SIMILAR) -> list[int]:
        """The `count` other images of the pool that are most like these, the closest first."""
        if count < 1:
            raise VilodError("The number of similar images must be 1 or more.")
        query = select(PointRow.image_id, PointRow.embedding).join(ImageRow)
        query = query.filter_by(project_id=self._workspace.id, split="pool")
        with self._workspace.db.read() as session:
            rows = session.execute(query.order_by(ImageRow.id)).all()
        examples = set(image_ids)
        given = [row.embedding for row in rows if row.image_id in examples]
        if not given:
            raise VilodError("Similar images can be found only for images that are on the map.")
        centre = decode_embeddings(given).mean(axis=0)
        others = [row for row in rows if row.image_id not in examples]
        likeness = np.empty(len(others))
        for start in range(0, len(others), CHUNK):
            blobs = [row.embedding for row in others[start : start + CHUNK]]
            likeness[start : start + CHUNK] = decode_embeddings(blobs) @ centre
        return [others[i].image_id for i in np.argsort(-likeness, kind="stable")[:count]]

    def _holding(self, class_id: int) -> set[int]:
        """The images that show a box of this class: their own, or a pre-label."""
        thresholds = {known.id: known.threshold for known in Classes(self._workspace).all()}
        with self._workspace.db.read() as session:
            table = ClassTable(self._workspace, session)
            class_id = table.row(class_id).id
            holding = set(session.scalars(select(BoxRow.image_id).filter_by(class_id=class_id)))
            if (threshold := thresholds.get(class_id)) is None:
                return holding
            same = {key for key, today in table.aliases.items() if today == class_id}
            query = select(PredictionRow.image_id, PredictionRow.detections).join(ImageRow)
            query = query.filter_by(project_id=self._workspace.id, state="unlabeled")
            for image_id, blob in session.execute(query):
                found, class_ids = unpack_detections(blob)
                if same.intersection(class_ids[found.classes[found.scores >= threshold]].tolist()):
                    holding.add(image_id)
        return holding
