"""Words answered from the general detector's own classes."""

import json
from collections.abc import Sequence

import numpy as np
import scipy

from vilod.models.hub import Weights
from vilod.models.words.base import Hits, Scene
from vilod.models.words.vocabulary import COCO_NUMBERS, NEVER_LABELLED, classes_meant, spellings

NARROWER = 0.7
"""A word beats a wider one, as “zebra” does “animal”, if it has this share of that one's score."""


class DetectorFinder:
    confidence = 0.5

    def __init__(self, model: str, weights: Weights) -> None:
        self.name = f"Built-in detector ({model})"
        labels = json.loads((weights.folder / "config.json").read_bytes()).get("id2label", {})
        unknown = {"n/a", *(NEVER_LABELLED if len(labels) == COCO_NUMBERS else ())}
        named = {spellings(name)[0]: int(number) for number, name in labels.items()}
        self._columns = {name: named[name] for name in sorted(named.keys() - unknown)}

    def meaning(self, word: str) -> list[str]:
        return classes_meant(word, self._columns)

    def find(self, scene: Scene, words: Sequence[str]) -> Hits:
        queries = scene.queries()
        chances = scipy.special.softmax(queries.logits, axis=1)
        columns = [[self._columns[name] for name in self.meaning(word)] for word in words]
        scores = np.column_stack([chances[:, each].sum(axis=1) for each in columns])
        top, widths = scores.max(axis=1, keepdims=True), np.array([len(c) for c in columns])
        widths = np.where(scores >= NARROWER * top, widths, np.inf)
        scores *= widths == widths.min(axis=1, keepdims=True)
        return Hits.best(queries.boxes * np.tile(scene.size, 2), scores, scene.size)
