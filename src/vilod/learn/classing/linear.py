"""The linear classifier, for cut-outs and for the fast learner's boxes."""

import numpy as np

from vilod.core.arrays import Floats, Ints, unit_rows

ABSENT = -20.0
"""The logit of a class that had no example."""
MAX_PER_CLASS = 1_000
SHRINKAGE = 1.0


def fit_classifier(
    looks: Floats, classes: Ints, count: int, freedom: float, even: bool = False
) -> Floats:
    """Weights for `logits`, with the biases as the last row. `freedom` is one over the penalty.

    With `even`, each class counts the same, however few examples it has.
    """
    from sklearn.linear_model import LogisticRegression  # Slow, and the server never fits.

    weights = np.zeros((looks.shape[1] + 1, count), np.float32)
    present = np.unique(classes)
    weights[-1] = np.where(np.isin(np.arange(count), present), 0, ABSENT if len(present) else 0)
    if len(present) > 1:
        rows = np.concatenate([_spread(np.flatnonzero(classes == c)) for c in present])
        features, targets = unit_rows(looks[rows]), classes[rows]
        mean, whitening = features.mean(axis=0), _whitening(features, targets)
        model = LogisticRegression(
            alpha=1 / freedom, max_iter=300, tol=1e-3, class_weight="balanced" if even else None
        )
        model.fit((features - mean) @ whitening, targets)
        slopes = whitening @ model.coef_.T
        # With two classes there is one row of weights, for the second.
        columns = present[-len(model.coef_) :]
        weights[:, columns] = np.vstack([slopes, model.intercept_ - mean @ slopes])
    return weights


def logits(weights: Floats, looks: Floats) -> Floats:
    return unit_rows(looks) @ weights[:-1] + weights[-1]


def _whitening(features: Floats, classes: Ints) -> Floats:
    """Shrinks the directions in which a class varies by itself, such as pose and lighting.

    What is left tells look-alike classes apart.
    """
    within = features.copy()
    for index in np.unique(classes):
        within[classes == index] -= features[classes == index].mean(axis=0)
    spread, directions = np.linalg.eigh(within.T @ within / len(within))
    floor = SHRINKAGE * features.var(axis=0).mean() + 1e-7
    matrix = directions / np.sqrt(spread.clip(0) + floor)
    matrix /= np.sqrt((features @ matrix).var(axis=0).sum() + 1e-3)
    return matrix


def _spread(rows: Ints) -> Ints:
    return rows[:: len(rows) // MAX_PER_CLASS + 1]
