"""The confusion matrix of a model version, from held-out detections."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from vilod.core.arrays import Floats
from vilod.core.detections import Detections
from vilod.learn.confusion import pair
from vilod.project.learning.examples import Lesson
from vilod.project.learning.reports import Confusion

MAX_EXAMPLES = 48
"""For each cell. Every version keeps its own, and there is a version for nearly every label."""


def tally(
    lesson: Lesson, held_out: Mapping[int, Detections], thresholds: Floats
) -> list[dict[str, Any]]:
    """The cells that hold a box, in the shape of `Confusion`. `held_out` is by image id."""
    counts: Counter[tuple[int, int]] = Counter()
    examples: dict[tuple[int, int], list[dict[str, Any]]] = defaultdict(list)
    for image_id, found in held_out.items():
        pairs = pair(found.above(thresholds), lesson.labels[image_id])
        cells = list(zip(pairs.true.tolist(), pairs.predicted.tolist(), strict=True))
        counts.update(cells)
        for cell in set(cells):
            if len(examples[cell]) < MAX_EXAMPLES:
                x1, y1, x2, y2 = map(round, pairs.boxes[cells.index(cell)].tolist())
                examples[cell].append(
                    {"image_id": image_id, "x1": x1, "y1": y1, "x2": x2, "y2": y2}
                )
    ids = [*lesson.class_ids, None]  # `BACKGROUND` is the index of the last.
    return [
        {"true": ids[t], "predicted": ids[p], "boxes": boxes, "examples": examples[t, p]}
        for (t, p), boxes in sorted(counts.items())
    ]


def as_of_today(stored: Sequence[dict[str, Any]], aliases: Mapping[int, int]) -> list[Confusion]:
    """The cells, with those of classes that were merged since put together."""
    cells: dict[tuple[int | None, int | None], Confusion] = {}
    for row in stored:
        true, predicted = aliases.get(row["true"]), aliases.get(row["predicted"])
        cell = Confusion.model_validate(row | {"true": true, "predicted": predicted})
        if same := cells.get((true, predicted)):
            cell.boxes += same.boxes
            cell.examples = list({e.image_id: e for e in same.examples + cell.examples}.values())
        cells[true, predicted] = cell
    return list(cells.values())
