"""The embeddings of boxes, through the shared cache. This runs a model: not for the server."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from vilod.core.arrays import Floats, Ints
from vilod.core.progress import Progress, silent
from vilod.jobs.cluster.node import Carried
from vilod.media.images import ImageFile
from vilod.models.cutouts import CutoutModel
from vilod.project.batches import for_each
from vilod.project.library import Library
from vilod.project.seen import SeenImage
from vilod.store.cache import Cache
from vilod.store.schema import ImageRow


def _load(embedder: str, side: int, turns: int, progress: Progress = silent) -> CutoutModel:
    return CutoutModel(embedder, side, turns, Cache().folder / "models", progress)


class Cutouts:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._model: Carried[CutoutModel] | None = None

    @property
    def model(self) -> CutoutModel:
        return self._carried().value

    def _carried(self) -> Carried[CutoutModel]:
        """The one that the settings name now."""
        settings = self._library.workspace.settings()
        key = settings.cutout_embedder, settings.cutout_side, settings.cutout_turns
        if self._model is None or self._model.key != repr(key):
            make = partial(_load, *key)
            self._model = Carried(make(self._library.progress), repr(key), make)
        return self._model

    def embed(
        self, wanted: Sequence[tuple[ImageRow, Floats]], step: str = "Embedding cut-outs"
    ) -> dict[int, Floats]:
        """By image id, a unit row for each of its boxes. An unreadable image is left out.

        Without a `step` of its own, it is a slice of bulk work.
        """
        images = [image for image, boxes in wanted if len(boxes)]
        boxes_in: dict[str, list[Floats]] = {}
        for image, boxes in wanted:
            boxes_in.setdefault(image.digest, []).append(boxes)
        work, library = partial(_embed_all, self._carried(), boxes_in), self._library
        done = library.visit(work, images, step) if step else library.run(for_each(work), images)
        known = {image.id: found for image, found in done}
        return {
            image.id: np.array([known[image.id][box.tobytes()] for box in _whole(boxes, image)])
            for image, boxes in wanted
            if image.id in known
        }

    def embed_places(
        self, places: Sequence[tuple[int, Sequence[float]]], step: str
    ) -> dict[int, Floats]:
        """The same for pairs of an image's id and a box, by their place in the list."""
        rows: dict[int, list[int]] = {}
        for row, (image_id, _) in enumerate(places):
            rows.setdefault(image_id, []).append(row)
        with self._library.workspace.db.read() as session:
            images = [image for key in rows if (image := session.get(ImageRow, key))]
        found = self.embed(
            [(i, np.array([places[r][1] for r in rows[i.id]])) for i in images], step
        )
        return {r: e for key in found for r, e in zip(rows[key], found[key], strict=True)}

    def embed_in(self, seen: SeenImage, boxes: Floats) -> Floats:
        """The same for one or more boxes of any image, in the project or not."""
        known = _by_box(seen, boxes, self.model)
        return np.array([known[box.tobytes()] for box in _whole(boxes, seen.file)])


def _embed_all(
    model: Carried[CutoutModel], boxes_in: dict[str, list[Floats]], seen: SeenImage
) -> dict[bytes, Floats]:
    return _by_box(seen, np.vstack(boxes_in[seen.file.digest]), model.value)


def _by_box(seen: SeenImage, boxes: Floats, model: CutoutModel) -> dict[bytes, Floats]:
    stored = seen.cache.read(model.kind, seen.file.digest) or {}
    pairs = zip(stored.get("boxes", ()), stored.get("embeddings", ()), strict=True)
    known: dict[bytes, Floats] = {box.tobytes(): embedding for box, embedding in pairs}
    missing = {b.tobytes(): b for b in _whole(boxes, seen.file) if b.tobytes() not in known}
    if missing:
        image = seen.decoded(seen.size)
        for key, box in missing.items():
            known[key] = model.embed(image.crop(tuple(box.tolist()))).astype(np.float16)
        corners = np.frombuffer(b"".join(known), np.int32).reshape(-1, 4)
        arrays = {"boxes": corners, "embeddings": np.array(list(known.values()))}
        seen.cache.write(model.kind, seen.file.digest, arrays)
    return known


def _whole(boxes: Floats, image: ImageRow | ImageFile) -> Ints:
    """In whole pixels, one at least, inside the image."""
    size = np.array([image.width, image.height])
    starts = np.clip(boxes[:, :2].round(), 0, size - 1)
    return np.hstack([starts, np.clip(boxes[:, 2:].round(), starts + 1, size)]).astype(np.int32)
