"""The done images of the pool, in the form that a learner takes."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import select

from vilod.core.arrays import Floats
from vilod.core.detections import Labels
from vilod.core.errors import ImageError
from vilod.core.vocabulary import Split
from vilod.project.classes import ClassTable
from vilod.project.history import read_boxes
from vilod.project.library import Library
from vilod.project.seen import SeenImage
from vilod.store.schema import ImageRow


@dataclass(frozen=True)
class Lesson:
    """The labels as they stand at one moment."""

    images: list[ImageRow]
    labels: dict[int, Labels]
    class_ids: list[int]
    """The class behind each index in `labels`."""
    aliases: dict[int, int]
    """For every class id that ever was, its index."""

    @property
    def boxes(self) -> int:
        return sum(len(labels.boxes) for labels in self.labels.values())

    @property
    def fingerprint(self) -> str:
        revisions = [(image.id, image.digest, image.revision) for image in self.images]
        return hashlib.sha256(repr((revisions, self.class_ids)).encode()).hexdigest()


def read_lesson(library: Library, split: Split = "pool") -> Lesson:
    """The other splits are for scoring alone."""
    chosen = library.learnable() if split == "pool" else library.readable()
    with library.workspace.db.read() as session:
        done = select(ImageRow).where(chosen).filter_by(split=split, state="done")
        images = list(session.scalars(done.order_by(ImageRow.digest, ImageRow.id)))
        boxes = read_boxes(session, [image.id for image in images])
        table = ClassTable(library.workspace, session)
        unchecked = table.unchecked()
    class_ids = list(table.names)
    index = {old: class_ids.index(new) for old, new in table.aliases.items()}
    labels = {}
    for image in images:
        objects = [box for box in boxes[image.id] if not box["ignore"]]
        labels[image.id] = Labels(
            boxes=_corners(objects),
            classes=np.array([index[box["class_id"]] for box in objects], np.int64),
            ignored=_corners([box for box in boxes[image.id] if box["ignore"]]),
            checked=~np.isin(class_ids, unchecked.get(image.checklist_id or 0, [])),
        )
    return Lesson(images, labels, class_ids, index)


def embedding_if_present(image: SeenImage) -> Floats:
    """A learner may need new views of an image, so its file must still be there."""
    if not image.file.path.is_file():
        raise ImageError(f"{image.file.path} is no longer there.")
    return image.embedding()


def _corners(boxes: list[dict[str, Any]]) -> Floats:
    corners = [(box["x1"], box["y1"], box["x2"], box["y2"]) for box in boxes]
    return np.array(corners, np.float32).reshape(-1, 4)
