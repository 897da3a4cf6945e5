"""Stage two of indexing, and the pre-labels that the model in use makes from it."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Select, insert, select, update

from vilod.core.arrays import Bools, Floats, Ints
from vilod.core.detections import Detections, majority
from vilod.core.vocabulary import OPEN
from vilod.learn.base import Needs
from vilod.project.batches import Detect, prepare
from vilod.project.classes import ClassTable
from vilod.project.history import chunks
from vilod.project.learning.stored_detections import pack_detections
from vilod.project.learning.versions import Loaded, Versions
from vilod.project.learning.working_set import WorkingSet
from vilod.project.library import Library
from vilod.select.mean_confidence import mean_confidence
from vilod.store.columns import Columns, features_code
from vilod.store.schema import ImageRow, PredictionRow

INDEX_SLICE = 6
RESCORE_SLICE = 64


class Prelabels:
    def __init__(self, library: Library, versions: Versions) -> None:
        self._library = library
        self._workspace = library.workspace
        self._versions = versions
        self.working_set = WorkingSet(self._workspace)

    def refresh(self, image_ids: Sequence[int]) -> None:
        """Brings these images' features and pre-labels up to date, in this order."""
        loaded, needs = self._model()
        columns = self._workspace.columns()
        rows = columns.rows(dict.fromkeys(image_ids))
        behind = (~_indexed(columns, needs) | _stale(columns, loaded)) & ~columns.unreadable
        found = self._library.rows(columns.id[rows[behind[rows]]])
        for done, image in enumerate(found):
            self._library.progress("Pre-labeling", done, len(found))
            self._process([image], loaded, needs, bulk=False)

    def index_some(self, pool_only: bool = False) -> bool:
        """Indexes a slice of the working set, in the order of need. True while more is left."""
        loaded, needs = self._model()
        columns = self._workspace.columns()
        wanted = self.working_set.in_order(columns, needs, pool_only)
        left = columns.id[wanted[~_indexed(columns, needs)[wanted]]]
        most = self._library.slice(INDEX_SLICE)
        return self._slice("Indexing images", left, len(wanted), most, loaded, needs)

    def rescore_some(self, spared: Select[int] | None = None) -> bool:
        """Runs the model in use on a slice of the indexed images. True while more is left."""
        loaded, needs = self._model()
        columns = self._workspace.columns()
        indexed = _indexed(columns, needs) & ~columns.unreadable
        rows = np.flatnonzero(indexed & _stale(columns, loaded))
        if spared is not None and len(rows):
            with self._workspace.db.read() as session:
                rows = rows[~columns.among(session.scalars(spared).all())[rows]]
        # The oldest first, or steady labeling would renew the same few again and again.
        rows = rows[np.lexsort((columns.version[rows], columns.in_state("done")[rows]))]
        most = self._library.slice(INDEX_SLICE) if needs.pixels else RESCORE_SLICE
        total = int(indexed.sum())
        return self._slice("Updating pre-labels", columns.id[rows], total, most, loaded, needs)

    def label_some(self) -> bool:
        """A slice of pre-labels for the whole pool, however large. True while more is left.

        The features of images beyond the working set stay only while the cache has room.
        """
        if self.rescore_some() or self.index_some(pool_only=True):
            return True
        loaded, needs = self._model()
        columns = self._workspace.columns()
        wanted = columns.pool & columns.in_state(*OPEN)
        left = columns.id[wanted & _stale(columns, loaded)]
        most = self._library.slice(INDEX_SLICE)
        self._slice("Pre-labeling the pool", left, int(wanted.sum()), most, loaded, needs)
        return len(left) > 0  # Once more after the last slice, which then lets go of its images.

    def keep(self, loaded: Loaded, images: list[ImageRow], held_out: list[Detections]) -> None:
        """Gives training images the detections of a model that had not seen their labels."""
        for chunk, detections in zip(chunks(images), chunks(held_out), strict=True):
            found = {image.id: boxes for image, boxes in zip(chunk, detections, strict=True)}
            self._store(chunk, loaded.model.needs, loaded, found, held_out=True)

    def _model(self) -> tuple[Loaded | None, Needs]:
        loaded = self._versions.load()
        return loaded, loaded.model.needs if loaded else Needs()

    def _slice(
        self, step: str, left: Ints, total: int, most: int, loaded: Loaded | None, needs: Needs
    ) -> bool:
        if len(left):
            self._library.progress(step, total - len(left), total)
            self._process(self._library.rows(left[:most]), loaded, needs)
        return len(left) > most

    def _process(
        self, images: list[ImageRow], loaded: Loaded | None, needs: Needs, bulk: bool = True
    ) -> None:
        scored = [image for image in images if loaded and image.split != "test"]
        others = [image for image in images if not loaded or image.split == "test"]
        found = self._library.run(Detect(loaded.carried), scored, bulk) if loaded else []
        done = [image for image, _ in (*found, *self._library.run(prepare(needs), others, bulk))]
        self._store(done, needs, loaded, {image.id: boxes for image, boxes in found})

    def _store(
        self,
        images: Sequence[ImageRow],
        needs: Needs,
        loaded: Loaded | None,
        found: dict[int, Detections],
        held_out: bool = False,
    ) -> None:
        min_score = self._workspace.settings().min_score
        with self._workspace.db.write() as session:
            chosen = ImageRow.id.in_(image.id for image in images)
            session.execute(update(ImageRow).where(chosen).values(indexed_for=needs.key))
            if loaded and found:
                table = ClassTable(self._workspace, session)
                table.require_model(loaded.row.version, loaded.row.class_ids)
                aliases = table.aliases
                limits = table.output_thresholds(loaded.row.class_ids, loaded.model.thresholds)
                rows = [
                    _row(detections, loaded, aliases, limits, min_score)
                    | {"image_id": image_id, "held_out": held_out}
                    for image_id, detections in found.items()
                ]
                known = select(PredictionRow.image_id).where(PredictionRow.image_id.in_(found))
                old = set(session.scalars(known))
                # Deleting the old rows would have every process read its columns again.
                if again := [row for row in rows if row["image_id"] in old]:
                    session.execute(update(PredictionRow), again)
                if new := [row for row in rows if row["image_id"] not in old]:
                    session.execute(insert(PredictionRow).execution_options(render_nulls=True), new)
                self._workspace.touch(session, "predictions")


def _indexed(columns: Columns, needs: Needs) -> Bools:
    return columns.features == features_code(needs.key)


def _stale(columns: Columns, loaded: Loaded | None) -> Bools:
    """Images that should have this model's pre-labels and don't. Test images get none."""
    if loaded is None:
        return np.zeros(len(columns), bool)
    return ~columns.in_split("test") & (columns.version != loaded.row.version)


def _row(
    found: Detections, loaded: Loaded, aliases: dict[int, int], limits: Floats, min_score: float
) -> dict[str, object]:
    class_ids = loaded.row.class_ids
    commonest = majority(found.above(limits).classes)
    return {
        "model_version": loaded.row.version,
        "confidence": mean_confidence(found.scores, min_score),
        "class_id": None if commonest is None else aliases[class_ids[commonest]],
        "detections": pack_detections(found, class_ids),
    }
