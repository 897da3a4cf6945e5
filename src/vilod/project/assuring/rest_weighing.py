"""The images that are left to label, weighed against the model's record on labelled ones."""

from dataclasses import dataclass

import numpy as np

from vilod.core.arrays import Bools
from vilod.core.detections import Detections
from vilod.core.errors import VilodError
from vilod.core.vocabulary import OPEN
from vilod.learn.vouching import FEWEST_IMAGES, Risks, TrackRecord, Vouched, review_seconds
from vilod.project.assuring.assure_records import Offer, Offers
from vilod.project.class_list import Classes
from vilod.project.history import chunks
from vilod.project.learning.examples import Lesson, read_lesson
from vilod.project.learning.held_out import read_found
from vilod.project.library import Library
from vilod.store.columns import Columns

PRECISIONS = (0.8, 0.85, 0.9, 0.92, 0.94, 0.95, 0.96, 0.97, 0.98, 0.99, 0.995)
MAX_PREVIEWED = 3_000


@dataclass(frozen=True)
class Weighed:
    ids: list[int]
    free: Bools
    """A draft holds somebody's work, so it is never accepted."""
    shown: list[Detections]
    """Each image's pre-labels."""
    risks: Risks
    record: TrackRecord
    class_ids: list[int]

    def vouch(self, precision: float) -> Vouched:
        free = self.free
        among_free = self.record.vouch(self.risks[free], precision)
        accepted = np.zeros(len(free), bool)
        accepted[free] = among_free.accepted
        return Vouched(accepted, among_free.precision, among_free.recall)


def count_left(library: Library) -> int:
    return int(_left(library.workspace.columns()).sum())


def _left(columns: Columns) -> Bools:
    return columns.learnable & columns.in_state(*OPEN)


def obstacle(lesson: Lesson, left: int) -> str | None:
    """Why there is nothing to vouch for, whatever the model."""
    holding = len({i.digest for i in lesson.images if len(lesson.labels[i.id].boxes)})
    if holding < FEWEST_IMAGES:
        return (
            f"Too few labels to vouch for any image: that takes {FEWEST_IMAGES} done images "
            f"with a box, and there are {holding}. Label {FEWEST_IMAGES - holding} more."
        )
    return None if left else "No image is left to label."


def weigh(library: Library, lesson: Lesson, most: int | None = None) -> Weighed | None:
    """The images that are left, and that the model in use has seen. None while it has no record."""
    workspace = library.workspace
    limits = {known.id: known.threshold for known in Classes(workspace).all()}
    labels = lesson.labels | read_lesson(library, "val").labels  # These judge a full detector.
    with workspace.db.read() as session:
        held_out = read_found(workspace, session, list(labels), held_out=True)
    if list(limits) != lesson.class_ids:
        raise VilodError("The classes changed just now. Try again.")
    truth = [labels[key] for key in held_out]
    if sum(len(each.boxes) > 0 for each in truth) < FEWEST_IMAGES:
        return None
    thresholds = np.array([np.inf if limit is None else limit for limit in limits.values()])
    record = TrackRecord.of(list(held_out.values()), truth, thresholds)
    columns, ids, risks, shown = workspace.columns(), [], [record.risks([])], []
    with workspace.db.read() as session:
        seen = _left(columns) & (columns.version == workspace.row(session).model_version)
        # A part at a time, as the faint detections of a large pool would not fit in memory.
        for part in chunks(columns.id[columns.first(seen, most or len(columns))].tolist()):
            found = read_found(workspace, session, part)
            ids += (there := [key for key in part if key in found])
            risks.append(record.risks([found[key] for key in there]))
            shown += [found[key].above(thresholds) for key in there]
    free = (columns.in_state("unlabeled") | columns.vouched)[columns.rows(ids)]
    joined = Risks(*np.hstack([list(vars(part).values()) for part in risks]))
    return Weighed(ids, free, shown, joined, record, lesson.class_ids)


def read_offers(library: Library) -> Offers:
    """From the pre-labels that there are. It runs no model."""
    lesson, left = read_lesson(library), count_left(library)
    problem = obstacle(lesson, left)
    weighed = None if problem else weigh(library, lesson, MAX_PREVIEWED)
    shown = {index for labels in lesson.labels.values() for index in labels.classes.tolist()}
    names = [known.name for known in Classes(library.workspace).all()]
    return Offers(
        images=left,
        weighed=len(weighed.ids) if weighed else 0,
        obstacle=problem,
        unknown_classes=[name for index, name in enumerate(names) if index not in shown],
        precisions=list(PRECISIONS),
        offers=[_offer(weighed, p, left) for p in PRECISIONS if weighed and weighed.ids],
    )


def _offer(weighed: Weighed, precision: float, images: int) -> Offer:
    vouched, scale = weighed.vouch(precision), images / len(weighed.ids)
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
