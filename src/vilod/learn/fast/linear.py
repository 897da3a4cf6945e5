"""Small linear models."""

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from vilod.core.arrays import Floats, Ints, unit_rows

ABSENT = -20.0
"""The logit of a class that had no example."""
MAX_PER_CLASS = 1_000
SHRINKAGE = 1.0


def fit_classifier(looks: Floats, classes: Ints, count: int, freedom: float) -> Floats:
    """Weights for `logits`, with the biases as the last row. `freedom` is scikit-learn's C."""
    weights = np.zeros((looks.shape[1] + 1, count), np.float32)
    present = np.unique(classes)
    weights[-1] = np.where(np.isin(np.arange(count), present), 0, ABSENT if len(present) else 0)
    if len(present) > 1:
        rows = np.concatenate([_spread(np.flatnonzero(classes == c)) for c in present])
        features, targets = unit_rows(looks[rows]), classes[rows]
        mean, whitening = features.mean(axis=0), _whitening(features, targets)
        model = LogisticRegression(C=freedom, max_iter=300, tol=1e-3)
        model.fit((features - mean) @ whitening, targets)
        slopes = whitening @ model.coef_.T
        # With two classes there is one row of weights, for the second.
        columns = present[-len(model.coef_) :]
        weights[:, columns] = np.vstack([slopes, model.intercept_ - mean @ slopes])
    return weights


def logits(weights: Floats, looks: Floats) -> Floats:
    scores: Floats = unit_rows(looks) @ weights[:-1] + weights[-1]
    return scores


def fit_odds(cues: Floats, targets: Floats, prior: Floats, firmness: float) -> Floats:
    """Logistic regression on targets from 0 to 1 that stays near `prior` while examples are few."""

    def loss(weights: Floats) -> float:
        odds, shift = cues @ weights, weights - prior
        return float((np.logaddexp(0, odds) - targets * odds).sum() + firmness / 2 * shift @ shift)

    weights = prior.astype(np.float64)
    for _ in range(30):
        chance = expit(cues @ weights)
        slope = cues.T @ (chance - targets) + firmness * (weights - prior)
        curvature = (cues.T * (chance * (1 - chance))) @ cues + firmness * np.eye(len(prior))
        step = np.linalg.solve(curvature, slope)
        while loss(weights - step) > loss(weights) + 1e-9:
            step /= 2
        weights = weights - step
        if np.abs(step).max() < 1e-4:
            break
    return weights


def _whitening(features: Floats, classes: Ints) -> Floats:
    """Shrinks the directions in which a class varies by itself, such as pose and lighting.

    What is left tells look-alike classes apart.
    """
    within = features.copy()
    for index in np.unique(classes):
        within[classes == index] -= features[classes == index].mean(axis=0)
    spread, directions = np.linalg.eigh(within.T @ within / len(within))
    floor = SHRINKAGE * features.var(axis=0).mean() + 1e-7
    matrix: Floats = directions / np.sqrt(spread.clip(0) + floor)
    matrix /= np.sqrt((features @ matrix).var(axis=0).sum() + 1e-3)
    return matrix


def _spread(rows: Ints) -> Ints:
    return rows[:: len(rows) // MAX_PER_CLASS + 1]
