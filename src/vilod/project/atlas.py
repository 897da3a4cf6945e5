"""Stage one of indexing, and the map that it feeds."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from sqlalchemy import func, insert, select, update

from vilod.atlas import layout
from vilod.core.arrays import Floats, unit_rows
from vilod.core.detections import majority
from vilod.project.library import Library
from vilod.project.records import MapPoints
from vilod.project.seen import SeenImage
from vilod.store.schema import BoxRow, ImageRow, PointRow, PredictionRow, SuggestionRow

SLICE = 32
FIRST_LAYOUT = 128
"""Images embedded before the map first shows."""
MAX_FITTED = 5_000
GROWTH = 1.1


def decode_embeddings(blobs: Sequence[bytes]) -> Floats:
    return unit_rows(np.frombuffer(b"".join(blobs), np.float16).reshape(len(blobs), -1))


class Atlas:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._workspace = library.workspace

    def counts(self) -> tuple[int, int]:
        """How many of the pool's images are embedded, and how many there are."""
        query = select(func.count(PointRow.image_id), func.count(ImageRow.id)).select_from(ImageRow)
        query = query.outerjoin(PointRow).where(self._library.readable(), ImageRow.split == "pool")
        with self._workspace.db.read() as session:
            embedded, total = session.execute(query).one()
        return embedded, total

    def embed_some(self) -> bool:
        """Embeds a slice of the pool. True while more is left."""
        self._library.progress("Mapping images", *self.counts())
        missing = select(ImageRow).outerjoin(PointRow).where(PointRow.image_id.is_(None))
        missing = missing.where(self._library.readable(), ImageRow.split == "pool")
        with self._workspace.db.read() as session:
            # In the order of their digests, the images done so far are a fair sample.
            images = session.scalars(missing.order_by(ImageRow.digest).limit(SLICE + 1)).all()
        self.embed(images[:SLICE])
        return len(images) > SLICE

    def embed(self, images: Sequence[ImageRow], step: str = "") -> dict[int, bytes]:
        """Stores and returns the embeddings of those images that can be read."""
        visited = self._library.visit(SeenImage.embedding, images, step)
        found = {image.id: embedding.tobytes() for image, embedding in visited}
        with self._workspace.db.write() as session:
            new = [
                {"image_id": key, "embedding": blob}
                for key, blob in found.items()
                if session.get(PointRow, key) is None
            ]
            if new:
                session.execute(insert(PointRow), new)
        return found

    def arrange(self) -> None:
        """Gives every embedded image a place.

        The layout is fitted to a first sample. Further images join without moving the old ones,
        and it is fitted anew once all are embedded, if their number has doubled.
        """
        embedded, total = self.counts()
        if embedded == 0 or embedded < min(total, FIRST_LAYOUT):
            return
        placed = (
            select(func.count(PointRow.x)).join(ImageRow).filter_by(project_id=self._workspace.id)
        )
        with self._workspace.db.read() as session:
            # Placing reads every embedding, so it waits until the map would grow visibly.
            if embedded < total and embedded < GROWTH * session.scalars(placed).one():
                return
            fitted = self._workspace.row(session).map_fitted
            query = select(PointRow.image_id, PointRow.x, PointRow.y, PointRow.embedding)
            query = query.join(ImageRow).filter_by(project_id=self._workspace.id)
            rows = session.execute(query.order_by(ImageRow.digest)).all()
        points = np.array([(row.x, row.y) for row in rows], float)
        moved = np.isnan(points[:, 0])
        refit = moved.all() or (embedded == total and min(embedded, MAX_FITTED) >= 2 * fitted)
        if not (refit or moved.any()):
            return
        embeddings = decode_embeddings([row.embedding for row in rows])
        seed = self._workspace.settings().seed
        if refit:
            fitted = min(len(rows), MAX_FITTED)
            points[:fitted], points[fitted:] = layout.fit(embeddings[:fitted], seed), np.nan
            moved[:] = True
        new = np.isnan(points[:, 0])
        points[new] = layout.place(embeddings[new], embeddings[~new], points[~new], seed)
        places = [
            {"image_id": rows[i].image_id, "x": points[i, 0], "y": points[i, 1]}
            for i in np.flatnonzero(moved).tolist()
        ]
        with self._workspace.db.write() as session:
            session.execute(update(PointRow), places)
            self._workspace.row(session).map_fitted = fitted
            self._workspace.touch(session, "map")

    def points(self) -> MapPoints:
        """The pool's images that have a place."""
        with self._workspace.db.read() as session:
            batch = select(SuggestionRow.image_id).join(ImageRow).where(self._library.learnable())
            batch = batch.where(SuggestionRow.round == self._workspace.row(session).round)
            suggested = set(session.scalars(batch))
            drawn: dict[int, list[int]] = defaultdict(list)
            for image_id, class_id in session.execute(select(BoxRow.image_id, BoxRow.class_id)):
                drawn[image_id].append(class_id)
            rows = session.execute(
                select(ImageRow.id, ImageRow.state, PointRow.x, PointRow.y)
                .add_columns(PredictionRow.class_id, PredictionRow.confidence)
                .join(PointRow)
                .outerjoin(PredictionRow)
                .where(ImageRow.project_id == self._workspace.id, ImageRow.split == "pool")
                .where(PointRow.x.is_not(None))
                .order_by(ImageRow.id)
            ).all()
        return MapPoints(
            id=[row.id for row in rows],
            x=[round(row.x, 5) for row in rows],
            y=[round(row.y, 5) for row in rows],
            state=[row.state for row in rows],
            suggested=[row.id in suggested for row in rows],
            class_id=[
                majority(np.array(drawn[row.id])) if row.state == "done" else row.class_id
                for row in rows
            ],
            confidence=[row.confidence for row in rows],
        )
