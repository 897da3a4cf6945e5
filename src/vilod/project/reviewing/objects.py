"""Objects: candidate boxes that await a person's verdict."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, bindparam, delete, insert, select, update
from sqlalchemy.orm import Session

from vilod.core.arrays import Array, Floats, Ints
from vilod.core.boxes import areas, clip, iou
from vilod.core.vocabulary import OPEN, ObjectSource, ObjectVerdict
from vilod.project.history import chunks, read_boxes
from vilod.project.library import Library
from vilod.project.reviewing.object_boxes import SAME
from vilod.project.stored_boxes import SIDES, corners
from vilod.project.turns import in_turns
from vilod.store.schema import CutoutRow, ImageRow, ObjectRow, SearchRow

OTHER = 0
"""In arrays of class ids, an object that matches no class."""
SLICE = 500
# Asked for the open states, SQLite would take their index, and walk the pool for a few objects.
UNLABELLED = ImageRow.state.not_in(["done", "skipped"]) & ~ImageRow.vouched
IS_OPEN = ObjectRow.verdict.not_in(["accepted", "rejected", "unsure"])
"""For the objects of a few images, likewise."""
CORNERS = ObjectRow.x1, ObjectRow.y1, ObjectRow.x2, ObjectRow.y2


@dataclass(frozen=True)
class Found:
    """What a search found in one image, as parallel arrays."""

    boxes: Floats
    scores: Floats
    class_ids: Ints | None = None
    """By default `OTHER`."""
    doubts: Floats | None = None
    """From 0 to 1; by default what the score lacks to 1."""
    similarities: Floats | None = None
    words: Sequence[str] | None = None


@dataclass(frozen=True)
class Listed:
    """Objects as parallel arrays, in the order of their ids."""

    ids: Ints
    image_ids: Ints
    boxes: Floats
    scores: Floats
    class_ids: Ints
    verdicts: Array
    sources: Array
    words: Array

    def __len__(self) -> int:
        return len(self.ids)


class Objects:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._workspace = library.workspace

    def searchable(self) -> ColumnElement[bool]:
        """The images that can get objects: those of the pool that are still to be labelled."""
        return self._library.learnable() & UNLABELLED

    def searchable_ids(self) -> Ints:
        """The same images, in order, at a cost that a large pool can bear."""
        columns = self._workspace.columns()
        return columns.id[columns.learnable & columns.in_state(*OPEN) & ~columns.vouched]

    def standing(self) -> ColumnElement[bool]:
        """For objects joined to their images. An open one lapses when its image is labelled."""
        waiting = UNLABELLED | (ObjectRow.verdict != "open")
        return self._library.learnable() & waiting

    def add(
        self, found: Mapping[int, Found], source: ObjectSource, *, replace: bool = False
    ) -> int:
        """Stores what was found, by image id, and returns how many objects are new.

        Name the images in which nothing was found too: they are asked “anything missed?”.
        `replace` first drops these images' open objects from this source. Whatever a person's box
        or another object already covers is left out, as are images that are not `searchable`.
        """
        added = 0
        for ids in in_turns(list(found)):
            with self._workspace.db.write() as session:
                chosen = ImageRow.id.in_(ids)
                images = session.scalars(select(ImageRow).where(chosen, self.searchable())).all()
                part = [image.id for image in images]
                if replace:
                    old = delete(ObjectRow).filter_by(source=source).where(IS_OPEN)
                    session.execute(old.where(ObjectRow.image_id.in_(part)))
                taken = _taken(session, part)
                rows = [r for i in images for r in _rows(i, found[i.id], taken[i.id], source)]
                if rows:
                    session.connection().execute(insert(ObjectRow), rows)
                known = session.scalars(select(SearchRow.image_id).join(ImageRow).where(chosen))
                session.add_all(SearchRow(image_id=key) for key in set(part) - set(known))
                self._workspace.touch(session, "objects")
                added += len(rows)
        return added

    def clear(self, source: ObjectSource | None = None) -> None:
        """Drops the open objects, or those from one source. Verdicts stay."""
        old = [IS_OPEN, *([ObjectRow.source == source] if source else [])]
        with self._workspace.db.read() as session:
            image_ids = sorted(session.scalars(select(ObjectRow.image_id).where(*old).distinct()))
        for ids in in_turns(image_ids):
            with self._workspace.db.write() as session:
                # Or these images would be offered as if all their objects had been settled.
                session.execute(delete(SearchRow).where(SearchRow.image_id.in_(ids)))
                session.execute(delete(ObjectRow).where(*old, ObjectRow.image_id.in_(ids)))
                self._workspace.touch(session, "objects")

    def read(
        self, verdicts: Collection[ObjectVerdict] | None = None, newest: int | None = None
    ) -> Listed:
        """All standing objects, or those with one of these verdicts; or so many of the newest."""
        row = ObjectRow
        query = select(row.id, row.image_id, row.score, row.class_id, row.verdict, row.source)
        query = query.add_columns(row.word, *CORNERS).join(ImageRow).where(self.standing())
        if verdicts is not None:
            query = query.where(row.verdict.in_(verdicts))
        with self._workspace.db.read() as session:
            rows = session.execute(query.order_by(row.id.desc()).limit(newest)).all()[::-1]
        return Listed(
            ids=np.array([r.id for r in rows], np.int64),
            image_ids=np.array([r.image_id for r in rows], np.int64),
            boxes=np.array([r[-4:] for r in rows], np.float64).reshape(-1, 4),
            scores=np.array([r.score for r in rows], np.float32),
            class_ids=np.array([r.class_id or OTHER for r in rows], np.int64),
            verdicts=np.array([r.verdict for r in rows], str),
            sources=np.array([r.source for r in rows], str),
            words=np.array([r.word or "" for r in rows], str),
        )

    def embeddings(self, kind: str) -> dict[int, Floats]:
        """By object id, the cut-out embeddings that the model named `kind` has made."""
        query = select(CutoutRow.object_id, CutoutRow.embedding).filter_by(kind=kind)
        with self._workspace.db.read() as session:
            return {key: np.frombuffer(blob, np.float16) for key, blob in session.execute(query)}

    def keep_embeddings(self, ids: Sequence[int], embeddings: Floats, kind: str) -> None:
        """Objects that were dropped meanwhile are passed over."""
        vectors = dict(zip(ids, embeddings.astype(np.float16), strict=True))
        with self._workspace.db.write() as session:
            for part in chunks(ids, SLICE):
                session.execute(delete(CutoutRow).where(CutoutRow.object_id.in_(part)))
                session.add_all(
                    CutoutRow(object_id=key, kind=kind, embedding=vectors[key].tobytes())
                    for key in session.scalars(select(ObjectRow.id).where(ObjectRow.id.in_(part)))
                )

    def decide(self, ids: Ints, class_ids: Ints, doubts: Floats, similarities: Floats) -> None:
        """Proposes new classes. An object that has a verdict by now stays as it is."""
        columns = (array.tolist() for array in (ids, class_ids, doubts, similarities))
        rows = [
            {"key": key, "class_id": class_id or None, "doubt": doubt, "similarity": similarity}
            for key, class_id, doubt, similarity in zip(*columns, strict=True)
        ]
        for batch in in_turns(rows):
            with self._workspace.db.write() as session:
                change = update(ObjectRow).filter_by(id=bindparam("key"), verdict="open")
                session.connection().execute(change, batch)
                self._workspace.touch(session, "objects")


def _taken(session: Session, image_ids: Sequence[int]) -> dict[int, list[Sequence[float]]]:
    taken: dict[int, list[Sequence[float]]] = defaultdict(list)
    for image_id, boxes in read_boxes(session, image_ids).items():
        taken[image_id] += [corners(box) for box in boxes if box["origin"] != "model"]
    query = select(ObjectRow.image_id, *CORNERS).where(ObjectRow.image_id.in_(image_ids))
    for image_id, *box in session.execute(query):
        taken[image_id].append(box)
    return taken


def _rows(
    image: ImageRow, found: Found, taken: list[Sequence[float]], source: ObjectSource
) -> list[dict[str, Any]]:
    # Rounded, so that the corners name the same box after any trip through float32 or JSON.
    boxes = clip(np.round(found.boxes.astype(np.float64), 2), image.width, image.height)
    covered = iou(boxes, np.array(taken).reshape(-1, 4)).max(axis=1, initial=0) >= SAME
    doubts = 1 - found.scores if found.doubts is None else found.doubts
    return [
        dict(zip(SIDES, boxes[i].tolist(), strict=True))
        | {
            "image_id": image.id,
            "source": source,
            "score": float(found.scores[i]),
            "class_id": None if found.class_ids is None else int(found.class_ids[i]) or None,
            "doubt": float(doubts[i]),
            "similarity": None if found.similarities is None else float(found.similarities[i]),
            "word": None if found.words is None else found.words[i],
        }
        for i in np.flatnonzero(~covered & (areas(boxes) > 0)).tolist()
    ]
