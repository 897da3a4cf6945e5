"""Places images on a plane, so that similar ones lie close together."""

import numpy as np

from vilod.core.arrays import Floats

FEWEST_FOR_TSNE = 8
NEIGHBOURS = 3
BLOCK = 1_000


def fit(embeddings: Floats, seed: int) -> Floats:
    """A t-SNE layout within -1 to 1. Embeddings are rows of length one."""
    count = len(embeddings)
    rng = np.random.default_rng(seed)
    if count < FEWEST_FOR_TSNE:
        angles = np.arange(count) * 2 * np.pi / max(count, 1)
        radius = 0.5 if count > 1 else 0.0
        return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])

    from openTSNE import TSNE
    from sklearn.decomposition import PCA

    # A trace of noise keeps identical images from making every distance zero.
    noisy = embeddings + rng.normal(0, 1e-4, embeddings.shape).astype(np.float32)
    reduced = PCA(min(50, *embeddings.shape), random_state=seed).fit_transform(noisy)
    tsne = TSNE(
        perplexity=min(30, (count - 1) / 3),
        early_exaggeration_iter=100,
        n_iter=250,
        neighbors="exact",
        n_jobs=1,
        random_state=seed,
    )
    points = np.array(tsne.fit(reduced))
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    scaled: Floats = points / max(np.abs(points).max(), 1e-9)
    return scaled


def place(new: Floats, known: Floats, known_points: Floats, seed: int) -> Floats:
    """Puts new images beside their nearest known ones, which stay where they are."""
    points = np.empty((len(new), 2))
    for start in range(0, len(new), BLOCK):
        similarity = new[start : start + BLOCK] @ known.T
        count = min(NEIGHBOURS, len(known))
        nearest = np.argpartition(-similarity, count - 1, axis=1)[:, :count]
        # The median stays inside a cluster where the mean would fall between two.
        points[start : start + BLOCK] = np.median(known_points[nearest], axis=1)
    return points + np.random.default_rng(seed).normal(0, 0.012, points.shape)
