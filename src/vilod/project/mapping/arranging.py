"""Giving the embedded images their places on the map, and their clusters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Select, select, update

from vilod.atlas import layout
from vilod.atlas.clusters import cluster
from vilod.atlas.model_view import describe
from vilod.core.arrays import Bools, Floats, Ints, unit_rows
from vilod.core.errors import VilodError
from vilod.project.classes import ClassTable
from vilod.project.learning.stored_detections import in_classes_of_today
from vilod.project.library import Library
from vilod.project.mapping.map_records import MAX_CLUSTERS, Layout
from vilod.project.mapping.yolo_embeddings import yolo_embeddings, yolo_version
from vilod.store.schema import ImageRow, PointRow, PredictionRow, ProjectRow

MAX_FITTED = 5_000


def decode_embeddings(blobs: Sequence[bytes]) -> Floats:
    return unit_rows(np.frombuffer(b"".join(blobs), np.float16).reshape(len(blobs), -1))


@dataclass(frozen=True)
class Sheet:
    """The embedded images in the order of their digests, so that the first are a fair sample."""

    ids: list[int]
    embeddings: Floats
    points: Floats
    """NaN for an image that has no place yet."""
    clusters: Floats
    """NaN for an image in none."""


class Arranger:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._workspace = library.workspace

    def check(self, wanted: Layout | None = None) -> None:
        """Raises what would keep the map from being drawn like this."""
        with self._workspace.db.read() as session:
            if session.scalar(self._embedded().limit(1)) is None:
                raise VilodError("No image is on the map yet. Wait for indexing to begin.")
            scored = session.scalar(self._scored().limit(1))
        if wanted:
            self._projection(wanted)
            if wanted.source == "model" and scored is None:
                raise VilodError("The model has no pre-labels yet. Label a few images first.")
            if wanted.source == "yolo" and yolo_version(self._workspace) is None:
                raise VilodError("The project has no YOLO model yet. Train one first.")

    def run(self, layout: dict[str, object] | None = None, clusters: int | None = None) -> None:
        """The worker's job. 0 clusters leaves their number to the data."""
        if layout is not None:
            self.redraw(Layout.model_validate(layout))
        if clusters is not None:
            self.cluster(clusters or None)

    def redraw(self, wanted: Layout) -> None:
        """Fits a new layout, which moves every image."""
        self.check(wanted)
        self._library.progress(layout.STEP, 0, 1)
        self.fit(wanted, self._projection(wanted), provisional=False)

    def fit(self, wanted: Layout, projection: layout.Projection, provisional: bool) -> None:
        sheet, seed = self._read(), self._workspace.settings().seed
        rows, features = self._features(sheet, wanted)
        sample, rest = features[:MAX_FITTED], features[MAX_FITTED:]
        fitted = layout.fit(sample, seed, projection)
        sheet.points[:] = np.nan
        sheet.points[rows[:MAX_FITTED]] = fitted
        sheet.points[rows[MAX_FITTED:]] = layout.place(
            layout.neighbours(rest, sample), fitted, seed
        )
        self._complete(sheet)
        notes = {"map_fitted": len(fitted), "map_provisional": provisional}
        self._write(sheet, np.arange(len(sheet.ids)), map_layout=wanted.model_dump(), **notes)

    def join(self, provisional: bool) -> None:
        """Gives new images a place and a cluster by their neighbours, and moves no other."""
        sheet = self._read()
        self._write(sheet, np.flatnonzero(self._complete(sheet)), map_provisional=provisional)

    def cluster(self, count: int | None = None) -> None:
        """Groups the images by what the present layout rests on."""
        if count is not None and not 2 <= count <= MAX_CLUSTERS:
            raise VilodError(f"The number of clusters must be from 2 to {MAX_CLUSTERS}.")
        self.check()
        self._library.progress("Finding clusters", 0, 1)
        with self._workspace.db.read() as session:
            present = Layout(**self._workspace.row(session).map_layout)
        sheet = self._read()
        rows, features = self._features(sheet, present)
        sample, rest = features[:MAX_FITTED], features[MAX_FITTED:]
        found = cluster(sample, count, self._workspace.settings().seed)
        sheet.clusters[:] = np.nan
        sheet.clusters[rows] = np.append(found, found[layout.neighbours(rest, sample)[:, 0]])
        self._complete(sheet)
        self._write(sheet, np.arange(len(sheet.ids)))

    def _projection(self, wanted: Layout) -> layout.Projection:
        if wanted.method == "tsne":
            return layout.tsne(wanted.perplexity, self._library.progress)
        if wanted.method == "umap":
            return layout.umap(wanted.neighbours, wanted.min_distance)
        return layout.pca()

    def _embedded(self) -> Select[int]:
        query = select(PointRow.image_id).select_from(ImageRow).join(PointRow)
        return query.where(ImageRow.project_id == self._workspace.id, ImageRow.split == "pool")

    def _scored(self) -> Select[int]:
        return self._embedded().join(PredictionRow)

    def _read(self) -> Sheet:
        columns = PointRow.x, PointRow.y, PointRow.cluster, PointRow.embedding
        with self._workspace.db.read() as session:
            query = self._embedded().add_columns(*columns).order_by(ImageRow.digest)
            rows = session.execute(query).all()
        return Sheet(
            ids=[row.image_id for row in rows],
            embeddings=decode_embeddings([row.embedding for row in rows]),
            points=np.array([(row.x, row.y) for row in rows], float),
            clusters=np.array([row.cluster for row in rows], float),
        )

    def _features(self, sheet: Sheet, wanted: Layout) -> tuple[Ints, Floats]:
        """The rows of the sheet that have features of this source, and the features."""
        views = {}
        if wanted.source == "yolo":
            views = yolo_embeddings(self._library, sheet.ids[:MAX_FITTED])
        if wanted.source == "model":
            columns = ImageRow.width, ImageRow.height, PredictionRow.detections
            with self._workspace.db.read() as session:
                table = ClassTable(self._workspace, session)
                for row in session.execute(self._scored().add_columns(*columns)):
                    found = in_classes_of_today(row.detections, table)
                    views[row.image_id] = describe(found, (row.width, row.height))
        rows = [row for row, key in enumerate(sheet.ids) if key in views]
        if not rows:
            return np.arange(len(sheet.ids)), sheet.embeddings
        return np.array(rows), np.array([views[sheet.ids[row]] for row in rows], np.float32)

    def _complete(self, sheet: Sheet) -> Bools:
        """Fills the gaps from the nearest embeddings, and tells which rows had one."""
        unplaced, ungrouped = np.isnan(sheet.points[:, 0]), np.isnan(sheet.clusters)
        filled: Bools = np.zeros(len(sheet.ids), bool)
        if unplaced.any() and not unplaced.all():
            nearest = layout.neighbours(sheet.embeddings[unplaced], sheet.embeddings[~unplaced])
            seed = self._workspace.settings().seed
            sheet.points[unplaced] = layout.place(nearest, sheet.points[~unplaced], seed)
            filled |= unplaced
        if ungrouped.any() and not ungrouped.all():
            nearest = layout.neighbours(sheet.embeddings[ungrouped], sheet.embeddings[~ungrouped])
            sheet.clusters[ungrouped] = sheet.clusters[~ungrouped][nearest[:, 0]]
            filled |= ungrouped
        return filled

    def _write(self, sheet: Sheet, rows: Ints, **notes: object) -> None:
        places = []
        for row in rows.tolist():
            (x, y), group = sheet.points[row].tolist(), sheet.clusters[row]
            place = {} if np.isnan(x) else {"x": x, "y": y}
            number = None if np.isnan(group) else int(group)
            places.append(place | {"image_id": sheet.ids[row], "cluster": number})
        with self._workspace.db.write() as session:
            if places:
                session.execute(update(PointRow), places)
            if notes:
                session.execute(update(ProjectRow).filter_by(id=self._workspace.id).values(notes))
            self._workspace.touch(session, "map")
