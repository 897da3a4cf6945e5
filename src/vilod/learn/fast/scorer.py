"""Ranks the candidates of all sources on one scale, learned from held-out images."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

import numpy as np
from scipy.special import expit, log_softmax, logit

from vilod.core import boxes as geometry
from vilod.core.arrays import Arrays, Floats, nested, section
from vilod.core.detections import Detections, Labels
from vilod.learn.fast.candidates import Candidates, tightness
from vilod.learn.fast.odds import fit_odds
from vilod.learn.metrics import judge

Offered = Mapping[str, Candidates]
"""One image's candidates, by source."""

CONTEXT_PRIOR = np.array([1.1, -1.4, -1.2, 0.4, 0.7, 0.3])
"""Weights of `_context`'s columns until labels say otherwise."""
CALIBRATION_PRIOR = np.array([1.2, 1.3])
FIRMNESS = 8.0
TRUST = (0.0, 0.25, 0.5, 1.0, 2.0)
"""The weights tried for each opinion on a box's class."""
SAME_BOX = 0.8
SAME_OBJECT = 0.6
MIN_SCORE = 1e-3


@dataclass(frozen=True)
class Source:
    """How one source's candidates are read."""

    trust: Floats
    """The weight of each opinion on the class."""
    own: Floats
    """A bias and a weight for each cue, for a first ranking. Not learned."""
    weights: Floats
    """As `own`, followed by weights for the box's context."""
    same_object: Floats
    """The IoU from which two of its boxes of one class are one object."""

    @classmethod
    def prior(
        cls, opinions: int, own: Floats, same_object: float, context: Floats = CONTEXT_PRIOR
    ) -> Self:
        trust = np.full(opinions, 1 / opinions)
        return cls(trust, own, np.append(own, context), np.array(same_object))


@dataclass(frozen=True)
class Scorer:
    sources: dict[str, Source]
    calibration: Floats
    """From a box's expected tightness to the chance that it is right at IoU 0.5."""

    def fit(self, offered: Sequence[Offered], truth: Sequence[Labels]) -> Scorer:
        """Moves the weights from their present values towards what these images show."""
        trusting = {
            name: replace(
                source, trust=_best_trust([o[name] for o in offered], truth, source.trust)
            )
            for name, source in self.sources.items()
        }
        read = [replace(self, sources=trusting)._read(image) for image in offered]
        sources = {}
        for name, source in trusting.items():
            cues, targets = [], []
            for image, labels in zip(read, truth, strict=True):
                found, rows = image[name]
                fit, judged = judge(found, labels)
                cues.append(rows[judged])
                targets.append(tightness(fit[judged]))
            weights = fit_odds(np.vstack(cues), np.concatenate(targets), source.weights, FIRMNESS)
            sources[name] = replace(source, weights=weights)

        uncalibrated = Scorer(sources, np.array([0.0, 1.0]))
        scores, right = [], []
        for image, labels in zip(read, truth, strict=True):
            found = uncalibrated._merge(image)
            fit, judged = judge(found, labels)
            scores.append(found.scores[judged])
            right.append(fit[judged] > 0)
        odds = _odds(np.concatenate(scores))
        line = np.column_stack([np.ones_like(odds), odds])
        calibration = fit_odds(line, np.concatenate(right) * 1.0, self.calibration, FIRMNESS)
        return Scorer(sources, np.maximum(calibration, [-np.inf, 0.3]))

    def detect(self, offered: Offered) -> Detections:
        return self._merge(self._read(offered))

    def arrays(self) -> Arrays:
        rows = nested(**{name: vars(source) for name, source in self.sources.items()})
        return rows | {"calibration": self.calibration}

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        names = sorted(key.removesuffix(".trust") for key in arrays if key.endswith(".trust"))
        sources = {name: Source(**section(arrays, name)) for name in names}
        return cls(sources, arrays["calibration"])

    def _read(self, offered: Offered) -> dict[str, tuple[Detections, Floats]]:
        """Each source's distinct boxes in their first ranking, with all cues."""
        ranked = {name: _rank(offered[name], source) for name, source in self.sources.items()}
        read = {}
        for name, (found, cues) in ranked.items():
            others = [other for key, (other, _) in ranked.items() if key != name]
            read[name] = found, np.hstack([cues, _context(found, others)])
        return read

    def _merge(self, read: Mapping[str, tuple[Detections, Floats]]) -> Detections:
        parts = [
            replace(found, scores=cues @ self.sources[name].weights)
            for name, (found, cues) in sorted(read.items())
        ]
        found = Detections.join(parts)
        origin = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        overlaps = geometry.iou(found.boxes, found.boxes) * (origin[:, None] != origin)
        found = found[geometry.suppress(overlaps, found.scores, SAME_OBJECT)]  # ty: ignore[invalid-argument-type]
        found = replace(found, scores=expit(self.calibration @ [np.ones(len(found)), found.scores]))
        return found[found.scores >= MIN_SCORE]


def _rank(candidates: Candidates, source: Source) -> tuple[Detections, Floats]:
    candidates = candidates[geometry.areas(candidates.boxes) > 0]
    probabilities = np.exp(_classes(candidates.opinions, source.trust)).astype(np.float32)
    classes = probabilities.argmax(axis=1)
    cues = np.column_stack([np.ones(len(classes)), candidates.cues])
    scores = expit(cues @ source.own) * probabilities.max(axis=1)
    limits = np.where(classes[:, None] == classes, source.same_object, SAME_BOX)
    kept = geometry.suppress(geometry.iou(candidates.boxes, candidates.boxes) - limits, scores, 0)
    return Detections(candidates.boxes, classes, scores, probabilities)[kept], cues[kept]


def _context(found: Detections, others: Sequence[Detections]) -> Floats:
    """Cues from a box's class, from the better boxes around it, and from the other source."""
    count, areas = len(found), geometry.areas(found.boxes)
    if count == 0:
        return np.empty((0, len(CONTEXT_PRIOR)))
    better = np.tri(count, k=-1) * found.scores * (found.classes[:, None] == found.classes)
    shared = geometry.intersections(found.boxes, found.boxes)
    seconded = np.zeros((2, count))
    for other in others:
        overlaps = geometry.iou(found.boxes, other.boxes)
        views = tightness(overlaps), overlaps > 0.5
        seconded = np.array([(view * other.scores).max(axis=1, initial=0) for view in views])
    return np.column_stack(
        [
            np.log(found.probabilities.max(axis=1)),
            (shared / (areas[:, None] + areas - shared) * better).max(axis=1),
            (shared / areas[:, None] * better).max(axis=1),
            np.log(areas / areas[0]).clip(-6, 0) / 2,
            *seconded,
        ]
    )


def _classes(opinions: Floats, trust: Floats) -> Floats:
    return log_softmax(np.einsum("bok,o->bk", opinions, trust), axis=1)


def _best_trust(offered: Sequence[Candidates], truth: Sequence[Labels], prior: Floats) -> Floats:
    """The weights under which the boxes on objects get their true classes most surely."""
    opinions, classes = [], []
    for candidates, labels in zip(offered, truth, strict=True):
        if len(candidates.boxes):
            overlaps = geometry.iou(labels.boxes, candidates.boxes)
            hit = overlaps.max(axis=1) >= 0.5
            opinions.append(candidates.opinions[overlaps.argmax(axis=1)[hit]])
            classes.append(labels.classes[hit])
    if not classes:
        return prior
    every, true = np.concatenate(opinions), np.concatenate(classes)

    def cost(trust: Floats) -> float:
        # Bounded, as a class with one image is unknown to the model that is judged on it.
        surprise = -np.maximum(_classes(every, trust)[np.arange(len(true)), true], -5)
        return float(surprise.sum() + FIRMNESS * ((trust - prior) ** 2).sum())

    return min((np.array(t) for t in product(TRUST, repeat=len(prior)) if any(t)), key=cost)


def _odds(chances: Floats) -> Floats:
    return logit(np.clip(chances, 1e-6, 1 - 1e-6))
