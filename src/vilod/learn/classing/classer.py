"""From labelled cut-outs to a class, or "other", for any cut-out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, get_args

import numpy as np
import scipy

from vilod.core.arrays import Arrays, Floats, Ints, nested, section
from vilod.learn.classing import methods
from vilod.learn.classing.judging import best_threshold, deal, macro_f1
from vilod.learn.classing.methods import Method
from vilod.learn.classing.similarity import FAR, Metric, centroids, similarities, to_the_others
from vilod.learn.threads import one_blas_thread

OTHER = -1
METHODS: tuple[Method, ...] = get_args(Method)
FOLDS = 3
FEWEST = 6
"""Images with labelled cut-outs, below which nothing can be held out."""
LEAD = 0.02
"""The F1 by which another method must beat the linear one, as held-out figures are noisy."""
USUAL_SIMILARITY = {"cosine": 0.75, "euclidean": 0.3}
"""Of an example to the rest of its class. It stands in while each class has one example."""


@dataclass(frozen=True)
class Decisions:
    classes: Ints
    """`OTHER` for what matches no class."""
    nearest: Ints
    """The likeliest class, even of those."""
    chance: Floats
    """Of the nearest class."""
    similarity: Floats
    """To the centroid of the nearest class, before any projector."""
    doubt: Floats
    """From 0 to 1."""


@dataclass(frozen=True)
class Classer:
    method: Method
    metric: Metric
    weights: Arrays
    centres: Floats
    thresholds: Floats
    """For each class, the chance below which a cut-out is "other"."""
    least_similarity: float
    """The same for the similarity, unless a person has set it."""
    held_out: dict[Method, float]
    """The macro-F1 of each method that was tried."""

    @classmethod
    def fit(
        cls,
        embeddings: Floats,
        classes: Ints,
        count: int,
        groups: Ints,
        *,
        metric: Metric = "cosine",
        choices: Sequence[Method] = METHODS,
        seed: int = 0,
    ) -> Self:
        """`classes` are below `count`, or `OTHER`. One at least is not. A group shares a fold."""
        targets = np.where(classes == OTHER, count, classes)

        def fitted(method: Method, rows: Ints) -> Arrays:
            return methods.fit(
                method, embeddings[rows], targets[rows], count + 1, groups[rows], seed
            )

        def held_out(method: Method) -> Floats:
            folds, chances = deal(targets, groups, FOLDS, seed), np.zeros((len(targets), count + 1))
            for fold in range(FOLDS):
                weights, held = fitted(method, np.flatnonzero(folds != fold)), folds == fold
                chances[held] = methods.chances(method, weights, embeddings[held], metric)
            return chances

        method: Method = "centroid"
        thresholds = np.zeros(count)
        scores = {}
        with one_blas_thread():
            if len(np.unique(groups)) >= FEWEST and len(np.unique(targets)) > 1:
                tried = {name: held_out(name) for name in choices}
                scores = {name: macro_f1(targets, c.argmax(axis=1)) for name, c in tried.items()}
                method = max(scores, key=lambda name: scores[name] + LEAD * (name == "linear"))
                thresholds = _thresholds(tried[method], targets)
            weights = fitted(method, np.arange(len(targets)))
        ours = classes != OTHER
        centres = centroids(embeddings[ours], classes[ours], count)
        least = _least_similarity(
            to_the_others(embeddings[ours], classes[ours], count, metric), metric
        )
        return cls(method, metric, weights, centres, thresholds, least, scores)

    def decide(
        self, embeddings: Floats, least_similarity: Floats | float | None = None
    ) -> Decisions:
        least = self.least_similarity if least_similarity is None else least_similarity
        chances = methods.chances(self.method, self.weights, embeddings, self.metric)
        near = similarities(embeddings, self.centres, self.metric)
        nearest = np.where(self.centres.any(axis=1), chances[:, :-1], -1).argmax(axis=1)
        rows = np.arange(len(nearest))
        chance, similarity = chances[rows, nearest], near[rows, nearest]
        # Without a threshold from held-out labels, "other" wins where it is the likeliest.
        needed = np.where(self.thresholds > 0, self.thresholds, np.nan)[nearest]
        fits = np.where(np.isnan(needed), chance >= chances[:, -1], chance >= needed)
        matches = fits & (similarity >= least)
        alike = scipy.special.expit((similarity - least) * methods.SHARPNESS["centroid"])
        sure = np.where(matches, chance * alike, 1 - (1 - chances[:, -1]) * alike)
        return Decisions(np.where(matches, nearest, OTHER), nearest, chance, similarity, 1 - sure)

    def arrays(self) -> tuple[Arrays, dict[str, object]]:
        """What `load` takes: the arrays, and the rest as JSON's types."""
        own = {"centres": self.centres, "thresholds": self.thresholds}
        rest = {k: v for k, v in vars(self).items() if k not in (*own, "weights")}
        return own | nested(weights=self.weights), rest

    @classmethod
    def load(cls, arrays: Arrays, rest: dict[str, Any]) -> Self:
        centres, thresholds = arrays["centres"], arrays["thresholds"]
        weights = section(arrays, "weights")
        return cls(centres=centres, thresholds=thresholds, weights=weights, **rest)


def _thresholds(chances: Floats, targets: Ints) -> Floats:
    """Each class's threshold of best F1; 0 for one that no held-out "other" came near."""
    count = chances.shape[1] - 1
    nearest, thresholds = chances[:, :-1].argmax(axis=1), np.zeros(count)
    for index in np.unique(nearest[targets == count]):
        given, true = nearest == index, targets == index
        best = best_threshold(chances[given, index], true[given], int((true & ~given).sum()))
        thresholds[index] = max(best, 0)
    return thresholds


def _least_similarity(among_examples: Floats, metric: Metric) -> float:
    """Loose: a wrong object that shows costs one key, and a right one that is hidden is lost."""
    known = among_examples[among_examples > FAR]
    usual = np.median(known) if len(known) else USUAL_SIMILARITY[metric]
    loose = 0.65 * usual if metric == "cosine" else usual - 0.3
    return float(min(loose, np.quantile(known, 0.02)) if len(known) else loose)
