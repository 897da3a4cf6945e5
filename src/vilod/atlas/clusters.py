"""Groups of similar images."""

import numpy as np

from vilod.atlas.layout import principal_components
from vilod.core.arrays import Floats, Ints

MOST_AUTOMATIC = 12
JUDGED = 2_000


def cluster(features: Floats, count: int | None, seed: int) -> Ints:
    """Each row's k-means cluster, numbered from the largest on.

    Without a count, the one with the best silhouette is taken.
    """
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    most = min(len(np.unique(features, axis=0)), len(features) - 1)
    if most < 2:
        return np.zeros(len(features), int)
    reduced = principal_components(features, seed)
    counts = [min(count, most)] if count else range(2, min(MOST_AUTOMATIC, most) + 1)
    tries = [KMeans(k, n_init=3, random_state=seed).fit_predict(reduced) for k in counts]

    def silhouette(labels: Ints) -> float:
        judged = labels[:JUDGED]
        return float(silhouette_score(reduced[:JUDGED], judged)) if np.ptp(judged) else -1.0

    best = max(tries, key=silhouette)
    ranks = np.argsort(np.argsort(-np.bincount(best), kind="stable"))
    return ranks[best]
