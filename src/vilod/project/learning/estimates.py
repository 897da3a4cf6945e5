"""A new model's quality, from its held-out detections."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import select

from vilod.core.arrays import Floats
from vilod.core.detections import Detections
from vilod.core.vocabulary import OPEN
from vilod.learn.base import Example
from vilod.learn.representation import copies
from vilod.project.library import Library
from vilod.project.records import Estimate
from vilod.select.mean_confidence import mean_confidence
from vilod.store.schema import ImageRow, PredictionRow


def estimates(
    library: Library,
    examples: Sequence[Example],
    held_out: list[Detections],
    thresholds: Floats,
    class_ids: list[int],
    reweigh: bool,
) -> tuple[Estimate | None, dict[int, Estimate]]:
    """Reweighing takes the pool's confidences, which are at hand for the fast learner alone."""
    from vilod.learn.metrics import estimate

    if not held_out:
        return None, {}
    labels = [example.labels for example in examples]
    groups = np.array([example.group for example in examples])
    min_score = library.workspace.settings().min_score
    confidence = np.array([mean_confidence(found.scores, min_score) for found in held_out])
    rest = select(PredictionRow.confidence).join(ImageRow)
    with library.workspace.db.read() as session:
        unlabeled = session.scalars(rest.where(library.learnable(), ImageRow.state.in_(OPEN))).all()
    counted = copies(confidence, np.array(unlabeled if reweigh else []))
    overall, by_class = estimate(held_out, labels, thresholds, groups, counted)
    return Estimate(**vars(overall)), {
        class_ids[index]: Estimate(**vars(value)) for index, value in by_class.items()
    }
