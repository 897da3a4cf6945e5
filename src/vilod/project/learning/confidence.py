"""How sure the model is of each class, in the images that are still to be labelled."""

from itertools import chain
from typing import NamedTuple

import numpy as np
from sqlalchemy import select

from vilod.core.arrays import Floats, Ints
from vilod.core.vocabulary import OPEN
from vilod.project.classes import ClassTable
from vilod.project.history import chunks
from vilod.project.learning.reports import Confidence, Confidences
from vilod.project.learning.stored_detections import unpack_detections
from vilod.project.library import Library
from vilod.store.schema import PredictionRow

SAMPLE = 2_000
"""Images behind the plot, which the page asks for at every change of the pre-labels."""
MAX_LISTED = 20_000


class _Scores(NamedTuple):
    images: int
    image_ids: Ints
    class_ids: Ints
    scores: Floats


class Certainty:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._workspace = library.workspace

    def by_class(self) -> Confidences:
        """A box plot for each class that has detections from `min_score` on."""
        found = self._read(SAMPLE)
        return Confidences(
            images=found.images,
            classes=[
                box_plot(key, found.scores[found.class_ids == key])
                for key in np.unique(found.class_ids).tolist()
            ],
        )

    def images_with(self, class_id: int, low: float = 0, high: float = 1) -> list[int]:
        """The images with a detection of this class between two scores, least sure first."""
        with self._workspace.db.read() as session:
            class_id = ClassTable(self._workspace, session).row(class_id).id
        found = self._read(MAX_LISTED)
        chosen = (found.class_ids == class_id) & (found.scores >= low) & (found.scores <= high)
        order = np.argsort(found.scores[chosen], kind="stable")
        return list(dict.fromkeys(found.image_ids[chosen][order].tolist()))

    def _read(self, limit: int) -> _Scores:
        columns = self._workspace.columns()
        waiting = columns.learnable & columns.in_state(*OPEN)
        query = select(PredictionRow.image_id, PredictionRow.detections)
        least = self._workspace.settings().min_score
        with self._workspace.db.read() as session:
            aliases = ClassTable(self._workspace, session).aliases
            today = np.zeros(max(aliases, default=0) + 1, np.int64)
            today[list(aliases)] = list(aliases.values())
            image_ids: list[int] = []
            class_ids: list[Ints] = [today[:0]]
            scores: list[Floats] = [np.empty(0)]
            scored = columns.scored(self._workspace.row(session).model_version)
            sample = columns.id[columns.first(waiting & scored, limit)].tolist()
            parts = (query.where(PredictionRow.image_id.in_(part)) for part in chunks(sample))
            for image_id, blob in chain.from_iterable(map(session.execute, parts)):
                found, known = unpack_detections(blob)
                kept = found.scores >= least
                image_ids.append(image_id)
                class_ids.append(known[found.classes[kept]])
                scores.append(found.scores[kept])
        owners = np.repeat(np.array(image_ids, np.int64), [len(part) for part in scores[1:]])
        return _Scores(
            len(image_ids), owners, today[np.concatenate(class_ids)], np.concatenate(scores)
        )


def box_plot(class_id: int, scores: Floats) -> Confidence:
    low, median, high = np.quantile(scores, [0.25, 0.5, 0.75]).tolist()
    reach = 1.5 * (high - low)
    near = (scores >= low - reach) & (scores <= high + reach)
    return Confidence(
        class_id=class_id,
        boxes=len(scores),
        least=min(low, scores[near].min()),
        q1=low,
        median=median,
        q3=high,
        most=max(high, scores[near].max()),
        outliers=np.unique(scores[~near].round(2)).tolist(),
    )
