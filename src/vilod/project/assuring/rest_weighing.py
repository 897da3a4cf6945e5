"""The images that are left to label, weighed against the model's record on labelled ones."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import select

from vilod.core.arrays import Bools
from vilod.core.detections import Detections
from vilod.core.errors import VilodError
from vilod.core.vocabulary import OPEN
from vilod.learn.vouching import FEWEST_IMAGES, Risks, TrackRecord, Vouched, review_seconds
from vilod.project.assuring.assure_records import Offer, Offers
from vilod.project.classes import Classes
from vilod.project.learning.examples import Lesson, read_lesson
from vilod.project.learning.held_out import read_found
from vilod.project.library import Library
from vilod.store.schema import ImageRow

PRECISIONS = (0.8, 0.85, 0.9, 0.92, 0.94, 0.95, 0.96, 0.97, 0.98, 0.99, 0.995)
MAX_PREVIEWED = 3_000


@dataclass(frozen=True)
class Weighed:
    images: list[ImageRow]
    found: list[Detections]
    risks: Risks
    record: TrackRecord
    class_ids: list[int]

    def vouch(self, precision: float) -> Vouched:
        """A draft holds somebody's work, so it is never accepted."""
        free: Bools = np.array([i.state == "unlabeled" or i.vouched for i in self.images], bool)
        among_free = self.record.vouch(self.risks[free], precision)
        accepted = np.zeros(len(free), bool)
        accepted[free] = among_free.accepted
        return Vouched(accepted, among_free.precision, among_free.recall)


def left_to_label(library: Library) -> list[ImageRow]:
    """In the order of their digests, so that the first are a fair sample."""
    query = select(ImageRow).where(library.learnable(), ImageRow.state.in_(OPEN))
    with library.workspace.db.read() as session:
        return list(session.scalars(query.order_by(ImageRow.digest, ImageRow.id)))


def obstacle(lesson: Lesson, left: int) -> str | None:
    """Why there is nothing to vouch for, whatever the model."""
    holding = len({i.digest for i in lesson.images if len(lesson.labels[i.id].boxes)})
    if holding < FEWEST_IMAGES:
        return (
            f"Too few labels to vouch for any image: that takes {FEWEST_IMAGES} done images "
            f"with a box, and there are {holding}. Label {FEWEST_IMAGES - holding} more."
        )
    return None if left else "No image is left to label."


def weigh(library: Library, lesson: Lesson, images: list[ImageRow]) -> Weighed | None:
    """Those of the images that the model in use has seen. None while it has no record."""
    workspace = library.workspace
    limits = {known.id: known.threshold for known in Classes(workspace).all()}
    labels = lesson.labels | read_lesson(library, "val").labels  # These judge a full detector.
    with workspace.db.read() as session:
        held_out = read_found(workspace, session, list(labels), held_out=True)
        found = read_found(workspace, session, [image.id for image in images])
    if list(limits) != lesson.class_ids:
        raise VilodError("The classes changed just now. Try again.")
    truth = [labels[key] for key in held_out]
    if sum(len(each.boxes) > 0 for each in truth) < FEWEST_IMAGES:
        return None
    thresholds = np.array([np.inf if limit is None else limit for limit in limits.values()])
    record = TrackRecord.of(list(held_out.values()), truth, thresholds)
    images = [image for image in images if image.id in found]
    detections = [found[image.id] for image in images]
    return Weighed(images, detections, record.risks(detections), record, lesson.class_ids)


def read_offers(library: Library) -> Offers:
    """From the pre-labels that there are. It runs no model."""
    lesson, left = read_lesson(library), left_to_label(library)
    problem = obstacle(lesson, len(left))
    weighed = None if problem else weigh(library, lesson, left[:MAX_PREVIEWED])
    shown = {index for labels in lesson.labels.values() for index in labels.classes.tolist()}
    names = [known.name for known in Classes(library.workspace).all()]
    return Offers(
        images=len(left),
        weighed=len(weighed.images) if weighed else 0,
        obstacle=problem,
        unknown_classes=[name for index, name in enumerate(names) if index not in shown],
        precisions=list(PRECISIONS),
        offers=[_offer(weighed, p, len(left)) for p in PRECISIONS if weighed and weighed.images],
    )


def _offer(weighed: Weighed, precision: float, images: int) -> Offer:
    vouched, scale = weighed.vouch(precision), images / len(weighed.images)
    accepted, rest = round(vouched.accepted.sum() * scale), weighed.risks[~vouched.accepted]
    work = (float(column.sum() * scale) for column in (rest.boxes, rest.wrong, rest.missed))
    return Offer(
        precision=precision,
        accepted=accepted,
        queued=images - accepted,
        expected_precision=vouched.precision,
        expected_recall=vouched.recall,
        review_seconds=review_seconds(images - accepted, *work),
    )
