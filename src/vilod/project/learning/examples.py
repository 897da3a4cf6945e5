"""The pool's labels, in the form that a learner takes."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, select

from vilod.core.arrays import Floats
from vilod.core.detections import Labels
from vilod.core.errors import ImageError
from vilod.core.vocabulary import Split
from vilod.media.objects import is_present
from vilod.project.classes import ClassTable
from vilod.project.history import read_boxes
from vilod.project.library import Library
from vilod.project.seen import SeenImage
from vilod.project.stored_boxes import corners_of
from vilod.project.workspace import Workspace
from vilod.store.schema import BoxRow, ImageRow, ObjectRow


@dataclass(frozen=True)
class Lesson:
    """The labels as they stand at one moment."""

    images: list[ImageRow]
    labels: dict[int, Labels]
    class_ids: list[int]
    """The class behind each index in `labels`."""
    aliases: dict[int, int]
    """For every class id that ever was, its index."""
    detector: str | None
    """The key of the user's own detector. With other candidates, the same labels teach anew."""

    @property
    def boxes(self) -> int:
        return sum(len(self.labels[i.id].boxes) for i in self.images if i.state == "done")

    @property
    def fingerprint(self) -> str:
        revisions = [(image.id, image.digest, image.revision) for image in self.images]
        return _fingerprint(revisions, self.class_ids, self.detector)


def fingerprint_now(library: Library) -> str:
    """That of the lesson that a training would read, without reading any box."""
    query = select(ImageRow.id, ImageRow.digest, ImageRow.revision)
    query = query.where(library.learnable(), _teaching(drafts=True))
    with library.workspace.db.read() as session:
        revisions = [tuple(row) for row in session.execute(query)]
        class_ids = list(ClassTable(library.workspace, session).names)
        detector = library.workspace.row(session).detector.get("key")
    return _fingerprint(sorted(revisions, key=itemgetter(1, 0)), class_ids, detector)


def has_boxes(library: Library) -> bool:
    """In done images. Without one, nothing says what is background."""
    box = select(BoxRow.id).filter_by(image_id=ImageRow.id, ignore=False).exists()
    query = select(ImageRow.id).where(library.learnable(), _teaching(drafts=False), box)
    with library.workspace.db.read() as session:
        return session.scalar(query.limit(1)) is not None


def read_lesson(library: Library, split: Split = "pool", *, drafts: bool = False) -> Lesson:
    """The done images. The other splits than the pool are for scoring alone.

    `drafts` adds those with accepted or rejected objects, as checked for no class.
    """
    chosen = library.learnable() if split == "pool" else library.readable()
    return lesson_of(library.workspace, chosen & (ImageRow.split == split), drafts=drafts)


def lesson_of(workspace: Workspace, chosen: ColumnElement[bool], *, drafts: bool = False) -> Lesson:
    with workspace.db.read() as session:
        query = select(ImageRow).where(chosen, _teaching(drafts))
        images = list(session.scalars(query.order_by(ImageRow.digest, ImageRow.id)))
        refused = select(ObjectRow.__table__).filter_by(verdict="rejected")
        rejected = defaultdict(list)
        for row in session.execute(refused.join(ImageRow).filter_by(state="draft")).mappings():
            rejected[row["image_id"]].append(dict(row))
        boxes = read_boxes(session, [image.id for image in images])
        table = ClassTable(workspace, session)
        unchecked, detector = table.unchecked(), workspace.row(session).detector.get("key")
    class_ids = list(table.names)
    index = {old: class_ids.index(new) for old, new in table.aliases.items()}
    labels = {}
    for image in images:
        done = image.state == "done"
        objects = [
            b for b in boxes[image.id] if not b["ignore"] and (done or b["origin"] != "model")
        ]
        labels[image.id] = Labels(
            boxes=corners_of(objects, np.float32),
            classes=np.array([index[box["class_id"]] for box in objects], np.int64),
            ignored=corners_of((box for box in boxes[image.id] if box["ignore"]), np.float32),
            checked=~np.isin(class_ids, unchecked.get(image.checklist_id or 0, [])) & done,
            rejected=corners_of(rejected[image.id], np.float32),
        )
    return Lesson(images, labels, class_ids, index, detector)


def embedding_if_present(image: SeenImage) -> Floats:
    """A learner may need new views of an image, so its file must still be there."""
    if not is_present(image.file.path):
        raise ImageError(f"{image.file.path} is no longer there.")
    return image.embedding()


def _teaching(drafts: bool) -> ColumnElement[bool]:
    judged = select(ObjectRow.image_id).where(ObjectRow.verdict.in_(["accepted", "rejected"]))
    done = ImageRow.state == "done"
    return done | ((ImageRow.state == "draft") & ImageRow.id.in_(judged)) if drafts else done


def _fingerprint(
    revisions: list[tuple[Any, ...]], class_ids: list[int], detector: str | None
) -> str:
    return hashlib.sha256(repr((revisions, class_ids, detector)).encode()).hexdigest()
