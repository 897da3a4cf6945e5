"""A small network that moves the embeddings of a class together, and other classes away."""

import numpy as np

from vilod.core.arrays import Arrays, Floats, Ints, unit_rows
from vilod.learn.classing.judging import deal, macro_f1
from vilod.learn.classing.similarity import centroids, similarities
from vilod.learn.threads import single_threaded_pool

HIDDEN, OUTPUT = 128, 32
MARGIN = 1.3
"""The distance beyond which two classes push each other no more. At 2 they are opposite."""
BATCH = 192
MAX_STEPS, LOOK_EVERY, PATIENCE = 300, 10, 5
DROPOUT = 0.3
VALIDATION_PARTS = 5


def project(weights: Arrays, embeddings: Floats) -> Floats:
    """Unit rows. This needs no PyTorch, so that the server can draw them."""
    hidden = _standardised(weights, embeddings) @ weights["0.weight"].T + weights["0.bias"]
    return unit_rows(np.maximum(hidden, 0) @ weights["2.weight"].T + weights["2.bias"])


def fit_projector(embeddings: Floats, classes: Ints, groups: Ints, seed: int) -> Arrays:
    """Contrastive training on all pairs of a batch.

    It stops when the validation split, classed by the training split's centroids, gains no more.
    """
    with single_threaded_pool(1) as pool:
        return pool.submit(_train, embeddings, classes, groups, seed).result()


def _train(embeddings: Floats, classes: Ints, groups: Ints, seed: int) -> Arrays:
    import torch
    from torch.nn import functional

    units, count = unit_rows(embeddings), int(classes.max()) + 1
    held = deal(classes, groups, VALIDATION_PARTS, seed) == 0
    held &= np.isin(classes, classes[~held])
    taught = np.flatnonzero(~held)
    judged = np.flatnonzero(held) if held.any() else taught
    scaling = {"mean": units.mean(axis=0), "scale": np.sqrt([units.var(axis=0).mean() + 1e-8])}
    inputs, targets = torch.tensor(_standardised(scaling, units)), torch.tensor(classes)

    def merit(weights: Arrays) -> tuple[float, float]:
        moved = project(weights, units)
        near = similarities(
            moved[judged], centroids(moved[taught], classes[taught], count), "cosine"
        )
        # F1 is coarse on few examples, so nearness to the right centroid breaks its ties.
        own = near[np.arange(len(judged)), classes[judged]] - near.mean(axis=1)
        return macro_f1(classes[judged], near.argmax(axis=1)), round(float(own.mean()), 2)

    rng, best, kept, stale = np.random.default_rng(seed), (-1.0, 0.0), scaling, 0
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = torch.nn.Sequential(
            torch.nn.Linear(units.shape[1], HIDDEN),
            torch.nn.ReLU(),
            torch.nn.Linear(HIDDEN, OUTPUT),
        )
        optimiser = torch.optim.AdamW(network.parameters(), 2e-3, weight_decay=0.05)
        for _ in range(MAX_STEPS // LOOK_EVERY):
            for _ in range(LOOK_EVERY):
                rows = torch.from_numpy(rng.choice(taught, min(BATCH, len(taught)), replace=False))
                moved = functional.normalize(network(functional.dropout(inputs[rows], DROPOUT)))
                squares = (2 - 2 * moved @ moved.T).clamp(min=1e-6)
                same = targets[rows, None] == targets[rows]
                pull = (squares * same).sum() / same.sum()
                push = ((MARGIN - squares.sqrt()).relu() ** 2 * ~same).sum() / ((~same).sum() + 1)
                optimiser.zero_grad()
                (pull + 4 * push).backward()
                optimiser.step()
            weights = scaling | {k: v.numpy().copy() for k, v in network.state_dict().items()}
            if (now := merit(weights)) > best:
                best, kept, stale = now, weights, 0
            elif (stale := stale + 1) == PATIENCE:
                break
    return kept


def _standardised(weights: Arrays, embeddings: Floats) -> Floats:
    scaled = (unit_rows(embeddings) - weights["mean"]) / weights["scale"]
    return scaled.astype(np.float32)
