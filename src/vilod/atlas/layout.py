"""Places images on a plane, so that similar ones lie close together."""

from collections.abc import Callable
from importlib.util import find_spec
from itertools import count as count_up

import numpy as np

from vilod.core.arrays import Floats, Ints
from vilod.core.errors import VilodError, needs_extra
from vilod.core.progress import Progress

Projection = Callable[[Floats, int], Floats]
"""Takes features and a seed, and gives two coordinates for each row."""

FEWEST_TO_PROJECT = 8
MAX_FITTED = 5_000
NEIGHBOURS = 3
BLOCK = 256
SCATTER = 0.012
EARLY_STEPS, LATE_STEPS, REPORT_STEPS = 100, 250, 25
STEP = "Drawing the map"


def tsne(perplexity: float = 30, progress: Progress | None = None) -> Projection:
    def project(features: Floats, seed: int) -> Floats:
        from openTSNE import TSNE

        steps = count_up(REPORT_STEPS, REPORT_STEPS)
        model = TSNE(
            perplexity=min(perplexity, (len(features) - 1) / 3),
            early_exaggeration_iter=EARLY_STEPS,
            n_iter=LATE_STEPS,
            neighbors="exact",
            n_jobs=1,
            random_state=seed,
            callbacks=progress
            and (lambda *_: progress(STEP, next(steps), EARLY_STEPS + LATE_STEPS)),
            callbacks_every_iters=REPORT_STEPS,
        )
        return np.array(model.fit(features))

    return project


def umap(neighbours: int = 15, min_distance: float = 0.1) -> Projection:
    if find_spec("umap") is None:
        raise VilodError(needs_extra("UMAP", "umap"))

    def project(features: Floats, seed: int) -> Floats:
        from umap import UMAP

        model = UMAP(
            n_neighbors=min(neighbours, len(features) - 1),
            min_dist=min_distance,
            n_jobs=1,
            random_state=seed,
        )
        return np.array(model.fit_transform(features))

    return project


def pca() -> Projection:
    return lambda components, _: components[:, :2].astype(float)


def principal_components(features: Floats, seed: int) -> Floats:
    """At most 50 of them, the strongest first."""
    from sklearn.decomposition import PCA

    # A trace of noise keeps identical images from making every distance zero.
    noise = np.random.default_rng(seed).normal(0, 1e-4, features.shape).astype(np.float32)
    return PCA(min(50, *features.shape), random_state=seed).fit_transform(features + noise)


def fit(
    features: Floats, seed: int, projection: Projection | None = None, most: int = MAX_FITTED
) -> Floats:
    """A layout from about -1 to 1, by default t-SNE's. Beyond a sample, rows are placed."""
    count = len(features)
    if count > most:
        sample, rest = np.split(np.random.default_rng(seed).permutation(count), [most])
        known = features[sample]
        points = np.empty((count, 2))
        points[sample] = fit(known, seed, projection, most)
        points[rest] = place(neighbours(features, known)[rest], points[sample], seed)
        return points
    if count < FEWEST_TO_PROJECT:
        angles = np.arange(count) * 2 * np.pi / max(count, 1)
        radius = 0.5 if count > 1 else 0.0
        return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])

    points = (projection or tsne())(principal_components(features, seed), seed)
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return points / max(np.abs(points).max(), 1e-9)


def neighbours(new: Floats, known: Floats) -> Ints:
    """For each new row, the indices of a few known rows, the nearest first."""
    count = min(NEIGHBOURS, len(known))
    found = np.empty((len(new), count), int)
    halved_squares = np.einsum("ij,ij->i", known, known) / 2
    for start in range(0, len(new), BLOCK):
        closeness = new[start : start + BLOCK] @ known.T
        closeness -= halved_squares
        # For so few, repeated maxima are several times as fast as a partition.
        for rank in range(count):
            found[start : start + BLOCK, rank] = nearest = closeness.argmax(axis=1)
            closeness[np.arange(len(nearest)), nearest] = -np.inf
    return found


def place(nearest: Ints, known_points: Floats, seed: int) -> Floats:
    """Puts new images beside their `neighbours`, which stay where they are."""
    # The median stays inside a cluster where the mean would fall between two.
    points = np.median(known_points[nearest], axis=1)
    # Images with the same neighbours must not hide each other, nor stray on a crowded map.
    scatter = min(SCATTER, 0.35 / np.sqrt(len(known_points)))
    return points + np.random.default_rng(seed).normal(0, scatter, points.shape)
