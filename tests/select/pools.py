import numpy as np

from vilod.core.arrays import unit_rows
from vilod.core.detections import Detections
from vilod.select.base import Labelled, Options, Pool
from vilod.select.registry import strategy_named

WIDTH = 32


def clusters(*sizes, noise=0.1, seed=0):
    """Embeddings in groups of these sizes, and each one's group."""
    groups = np.repeat(np.arange(len(sizes)), sizes)
    scatter = np.random.default_rng(seed).normal(0, noise, (len(groups), WIDTH))
    return unit_rows(np.eye(WIDTH)[groups] + scatter), groups


def found(*boxes, classes=2):
    """Detections from a score and a class distribution each. A bare score is of the first class."""
    rows = [box if isinstance(box, tuple) else (box, np.eye(classes)[0]) for box in boxes]
    shares = np.array([row[1] for row in rows], float).reshape(-1, classes)
    scores = np.array([row[0] for row in rows], float)
    return Detections(np.zeros((len(rows), 4)), shares.argmax(axis=1), scores, shares)


def pool_of(
    embeddings, detections=None, labelled=None, counts=None, usable=None, places=None, **options
):
    size, classes = len(embeddings), options.pop("classes", ["cat", "dog"])
    labelled = np.empty((0, WIDTH), np.float32) if labelled is None else labelled
    counts = np.ones((len(labelled), len(classes))) if counts is None else np.array(counts, float)
    return Pool(
        embeddings=embeddings,
        places=embeddings[:, :2].astype(float) if places is None else places,
        found=detections or [None] * size,
        usable=np.ones(size, bool) if usable is None else usable,
        labelled=Labelled(labelled, counts),
        classes=classes,
        options=Options(**options),
    )


def ask(name, pool, count, seed=0):
    return strategy_named(name).choose(pool, count, np.random.default_rng(seed))


def choose(name, pool, count, seed=0):
    return [pick.index for pick in ask(name, pool, count, seed).picks]
