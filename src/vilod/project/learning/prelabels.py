"""Stage two of indexing, and the pre-labels that the model in use makes from it."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Select, false, func, insert, select, true, update

from vilod.core.detections import Detections, majority
from vilod.learn.base import Needs
from vilod.project.batches import Detect, prepare
from vilod.project.classes import ClassTable
from vilod.project.history import CHUNK
from vilod.project.learning.stored_detections import pack_detections
from vilod.project.learning.versions import Loaded, Versions
from vilod.project.library import Library
from vilod.select.mean_confidence import mean_confidence
from vilod.store.schema import ImageRow, PredictionRow, SuggestionRow

INDEX_SLICE = 6
RESCORE_SLICE = 64


class Prelabels:
    def __init__(self, library: Library, versions: Versions) -> None:
        self._library = library
        self._workspace = library.workspace
        self._versions = versions

    def refresh(self, image_ids: Sequence[int]) -> None:
        """Brings these images' features and pre-labels up to date, in this order."""
        loaded, needs = self._model()
        behind = ~self._indexed(needs) | self._stale(loaded)
        found = self._fetch(select(ImageRow).where(ImageRow.id.in_(image_ids), behind))
        found.sort(key=lambda image: image_ids.index(image.id))
        for done, image in enumerate(found):
            self._library.progress("Pre-labeling", done, len(found))
            self._process([image], loaded, needs, bulk=False)

    def index_some(self, pool_only: bool = False) -> bool:
        """Indexes a slice in the order of need. True while more is left."""
        loaded, needs = self._model()
        scope = ImageRow.split == "pool" if pool_only else true()
        self._library.progress("Indexing images", *self._counts(self._indexed(needs), scope))
        with self._workspace.db.read() as session:
            current = self._workspace.row(session).round
        suggested = ImageRow.id.in_(select(SuggestionRow.image_id).filter_by(round=current))
        need = (ImageRow.split != "pool", ImageRow.state != "done", ~suggested, ImageRow.digest)
        waiting = select(ImageRow).where(scope, ~self._indexed(needs)).order_by(*need)
        most = self._library.slice(INDEX_SLICE)
        images = self._fetch(waiting.limit(most + 1))
        self._process(images[:most], loaded, needs)
        return len(images) > most

    def rescore_some(self, spared: ColumnElement[bool] | None = None) -> bool:
        """Runs the model in use on a slice of the indexed images. True while more is left."""
        loaded, needs = self._model()
        behind = self._indexed(needs) & self._stale(loaded)
        if spared is not None:
            behind &= ~spared
        left, total = self._counts(behind, self._indexed(needs))
        most = self._library.slice(INDEX_SLICE) if needs.pixels else RESCORE_SLICE
        if left:
            self._library.progress("Updating pre-labels", total - left, total)
            query = select(ImageRow).where(behind).order_by(ImageRow.state == "done")
            self._process(self._fetch(query.limit(most)), loaded, needs)
        return left > most

    def keep(self, loaded: Loaded, images: list[ImageRow], held_out: list[Detections]) -> None:
        """Gives training images the detections of a model that had not seen their labels."""
        for start in range(0, len(images), CHUNK):
            chunk = images[start : start + CHUNK]
            found = {image.id: held_out[start + i] for i, image in enumerate(chunk)}
            self._store(chunk, loaded.model.needs, loaded, found, held_out=True)

    def _model(self) -> tuple[Loaded | None, Needs]:
        loaded = self._versions.load()
        return loaded, loaded.model.needs if loaded else Needs()

    def _indexed(self, needs: Needs) -> ColumnElement[bool]:
        return ImageRow.indexed_for.is_not_distinct_from(needs.key)

    def _stale(self, loaded: Loaded | None) -> ColumnElement[bool]:
        """Images that should have this model's pre-labels and don't. Test images get none."""
        if loaded is None:
            return false()
        fresh = select(PredictionRow.image_id).filter_by(model_version=loaded.row.version)
        return (ImageRow.split != "test") & ImageRow.id.not_in(fresh)

    def _counts(
        self, condition: ColumnElement[bool], scope: ColumnElement[bool]
    ) -> tuple[int, int]:
        query = select(func.count().filter(condition), func.count()).where(self._library.readable())
        with self._workspace.db.read() as session:
            some, total = session.execute(query.where(scope).select_from(ImageRow)).one()
        return some, total

    def _fetch(self, query: Select[ImageRow]) -> list[ImageRow]:
        with self._workspace.db.read() as session:
            return list(session.scalars(query.where(self._library.readable())))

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
        images: list[ImageRow],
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
                rows = [
                    _row(detections, loaded, aliases, min_score)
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


def _row(
    found: Detections, loaded: Loaded, aliases: dict[int, int], min_score: float
) -> dict[str, object]:
    class_ids = loaded.row.class_ids
    commonest = majority(found.above(loaded.model.thresholds).classes)
    return {
        "model_version": loaded.row.version,
        "confidence": mean_confidence(found.scores, min_score),
        "class_id": None if commonest is None else aliases[class_ids[commonest]],
        "detections": pack_detections(found, class_ids),
    }
