"""The object map: one point for each object, before and after the projector."""

import numpy as np

from vilod.atlas import layout
from vilod.core.arrays import Floats
from vilod.project.finding.classing import Classing
from vilod.project.library import Library
from vilod.project.records import Record
from vilod.project.reviewing.object_views import keep_view, read_view
from vilod.project.reviewing.objects import Objects
from vilod.project.reviewing.review_records import MAX_AT_ONCE, ObjectMap, Places

FITTED = 2_000
"""The layout is fitted to this many objects. The rest follow their neighbours."""


class ObjectLayout(Record):
    id: list[int]
    before: Places
    after: Places | None


class ObjectAtlas:
    def __init__(self, library: Library, objects: Objects, classing: Classing) -> None:
        self._library = library
        self._workspace = library.workspace
        self._objects = objects
        self._classing = classing

    def draw(self) -> None:
        """Lays out the newest objects anew. This runs models."""
        spaces = self._classing.spaces(newest=MAX_AT_ONCE)
        drawn = ObjectLayout(
            id=spaces.ids.tolist(),
            before=self._places(spaces.before),
            after=None if spaces.after is None else self._places(spaces.after),
        )
        with self._workspace.db.write() as session:
            keep_view(self._workspace, session, drawn)

    def points(self) -> ObjectMap | None:
        """The latest layout, with today's classes and verdicts. None until one is drawn."""
        with self._workspace.db.read() as session:
            drawn = read_view(session, ObjectLayout)
        if drawn is None:
            return None
        listed = self._objects.read()
        ids, rows, spots = np.intersect1d(listed.ids, drawn.id, return_indices=True)

        def kept(places: Places) -> Places:
            return Places(x=np.take(places.x, spots).tolist(), y=np.take(places.y, spots).tolist())

        return ObjectMap(
            id=ids.astype(int).tolist(),
            image_id=listed.image_ids[rows].tolist(),
            box=listed.boxes[rows].tolist(),
            class_id=[key or None for key in listed.class_ids[rows].tolist()],
            verdict=listed.verdicts[rows].tolist(),
            before=kept(drawn.before),
            after=drawn.after and kept(drawn.after),
            unplaced=int((listed.ids > max(drawn.id, default=0)).sum()),
        )

    def _places(self, features: Floats) -> Places:
        projection = layout.tsne(progress=self._library.progress)
        points = layout.fit(features, self._workspace.settings().seed, projection, FITTED)
        x, y = points.round(4).T.tolist()
        return Places(x=x, y=y)
