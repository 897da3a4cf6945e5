"""Stage one of indexing, and the map that it feeds."""

from collections.abc import Sequence
from importlib import import_module

import numpy as np
from sqlalchemy import insert

from vilod.atlas import layout
from vilod.project.batches import describe, for_each
from vilod.project.library import Library
from vilod.project.mapping import viewing
from vilod.project.mapping.arranging import Arranger, outgrown
from vilod.project.mapping.filtering import on_map
from vilod.project.mapping.map_records import Heat, HeatMode, Layout, MapPoints, MapSummary, MapView
from vilod.store.schema import ImageRow, PointRow

SLICE = 32
FIRST_LAYOUT = 128
"""Images embedded before the map first shows."""
GROWTH, MOST_UNPLACED = 0.1, 1_000


class Atlas:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._workspace = library.workspace

    def counts(self) -> tuple[int, int]:
        """How many of the pool's images are embedded, and how many there are."""
        columns = self._workspace.columns()
        embedded = np.count_nonzero(columns.pool & columns.embedded)
        return int(embedded), int(np.count_nonzero(columns.pool))

    def get_ready(self) -> None:
        """Loads what the first map needs. In a new cache, that converts the embedder."""
        import_module("openTSNE")
        if self._workspace.cluster is None:
            self._library.models.network("Tokens")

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
        indexing: its early layout is fitted anew once, if the images have doubled since.
        """
        embedded, total = self.counts()
        if embedded == 0 or embedded < min(total, FIRST_LAYOUT):
            return
        columns = self._workspace.columns()
        placed = np.count_nonzero(on_map(columns))
        unplaced = np.count_nonzero(columns.in_split("pool") & columns.embedded) - placed
        with self._workspace.db.read() as session:
            project = self._workspace.row(session)
        more = embedded < total
        # A layout is fitted to no more images than these, so it need not wait for the others.
        early = more and embedded < layout.MAX_FITTED
        finishing = project.map_provisional and not early
        arranger = Arranger(self._library)
        if placed == 0 or (finishing and outgrown(embedded, project.map_fitted)):
            arranger.fit(Layout(), layout.tsne(), provisional=early)
        # Placing reads thousands of embeddings, so it waits until the map would grow visibly.
        elif finishing or unplaced > (min(GROWTH * placed, MOST_UNPLACED) if more else 0):
            arranger.join(provisional=project.map_provisional and early)

    def summary(self) -> MapSummary:
        return viewing.read_summary(self._workspace)

    def points(self, view: MapView | None = None) -> MapPoints:
        """The pool's images that have a place: all of them, or the sample for a view."""
        return viewing.read_points(self._workspace, view)

    def heat(self, mode: HeatMode = "density") -> Heat | None:
        """Where the model is unsure, scaled to a peak of 1. None while it is unsure of nothing.

        `density` adds up the images' uncertainty. `mean` divides that by the density of images,
        and discounts those that the model is sure are empty.
        """
        return viewing.read_heat(self._workspace, mode)
