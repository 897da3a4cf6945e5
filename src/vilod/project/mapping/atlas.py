"""Stage one of indexing, and the map that it feeds."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from sqlalchemy import case, func, insert, select

from vilod.atlas import heat, layout
from vilod.core.detections import majority
from vilod.project.batches import describe, for_each
from vilod.project.learning.stored_detections import unpack_detections
from vilod.project.library import Library
from vilod.project.mapping.arranging import MAX_FITTED, Arranger
from vilod.project.mapping.map_records import Heat, HeatMode, Layout, MapPoints
from vilod.store.schema import BoxRow, ImageRow, PointRow, PredictionRow, SuggestionRow

SLICE = 32
FIRST_LAYOUT = 128
"""Images embedded before the map first shows."""
GROWTH = 1.1


def _outgrown(images: int, fitted: int) -> bool:
    return min(images, MAX_FITTED) >= 2 * fitted > 0


class Atlas:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._workspace = library.workspace

    def counts(self) -> tuple[int, int]:
        """How many of the pool's images are embedded, and how many there are."""
        columns = self._workspace.columns()
        embedded = np.count_nonzero(columns.pool & columns.embedded)
        return int(embedded), int(np.count_nonzero(columns.pool))

    def embed_some(self) -> bool:
        """Embeds a slice of the pool. True while more is left."""
        self._library.progress("Mapping images", *self.counts())
        columns, most = self._workspace.columns(), self._library.slice(SLICE)
        # In the order of their content, the images done so far are a fair sample.
        missing = columns.id[columns.first(columns.pool & ~columns.embedded, most + 1)]
        self._embed(self._library.rows(missing[:most]))
        return len(missing) > most

    def _embed(self, images: Sequence[ImageRow]) -> None:
        """Stores the embeddings of those images that can be read."""
        visited = self._library.run(for_each(describe), images)
        with self._workspace.db.write() as session:
            new = [
                point | {"image_id": image.id}
                for image, point in visited
                if session.get(PointRow, image.id) is None
            ]
            if new:
                session.execute(insert(PointRow), new)

    def arrange(self) -> None:
        """Gives every embedded image a place.

        New images join without moving the old ones. The one exception is a project's first
        indexing: its early layout is fitted anew at the end, if the images have doubled since.
        """
        embedded, total = self.counts()
        if embedded == 0 or embedded < min(total, FIRST_LAYOUT):
            return
        query = select(func.count(PointRow.x), func.count()).join(ImageRow)
        with self._workspace.db.read() as session:
            mine = query.filter_by(project_id=self._workspace.id, split="pool")
            placed, points = session.execute(mine).one()
            project = self._workspace.row(session)
        more = embedded < total
        finishing = project.map_provisional and not more
        arranger = Arranger(self._library)
        if placed == 0 or (finishing and _outgrown(embedded, project.map_fitted)):
            arranger.fit(Layout(), layout.tsne(), provisional=more)
        # Placing reads every embedding, so it waits until the map would grow visibly.
        elif finishing or (placed < points and (not more or points >= GROWTH * placed)):
            arranger.join(provisional=project.map_provisional and more)

    def points(self) -> MapPoints:
        """The pool's images that have a place."""
        with self._workspace.db.read() as session:
            project = self._workspace.row(session)
            batch = select(SuggestionRow.image_id).join(ImageRow).where(self._library.learnable())
            batch = batch.where(SuggestionRow.round == project.round)
            suggested = set(session.scalars(batch))
            drawn: dict[int, list[int]] = defaultdict(list)
            for image_id, class_id in session.execute(select(BoxRow.image_id, BoxRow.class_id)):
                drawn[image_id].append(class_id)
            rows = session.execute(
                select(ImageRow.id, ImageRow.state, PointRow.x, PointRow.y, PointRow.cluster)
                .add_columns(PredictionRow.class_id, PredictionRow.confidence, ImageRow.vouched)
                .add_columns(ImageRow.kept)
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
            suggested=[row.id in suggested and not row.vouched for row in rows],
            vouched=[row.vouched for row in rows],
            kept=[row.kept is not None for row in rows],
            class_id=[
                majority(np.array(drawn[row.id])) if row.state == "done" or row.vouched else None
                for row in rows
            ],
            predicted_id=[row.class_id for row in rows],
            confidence=[row.confidence for row in rows],
            cluster=[row.cluster for row in rows],
            layout=Layout(**project.map_layout),
            outgrown=not project.map_provisional and _outgrown(len(rows), project.map_fitted),
        )

    def heat(self, mode: HeatMode = "density") -> Heat | None:
        """Where the model is unsure, scaled to a peak of 1. None while it is unsure of nothing.

        `density` adds up the images' uncertainty. `mean` divides that by the density of images,
        and discounts those that the model is sure are empty.
        """
        query = select(PointRow.x, PointRow.y, PredictionRow.confidence).select_from(ImageRow)
        query = query.filter_by(project_id=self._workspace.id, split="pool")
        query = query.join(PointRow).join(PredictionRow)
        query = query.where(PointRow.x.is_not(None), ImageRow.state != "skipped")
        if mode == "mean":
            bare = case((PredictionRow.confidence == 0, PredictionRow.detections))
            query = query.add_columns(bare.label("bare"))
        with self._workspace.db.read() as session:
            rows = session.execute(query).all()
        weights = heat.uncertainty(np.array([row.confidence for row in rows]))
        if mode == "mean":
            best = [
                unpack_detections(row.bare)[0].scores.max(initial=0) if row.bare else 1.0
                for row in rows
            ]
            weights *= heat.presence(np.array(best), self._workspace.settings().min_score)
        if not weights.any():
            return None
        points = np.array([(row.x, row.y) for row in rows])
        surface = (heat.local_mean if mode == "mean" else heat.density)(points, weights)
        return Heat(
            x1=surface.x[0],
            y1=surface.y[0],
            x2=surface.x[-1],
            y2=surface.y[-1],
            columns=len(surface.x),
            values=(surface.values / surface.values.max()).round(3).ravel().tolist(),
        )
