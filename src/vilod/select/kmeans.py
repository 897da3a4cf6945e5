"""A diverse batch: the most typical image of each cluster that has no label yet."""

import numpy as np

from vilod.select.base import Pick, Pool

MAX_CLUSTERED = 5_000
MAX_LABELLED = 100


def kmeans(pool: Pool, count: int, rng: np.random.Generator) -> list[Pick]:
    from sklearn.cluster import KMeans

    embedded = np.flatnonzero(~np.isnan(pool.embeddings[:, 0]))
    embedded = rng.permutation(embedded)[: max(MAX_CLUSTERED, 2 * count)]
    if len(embedded) <= count:
        return [Pick(int(index), "One of the last images left") for index in embedded]

    # One more cluster for each labelled image leaves at least `count` clusters without one.
    labelled = rng.permutation(pool.labelled)[:MAX_LABELLED]
    points = pool.embeddings[embedded]
    clusters = min(count + len(labelled), len(np.unique(points, axis=0)))
    model = KMeans(clusters, n_init=3 if clusters <= 50 else 1, random_state=rng.integers(2**31))
    distances = model.fit_transform(points)
    members = np.bincount(model.labels_, minlength=clusters)
    covered = np.isin(np.arange(clusters), model.predict(labelled) if len(labelled) else [])

    picks = []
    for cluster in np.lexsort((-members, covered))[:count]:
        if members[cluster]:
            nearest = np.where(model.labels_ == cluster, distances[:, cluster], np.inf).argmin()
            alike = members[cluster]
            reason = f"Typical of {alike} similar images" if alike > 1 else "Unlike the others"
            picks.append(Pick(int(embedded[nearest]), reason))
    return picks
