"""Finding images: by a filter, or by their likeness to others."""

from collections.abc import Sequence

import numpy as np

from vilod.core.arrays import Bools, Floats, Ints
from vilod.core.errors import VilodError
from vilod.core.vocabulary import OPEN
from vilod.project.embeddings import read_embeddings
from vilod.project.mapping.filtering import meeting
from vilod.project.mapping.map_records import ImageFilter, Listing
from vilod.project.workspace import Workspace
from vilod.store.columns import STATES, Columns

SIMILAR = 30
ALL_COMPARED = 20_000
"""In a larger pool, “more like this” compares a shortlist."""
SCOUTS, CENTRES, AROUND = 3_000, 8, 1_500


class Browsing:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def ids(self, wanted: ImageFilter) -> Ints:
        """Of the images that meet the filter, in the order in which they were added."""
        columns = self._workspace.columns()
        return columns.id[meeting(self._workspace, columns, wanted)]

    def find(self, wanted: ImageFilter, offset: int = 0, limit: int | None = None) -> Listing:
        """A page of those images; by default all of them."""
        if offset < 0 or (limit or 0) < 0:
            raise VilodError("The offset and the limit must be 0 or more.")
        columns = self._workspace.columns()
        chosen = meeting(self._workspace, columns, wanted)
        rows = np.flatnonzero(chosen)[offset:][:limit]
        places = zip(columns.x[rows].tolist(), columns.y[rows].tolist(), strict=True)
        return Listing(
            id=columns.id[rows].tolist(),
            state=[STATES[code] for code in columns.state[rows].tolist()],
            place=[None if np.isnan(x) else (round(x, 5), round(y, 5)) for x, y in places],
            total=int(np.count_nonzero(chosen)),
            waiting=int(np.count_nonzero(chosen & columns.in_state(*OPEN))),
        )

    def similar(self, image_ids: Sequence[int], count: int = SIMILAR) -> list[int]:
        """The `count` other images of the pool that are most like these, the closest first."""
        if count < 1:
            raise VilodError("The number of similar images must be 1 or more.")
        columns = self._workspace.columns()
        embedded = columns.in_split("pool") & columns.embedded
        given = embedded & columns.among(image_ids)
        if not given.any():
            raise VilodError("Similar images can be found only for images that are on the map.")
        examples = columns.first(given, SCOUTS)
        centre = self._embeddings(columns, examples).mean(axis=0)
        others = embedded & ~given
        if np.count_nonzero(others) > max(ALL_COMPARED, count):
            scouts = np.append(examples, columns.first(others, max(SCOUTS, count)))
            others &= _around(columns, self._ranked(columns, scouts, centre))
        ranked = self._ranked(columns, np.flatnonzero(others), centre)
        return columns.id[ranked[:count]].tolist()

    def _ranked(self, columns: Columns, rows: Ints, centre: Floats) -> Ints:
        if not len(rows):
            return rows
        return rows[np.argsort(-(self._embeddings(columns, rows) @ centre), kind="stable")]

    def _embeddings(self, columns: Columns, rows: Ints) -> Floats:
        with self._workspace.db.read() as session:
            return read_embeddings(session, columns.id[rows])


def _around(columns: Columns, scouts: Ints) -> Bools:
    """The scouts, and the map's neighbours of the first of them."""
    near = np.zeros(len(columns), bool)
    near[scouts] = True
    for row in scouts[~np.isnan(columns.x[scouts])][:CENTRES]:
        away = (columns.x - columns.x[row]) ** 2 + (columns.y - columns.y[row]) ** 2
        near[np.argpartition(away, AROUND)[:AROUND]] = True
    return near
