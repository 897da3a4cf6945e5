"""Ranks and classes a general detector's boxes with two linear models."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from vilod.core import boxes as geometry
from vilod.core.arrays import Arrays, Floats, Ints, unit_rows
from vilod.core.detections import Detections
from vilod.core.parallel import each
from vilod.core.progress import Progress
from vilod.learn.base import Example, Needs, Seen, Start, Trained


@dataclass(frozen=True)
class FastModel:
    kinds: Floats
    foreground: Floats
    thresholds: Floats
    needs: Needs = Needs()

    def predict(self, images: Sequence[Seen]) -> list[Detections]:
        found = []
        for image in images:
            proposals = image.proposals()
            looks = np.pad(unit_rows(proposals.looks), ((0, 0), (0, 1)), constant_values=1)
            kinds = softmax(looks @ self.kinds, axis=1)
            foreground = softmax(looks @ self.foreground, axis=1)[:, 1]
            scores = proposals.objectness * foreground**0.2 * kinds.max(axis=1) ** 0.1
            boxes = proposals.boxes * np.tile(image.size, 2)
            kept = geometry.suppress(geometry.iou(boxes, boxes), scores, 0.7)
            found.append(Detections(boxes, kinds.argmax(axis=1), scores, kinds)[kept])
        return found

    def arrays(self) -> Arrays:
        return {"kinds": self.kinds, "foreground": self.foreground, "thresholds": self.thresholds}


class FastLearner:
    def fit(
        self, examples: Sequence[Example], start: Start | None, seed: int, progress: Progress
    ) -> Trained:
        step = "Indexing labelled images"
        proposals = list(each(lambda e: e.image.proposals(), examples, step, progress))
        targets = []
        for example, found in zip(examples, proposals, strict=True):
            boxes = found.boxes * np.tile(example.image.size, 2)
            overlaps = geometry.iou(boxes, example.labels.boxes)
            overlaps = np.pad(overlaps, ((0, 0), (0, 1)), constant_values=0.5)
            targets.append(np.append(example.labels.classes, -1)[overlaps.argmax(axis=1)])
        looks = unit_rows(np.vstack([found.looks for found in proposals]))
        classes, count = np.concatenate(targets), len(examples[0].labels.checked)
        objects = classes >= 0
        model = FastModel(
            _linear(looks[objects], classes[objects], count),
            _linear(looks, objects.astype(int), 2),
            np.full(count, 0.7),
        )
        return Trained(model, None, "general detector", warm_started=False)

    def load(self, arrays: Arrays) -> FastModel:
        return FastModel(arrays["kinds"], arrays["foreground"], arrays["thresholds"])


def _linear(features: Floats, targets: Ints, count: int) -> Floats:
    weights = np.zeros((features.shape[1] + 1, count))
    present = np.unique(targets)
    weights[-1] = np.where(np.isin(np.arange(count), present), 0, -30)
    if len(present) > 1:
        fitted = LogisticRegression(C=10, max_iter=200).fit(features, targets)
        weights[:, present[-len(fitted.coef_) :]] = np.vstack([fitted.coef_.T, fitted.intercept_])
    return weights


LEARNER = FastLearner()
