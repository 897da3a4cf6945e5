"""Giving the embedded images their places on the map, and their clusters."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sqlalchemy import bindparam, update

from vilod.atlas import layout
from vilod.atlas.clusters import cluster
from vilod.core.arrays import Array, Bools, Floats, Ints
from vilod.core.errors import VilodError
from vilod.core.progress import silent
from vilod.project.history import CHUNK
from vilod.project.library import Library
from vilod.project.mapping.features import Features, embeddings_of, features_of
from vilod.project.mapping.map_records import MAX_CLUSTERS, Layout
from vilod.project.mapping.yolo_embeddings import yolo_version
from vilod.project.turns import in_turns
from vilod.store.schema import PointRow, ProjectRow


def outgrown(images: int, fitted: int) -> bool:
    return min(images, layout.MAX_FITTED) >= 2 * fitted > 0


@dataclass(frozen=True)
class Sheet:
    """Values for the rows of the columns: places, or clusters."""

    names: tuple[str, ...]
    values: Array
    known: Bools
    follow: Callable[[Ints, Array], Array]
    """The values of new images, from their neighbours among known ones."""


class Arranger:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._workspace = library.workspace

    def check(self, wanted: Layout | None = None) -> None:
        """Raises what would keep the map from being drawn like this."""
        embeddings = embeddings_of(self._workspace)
        if not embeddings.having.any():
            raise VilodError("No image is on the map yet. Wait for indexing to begin.")
        if wanted:
            self._projection(wanted)
            scored = embeddings.columns.version[embeddings.having] >= 0
            if wanted.source == "model" and not scored.any():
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
        embeddings, seed = embeddings_of(self._workspace), self._workspace.settings().seed
        sheet = self._places(embeddings)
        fitted = self._anew(sheet, embeddings, wanted, lambda f: layout.fit(f, seed, projection))
        notes = {"map_layout": wanted.model_dump(), "map_provisional": provisional}
        self._write(embeddings, embeddings.having, sheet, map_fitted=fitted, **notes)
        if (embeddings.columns.cluster >= 0).any():
            self.join(provisional)

    def join(self, provisional: bool) -> None:
        """Gives new images a place and a cluster by their neighbours, and moves no other."""
        embeddings = embeddings_of(self._workspace)
        places, clusters = self._places(embeddings), _clusters(embeddings)
        if (grouped := self._complete(clusters, embeddings)).any():
            self._write(embeddings, grouped, clusters)
        placed = self._complete(places, embeddings)
        self._write(embeddings, placed, places, map_provisional=provisional)

    def cluster(self, count: int | None = None) -> None:
        """Groups the images by what the present layout rests on."""
        if count is not None and not 2 <= count <= MAX_CLUSTERS:
            raise VilodError(f"The number of clusters must be from 2 to {MAX_CLUSTERS}.")
        self.check()
        self._library.progress("Finding clusters", 0, 1)
        with self._workspace.db.read() as session:
            present = Layout(**self._workspace.row(session).map_layout)
        embeddings, seed = embeddings_of(self._workspace), self._workspace.settings().seed
        sheet = _clusters(embeddings)
        self._anew(sheet, embeddings, present, lambda f: cluster(f, count, seed)[:, None])
        changed = embeddings.having & (sheet.values[:, 0] != embeddings.columns.cluster)
        self._write(embeddings, changed, sheet)

    def _projection(self, wanted: Layout) -> layout.Projection:
        if wanted.method == "tsne":
            return layout.tsne(wanted.perplexity, self._library.progress)
        if wanted.method == "umap":
            return layout.umap(wanted.neighbours, wanted.min_distance)
        return layout.pca()

    def _places(self, embeddings: Features) -> Sheet:
        columns, seed = embeddings.columns, self._workspace.settings().seed
        return Sheet(
            ("x", "y"),
            np.column_stack([columns.x, columns.y]),
            embeddings.having & ~np.isnan(columns.x),
            lambda nearest, known: layout.place(nearest, known, seed),
        )

    def _anew(
        self, sheet: Sheet, embeddings: Features, wanted: Layout, fit: Callable[[Floats], Array]
    ) -> int:
        """Fits a fair sample, and has the rest follow. Returns the sample's size."""
        features = features_of(self._library, embeddings, wanted)
        sample = features.columns.first(features.having, layout.MAX_FITTED)
        sheet.values[sample] = fit(features.read(sample))
        sheet.known[:] = False
        sheet.known[sample] = True
        self._complete(sheet, features)
        self._complete(sheet, embeddings)
        return len(sample)

    def _complete(self, sheet: Sheet, features: Features) -> Bools:
        """Fills the gaps from the nearest of a fair sample, and tells which rows had one."""
        gaps = features.having & ~sheet.known & sheet.known.any()
        rows, nearest = np.flatnonzero(gaps), []
        if len(rows):
            guides = features.columns.first(sheet.known, layout.MAX_FITTED)
            known = features.read(guides)
            for start in range(0, len(rows), CHUNK):
                if start:
                    self._library.progress("Placing images", start, len(rows))
                nearest.append(layout.neighbours(features.read(rows[start : start + CHUNK]), known))
            sheet.values[rows] = sheet.follow(np.concatenate(nearest), sheet.values[guides])
            sheet.known[rows] = True
        return gaps

    def _write(self, features: Features, chosen: Bools, sheet: Sheet, **notes: object) -> None:
        """Reports no progress, so that cancelling can't leave half of a layout."""
        rows, statement = (
            np.flatnonzero(chosen),
            update(PointRow).filter_by(image_id=bindparam("id")),
        )
        for turn in in_turns(range(max(len(rows), 1)), "", silent):
            part = rows[turn[0] : turn[-1] + 1]
            pairs = zip(
                features.columns.id[part].tolist(), sheet.values[part].tolist(), strict=True
            )
            changes = [dict(zip(sheet.names, row, strict=True), id=key) for key, row in pairs]
            with self._workspace.db.write() as session:
                if changes:
                    session.connection().execute(statement, changes)
                if turn[-1] + 1 >= len(rows):
                    if notes:
                        session.execute(update(ProjectRow).values(notes))
                    self._workspace.touch(session, "map")
        self._workspace.columns()  # Saves them, so that a server need not read all that changed.


def _clusters(embeddings: Features) -> Sheet:
    clusters = embeddings.columns.cluster
    known = embeddings.having & (clusters >= 0)
    return Sheet(
        ("cluster",), clusters[:, None].copy(), known, lambda nearest, theirs: theirs[nearest[:, 0]]
    )
