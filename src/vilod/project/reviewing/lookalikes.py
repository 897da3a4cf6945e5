"""“Find more like this”: from one box, in its image and across the pool."""

import numpy as np
from sqlalchemy import select

from vilod.core.arrays import Floats, unit_rows
from vilod.core.boxes import areas, clip, intersections
from vilod.core.errors import VilodError
from vilod.learn.base import Needs
from vilod.learn.matching import NESTED, like_proposals, like_windows
from vilod.models.features import looks_of
from vilod.project.classes import ClassTable
from vilod.project.finding.cutouts import Cutouts
from vilod.project.history import images_by_id
from vilod.project.library import Library
from vilod.project.mapping.browsing import Browsing
from vilod.project.reviewing.object_embeddings import embeddings_of
from vilod.project.reviewing.object_views import keep_view, read_view
from vilod.project.reviewing.objects import OTHER, Found, Objects
from vilod.project.reviewing.review_records import Example, Lookalikes
from vilod.store.schema import ImageRow

LEAST_SIMILAR = 0.5
MOST_IN_IMAGE, MOST_ELSEWHERE = 60, 150
"""New boxes that are cut out and compared."""
MOST_INDEXED, MOST_UNINDEXED = 2_000, 24
"""Images that are searched for new boxes, those most like the example's first."""
MOST_RANKED = 5_000
MOST_SHOWN = 500
SIDE, FINE_SIDE = 504, 896
SMALL = 1 / 12
"""A box below this share of its image's side needs the finer view."""


class Likeness:
    def __init__(self, library: Library, objects: Objects, cutouts: Cutouts) -> None:
        self._library = library
        self._workspace = library.workspace
        self._objects = objects
        self._cutouts = cutouts

    def find(self, example: Example) -> Lookalikes:
        """Lists the open objects that are like a box, and makes objects of more such boxes."""
        self.ask(example)
        return self.search() or Lookalikes(example=example, ids=[])

    def ask(self, example: Example) -> Lookalikes:
        """Checks the example, and keeps it for `search`."""
        with self._workspace.db.write() as session:
            image = self._workspace.image(session, example.image_id)
            if session.scalar(select(self._library.held_out()).where(ImageRow.id == image.id)):
                raise VilodError(f"{image.name} is held out, so its boxes can't guide a search.")
            if areas(_box(example, image))[0] < 1:
                raise VilodError(f"The box has no area inside {image.name}.")
            if example.class_id is not None:
                ClassTable(self._workspace, session).row(example.class_id)
            asked = Lookalikes(example=example)
            keep_view(self._workspace, session, asked)
        return asked

    def latest(self) -> Lookalikes | None:
        with self._workspace.db.read() as session:
            return read_view(session, Lookalikes)

    def search(self) -> Lookalikes | None:
        """Answers the latest `ask`. This runs models."""
        if (asked := self.latest()) is None:
            return None
        example = asked.example
        with self._workspace.db.read() as session:
            image = self._workspace.image(session, example.image_id)
            aliases = ClassTable(self._workspace, session).aliases
        box = _box(example, image)
        wanted = unit_rows(self._cutouts.embed_in(self._library.see(image), box))[0]
        candidates = self._candidates(image, box)
        embedded, found = self._cutouts.embed(candidates), {}
        for other, boxes in candidates:
            if other.id in embedded:
                near = unit_rows(embedded[other.id]) @ wanted
                if (kept := near >= LEAST_SIMILAR).any():
                    class_ids = np.full(kept.sum(), aliases.get(example.class_id or OTHER, OTHER))
                    found[other.id] = Found(boxes[kept], near[kept].clip(0, 1), class_ids)
        self._objects.add(found, "examples")
        result = self._ranked(example, wanted, list(found))
        with self._workspace.db.write() as session:
            if read_view(session, Lookalikes) == asked:  # Or a newer search waits.
                keep_view(self._workspace, session, result)
        return result

    def _candidates(self, image: ImageRow, box: Floats) -> list[tuple[ImageRow, Floats]]:
        seen, share = self._library.see(image), box / _extent(image)
        side = FINE_SIDE if areas(share)[0] < SMALL**2 else SIDE
        patches = seen.maps(side).patches.unpack()
        look = looks_of(patches, share)[0]
        own, promise = like_proposals(seen.proposals(), look)
        own = own[np.argsort(-promise)]
        # Neither the example itself, nor a part of it, nor a box around it and its neighbours.
        shared = intersections(own, share)[:, 0] / np.minimum(areas(own), areas(share))
        own = own[shared < NESTED][:MOST_IN_IMAGE]
        windows = like_windows(patches, share[0], np.vstack([share, own]), MOST_IN_IMAGE - len(own))

        offers = self._library.visit(
            lambda other: like_proposals(other.proposals(), look),
            self._neighbours(image),
            "Searching the pool",
        )
        promises = np.sort([value for _, (_, values) in offers for value in values])
        least = promises[-MOST_ELSEWHERE:][0] if len(promises) else 0
        shares = [(other, boxes[values >= least]) for other, (boxes, values) in offers]
        shares.append((image, np.vstack([own, windows])))
        return [(other, boxes * _extent(other)) for other, boxes in shares if len(boxes)]

    def _neighbours(self, image: ImageRow) -> list[ImageRow]:
        columns, ids = self._workspace.columns(), self._objects.searchable_ids()
        if columns.embedded[columns.rows([image.id])].any():
            nearest = np.array(Browsing(self._workspace).similar([image.id], MOST_RANKED), np.int64)
            ids = np.append(nearest[np.isin(nearest, ids)], ids[~np.isin(ids, nearest)])
        ids = ids[(ids != image.id) & np.isin(ids, columns.id)]
        indexed = columns.features[columns.rows(ids)] != 0
        chosen = np.append(ids[indexed][:MOST_INDEXED], ids[~indexed][:MOST_UNINDEXED])
        with self._workspace.db.read() as session:
            others = images_by_id(session, chosen.tolist())
        proposing = Needs().key.partition(",")[0]
        ready = [other for other in others if (other.indexed_for or "").startswith(proposing)]
        rest = [other for other in others if not (other.indexed_for or "").startswith(proposing)]
        return ready[:MOST_INDEXED] + rest[:MOST_UNINDEXED]

    def _ranked(self, example: Example, wanted: Floats, searched: list[int]) -> Lookalikes:
        listed = self._objects.read(["open"])
        needed = np.isin(listed.image_ids, [*searched, example.image_id])
        has, vectors = embeddings_of(self._library, self._objects, self._cutouts, listed, needed)
        near = vectors.reshape(-1, len(wanted)) @ wanted
        elsewhere = listed.image_ids[has] != example.image_id
        order = np.lexsort((-near, elsewhere))
        order = order[near[order] >= LEAST_SIMILAR][:MOST_SHOWN]
        ids, in_image = listed.ids[has][order].tolist(), int((~elsewhere[order]).sum())
        return Lookalikes(example=example, ids=ids, in_image=in_image)


def _extent(image: ImageRow) -> Floats:
    return np.array([image.width, image.height] * 2, np.float64)


def _box(example: Example, image: ImageRow) -> Floats:
    corners = np.array([[example.x1, example.y1, example.x2, example.y2]])
    return clip(corners, image.width, image.height)
