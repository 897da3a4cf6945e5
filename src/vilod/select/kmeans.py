"""The images nearest each cluster's centre: the cold start of Holm's VILOD thesis (2025)."""

import math

import numpy as np

from vilod.select.base import Choice, Pick, Pool, Strategy, spread

MAX_CLUSTERED = 5_000


def choose(pool: Pool, count: int, rng: np.random.Generator) -> Choice:
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    rows = rng.permutation(pool.embedded)
    if len(rows) <= count:
        picks = [Pick(index, "One of the last images left") for index in rows.tolist()]
        return Choice(picks, spread(len(pool), rows, np.ones(len(rows))))

    points = pool.embeddings[rows]
    sample = points[: max(MAX_CLUSTERED, 2 * count)]
    # A small batch needs fewer clusters, and a large one more than the setting gives.
    clusters = max(min(pool.options.clusters, count), math.ceil(count / pool.options.per_cluster))
    clusters = min(clusters, len(np.unique(sample, axis=0)))
    model = KMeans(clusters, n_init=3 if clusters <= 50 else 1, random_state=rng.integers(2**31))
    # On a busy machine its threads wait for each other twenty times as long as they work.
    with threadpool_limits(1):
        member_of = model.fit(sample).predict(points)
    distances = np.linalg.norm(points - model.cluster_centers_[member_of], axis=1)
    sizes = np.bincount(member_of, minlength=clusters)

    order = np.lexsort((distances, member_of))
    places = np.empty(len(rows), np.int64)
    places[order] = np.arange(len(rows)) - (sizes.cumsum() - sizes)[member_of[order]]
    picks = []
    for row in np.lexsort((-sizes[member_of], places))[:count].tolist():
        alike = sizes[member_of[row]]
        reason = f"Typical of {alike} similar images" if alike > 1 else "Unlike the others"
        picks.append(Pick(int(rows[row]), reason))
    return Choice(picks, spread(len(pool), rows, -distances))


STRATEGY = Strategy(choose, "The most typical images of each cluster.", reads=("embeddings",))
