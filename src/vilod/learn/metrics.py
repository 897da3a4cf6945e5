"""COCO metrics of detections against labels, with their spread."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from faster_coco_eval import COCO, COCOeval_faster

from vilod.core import boxes as geometry
from vilod.core.arrays import Bools, Floats, Ints
from vilod.core.detections import Detections, Labels

NAMES = ("map", "map50", "map75", "ar1", "ar10", "precision", "recall")
PARTS = 8


@dataclass(frozen=True)
class Measured:
    metrics: dict[str, float]
    spread: dict[str, float]
    boxes: int


def judge(found: Detections, truth: Labels) -> tuple[Floats, Bools]:
    """Each detection's IoU with its object (0 if it is wrong), and whether it can be judged."""
    overlaps = geometry.iou(found.boxes, truth.boxes) * (found.classes[:, None] == truth.classes)
    matches = geometry.match(overlaps, found.scores, 0.5)
    right, fit = matches >= 0, np.zeros(len(found))
    fit[right] = overlaps[right, matches[right]]
    excused = ~truth.checked[found.classes] | (
        geometry.share_inside(found.boxes, truth.ignored) >= 0.5
    )
    return fit, right | ~excused


def evaluate(found: Sequence[Detections], truth: Sequence[Labels], thresholds: Floats) -> Floats:
    """A row for each class, a column for each of `NAMES`. NaN for a class without boxes."""
    return _Evaluation(found, truth, thresholds).of(np.arange(len(truth)))


def estimate(
    found: Sequence[Detections],
    truth: Sequence[Labels],
    thresholds: Floats,
    groups: Ints,
    copies: Ints,
) -> tuple[Measured, dict[int, Measured]]:
    """The metrics over all classes, and for each class that has boxes.

    Each image counts as often as `copies` says. The spread is a jackknife standard error: each
    eighth of the groups is left out in turn.
    """
    images = np.arange(len(truth)).repeat(copies).tolist()
    evaluation = _Evaluation([found[i] for i in images], [truth[i] for i in images], thresholds)
    parts = np.unique(groups, return_inverse=True)[1][images] % PARTS
    whole = evaluation.of(np.arange(len(images)))
    partial = np.array([evaluation.of(np.flatnonzero(parts != p)) for p in np.unique(parts)])
    partial = np.where(np.isnan(partial), whole, partial)
    counts = np.bincount(np.concatenate([t.classes for t in truth]), minlength=len(thresholds))

    holding = np.bincount(np.concatenate([np.unique(t.classes) for t in truth]))

    def measured(classes: Ints) -> Measured:
        value = whole[classes].mean(axis=0)
        spread = partial[:, classes].mean(axis=1).std(axis=0) * np.sqrt(len(partial) - 1)
        # A few images that all agree prove little: the next could move a class by one's share.
        spread = np.hypot(spread, np.linalg.norm(0.5 / (holding[classes] + 1)) / len(classes))
        named = (dict(zip(NAMES, row.tolist(), strict=True)) for row in (value, spread))
        return Measured(next(named), next(named), int(counts[classes].sum()))

    present = np.flatnonzero(counts)
    return measured(present), {int(c): measured(np.array([c])) for c in present}


class _Evaluation:
    def __init__(
        self, found: Sequence[Detections], truth: Sequence[Labels], thresholds: Floats
    ) -> None:
        count = len(thresholds)
        self._counts = np.zeros((len(truth), 3, count))  # Right, given and true, by image.
        true_rows: list[dict[str, Any]] = []
        found_rows: list[dict[str, Any]] = []
        for image, (detections, labels) in enumerate(zip(found, truth, strict=True)):
            fit, judged = judge(detections, labels)
            given = judged & (detections.scores >= thresholds[detections.classes])
            counted = (
                detections.classes[(fit > 0) & given],
                detections.classes[given],
                labels.classes,
            )
            self._counts[image] = [np.bincount(classes, minlength=count) for classes in counted]
            kept = detections[judged]
            true_rows += _rows(image, labels.boxes, labels.classes, np.ones(len(labels.boxes)))
            found_rows += _rows(image, kept.boxes, kept.classes, kept.scores)
        true_set, found_set = (_coco(rows, len(truth), count) for rows in (true_rows, found_rows))
        self._evaluator = COCOeval_faster(
            true_set, found_set, "bbox", print_function=lambda *_: None
        )
        self._evaluator.params.areaRng = [[0, np.inf]]
        self._evaluator.params.areaRngLbl = ["all"]
        # COCO's limit of 100 detections an image would cap the recall in crowded images.
        most = max((len(labels.boxes) for labels in truth), default=0)
        self._evaluator.params.maxDets = [1, 10, max(100, 2 * most)]

    def of(self, images: Ints) -> Floats:
        right, given, true = self._counts[images].sum(axis=0)
        table = np.full((len(true), len(NAMES)), np.nan)
        if true.any():
            self._evaluator.params.imgIds = (images + 1).tolist()
            self._evaluator.evaluate()
            self._evaluator.accumulate()
            precision = self._evaluator.eval["precision"][:, :, :, 0, -1].mean(axis=1)
            recall = self._evaluator.eval["recall"][:, :, 0].mean(axis=0)
            columns = [precision.mean(axis=0), precision[0], precision[5], *recall[:, :2].T]
            columns += [right / np.maximum(given, 1), right / np.maximum(true, 1)]
            table[true > 0] = np.column_stack(columns)[true > 0]
        return table


def _rows(image: int, boxes: Floats, classes: Ints, scores: Floats) -> list[dict[str, Any]]:
    corners = np.hstack([boxes[:, :2], geometry.sizes(boxes)]).tolist()
    return [
        {"image_id": image + 1, "category_id": c + 1, "bbox": b, "area": b[2] * b[3], "score": s}
        for b, c, s in zip(corners, classes.tolist(), scores.tolist(), strict=True)
    ]


def _coco(rows: list[dict[str, Any]], images: int, classes: int) -> Any:
    for number, row in enumerate(rows, 1):
        row |= {"id": number, "iscrowd": 0}
    return COCO(
        {
            "images": [{"id": image + 1} for image in range(images)],
            "categories": [{"id": index + 1} for index in range(classes)],
            "annotations": rows,
        },
        print_function=lambda *_: None,
    )
