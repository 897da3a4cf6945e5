"""Where a run of “Label the rest” stands: its queue, and the check of its labels."""

import numpy as np
from sqlalchemy import func, select

from vilod.core.arrays import Floats
from vilod.core.vocabulary import OPEN
from vilod.learn.intervals import CONFIDENCE, share_interval
from vilod.learn.vouching import review_seconds, tally
from vilod.project.assuring.assure_records import Check, Interval, Queued, Run
from vilod.project.classes import ClassTable
from vilod.project.learning.examples import lesson_of
from vilod.project.learning.stored_detections import in_classes_of_today
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, RunImageRow, RunRow

MAX_LISTED = 500


def read_run(workspace: Workspace) -> Run | None:
    joined = select(func.count()).select_from(RunImageRow).join(ImageRow)
    accepted, waiting = RunImageRow.accepted, ~RunImageRow.accepted & ImageRow.state.in_(OPEN)
    waiting &= ImageRow.problem.is_(None)
    work = RunImageRow.boxes, RunImageRow.wrong, RunImageRow.missed
    sums = [func.coalesce(func.sum(column), 0) for column in work]
    with workspace.db.read() as session:
        run = session.get(RunRow, workspace.id)
        if run is None:
            return None
        images, boxes = session.execute(joined.add_columns(sums[0]).where(accepted)).one()
        left, *to_do = session.execute(joined.add_columns(*sums).where(waiting)).one()
        queue = select(RunImageRow).join(ImageRow).where(waiting).order_by(RunImageRow.place)
        first = session.scalars(queue.limit(MAX_LISTED)).all()
        standing = session.scalars(joined.where(ImageRow.vouched)).one()
        queued = session.scalars(joined.where(~accepted)).one()
    return Run(
        precision=run.precision,
        model_version=run.model_version,
        expected_precision=run.expected_precision,
        expected_recall=run.expected_recall,
        accepted=images,
        boxes=boxes,
        standing=standing,
        queued=queued,
        waiting=left,
        queue=[Queued(id=row.image_id, reason=row.reason) for row in first],
        review_seconds=review_seconds(left, *to_do),
        check=_check(workspace, run.sample),
    )


def _check(workspace: Workspace, size: int) -> Check:
    """Compares the labels as they were accepted with those that a person has finished since."""
    drawn = RunImageRow.accepted & (RunImageRow.place < size)
    lesson = lesson_of(workspace, ImageRow.id.in_(select(RunImageRow.image_id).where(drawn)))
    query = select(ImageRow.id, ImageRow.state, ImageRow.problem, RunImageRow.detections)
    with workspace.db.read() as session:
        table = ClassTable(workspace, session)
        rows = session.execute(query.join(RunImageRow).where(drawn).order_by("place")).all()
    counts = [
        tally(in_classes_of_today(row.detections, table), lesson.labels[row.id])
        for row in rows
        if row.id in lesson.labels
    ]
    right, given, true = np.array(counts, float).reshape(-1, 3).T
    waiting = [row.id for row in rows if row.state in OPEN and not row.problem]
    return Check(
        size=len(rows),
        checked=len(counts),
        skipped=len(rows) - len(counts) - len(waiting),
        waiting=waiting,
        confidence=CONFIDENCE,
        precision=_interval(right, given),
        recall=_interval(right, true),
    )


def _interval(right: Floats, boxes: Floats) -> Interval | None:
    if not boxes.any():
        return None
    value, low, high = share_interval(right, boxes)
    return Interval(value=value, low=low, high=high)
