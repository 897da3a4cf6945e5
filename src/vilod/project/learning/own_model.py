"""The user's detector as a model version, which has learned nothing here."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vilod.core.arrays import Arrays, Floats, Ints
from vilod.core.detections import Detections
from vilod.core.progress import silent
from vilod.learn.base import Needs, Seen
from vilod.learn.own.detector import About, OwnDetector
from vilod.learn.own.naming import translated
from vilod.project.seen import SeenImage

OWN = "own"
"""Stands in such a version for the learner's name."""


@dataclass(frozen=True)
class OwnModel:
    detector: OwnDetector
    classes: Ints
    """For each of the detector's classes, its place among the model's, or -1."""
    thresholds: Floats

    @property
    def needs(self) -> Needs:
        # The proposals are its detections, so the first training finds them in the cache.
        return Needs()

    def predict(self, images: Sequence[Seen]) -> list[Detections]:
        return [translated(self._detect(i), self.classes, len(self.thresholds)) for i in images]

    def arrays(self) -> Arrays:
        about = np.frombuffer(json.dumps(vars(self.detector.about)).encode(), np.uint8)
        return {"about": about, "classes": self.classes, "thresholds": self.thresholds}

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        about = About(**json.loads(arrays["about"].tobytes()))
        return cls(OwnDetector(about, silent), arrays["classes"], arrays["thresholds"])

    def _detect(self, image: Seen) -> Detections:
        assert isinstance(image, SeenImage)
        return image.detected(self.detector)
