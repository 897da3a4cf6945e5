"""Three ways to score an embedding for each class."""

from typing import Literal

import scipy

from vilod.core.arrays import Arrays, Floats, Ints
from vilod.learn.classing import linear
from vilod.learn.classing.projector import fit_projector, project
from vilod.learn.classing.similarity import Metric, centroids, similarities

Method = Literal["linear", "projector", "centroid"]
FREEDOM = 200.0
SHARPNESS: dict[Method, float] = {"linear": 1.0, "projector": 6.0, "centroid": 20.0}
"""What turns a method's scores into logits."""


def fit(
    method: Method, embeddings: Floats, classes: Ints, count: int, groups: Ints, seed: int
) -> Arrays:
    if method == "linear":
        return {"slopes": linear.fit_classifier(embeddings, classes, count, FREEDOM)}
    if method == "centroid":
        return {"centres": centroids(embeddings, classes, count)}
    weights = fit_projector(embeddings, classes, groups, seed)
    return weights | {"centres": centroids(project(weights, embeddings), classes, count)}


def chances(method: Method, weights: Arrays, embeddings: Floats, metric: Metric) -> Floats:
    """For each embedding, how likely each class is."""
    if method == "linear":
        scores = linear.logits(weights["slopes"], embeddings)
    elif method == "centroid":
        scores = similarities(embeddings, weights["centres"], metric)
    else:
        scores = similarities(project(weights, embeddings), weights["centres"], "cosine")
    return scipy.special.softmax(scores * SHARPNESS[method], axis=1)
