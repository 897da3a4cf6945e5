import numpy as np
import pytest

from vilod.core.arrays import unit_rows
from vilod.select import STRATEGIES
from vilod.select.base import Pool
from vilod.select.least_confidence import mean_confidence

NO_LABELS = np.empty((0, 8), np.float32)


def clusters(*sizes):
    """Embeddings in tight groups of these sizes, and each one's group."""
    groups = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(0).normal(0, 0.02, (len(groups), 8))
    return unit_rows(np.eye(8)[groups] + noise), groups


def choose(name, pool, count, seed=0):
    return [pick.index for pick in STRATEGIES[name](pool, count, np.random.default_rng(seed))]


@pytest.mark.parametrize("name", STRATEGIES)
@pytest.mark.parametrize(("size", "count"), [(0, 3), (1, 1), (3, 10), (40, 1), (40, 12)])
@pytest.mark.parametrize("indexed", ["all", "half", "none", "copies"])
def test_contract(name, size, count, indexed):
    embeddings = clusters(size // 2, size - size // 2)[0]
    confidence = np.linspace(0, 1, size)
    if indexed == "copies":
        embeddings[:] = embeddings[:1]
    reached = {"half": size // 2, "none": 0}.get(indexed, size)
    embeddings[reached:], confidence[reached:] = np.nan, np.nan
    pool = Pool(embeddings, confidence, clusters(2)[0])
    for array in vars(pool).values():
        array.flags.writeable = False

    picks = STRATEGIES[name](pool, count, np.random.default_rng(0))

    chosen = [pick.index for pick in picks]
    assert len(set(chosen)) == len(chosen) <= count
    assert set(chosen) <= set(range(size))
    assert indexed == "copies" or len(chosen) >= min(
        count, reached // 4 if reached < size else size
    )
    assert all(pick.reason for pick in picks)
    assert choose(name, pool, count) == chosen


def test_least_confidence_on_a_worked_case():
    scores = [
        [0.9, 0.7],  # 0.8
        [0.95, 0.05],  # 0.95, as the second is below the minimum
        [],  # 0
        [0.9, 0.3, 0.3],  # 0.5
        [0.6],  # 0.6
        [0.25],  # 0.25, as the minimum itself counts
    ]
    confidence = np.array([mean_confidence(np.array(found), 0.25) for found in scores])
    assert confidence.tolist() == pytest.approx([0.8, 0.95, 0, 0.5, 0.6, 0.25])
    pool = Pool(clusters(6)[0], confidence, NO_LABELS)
    assert choose("least-confidence", pool, 4) == [2, 5, 3, 4]


def test_the_order_of_images_does_not_break_ties():
    pool = Pool(clusters(50)[0], np.zeros(50), NO_LABELS)
    assert len({choose("least-confidence", pool, 1, seed)[0] for seed in range(10)}) > 5


def test_kmeans_reaches_a_rare_group_and_puts_the_largest_first():
    embeddings, groups = clusters(20, 60, 2)
    pool = Pool(embeddings, np.full(82, np.nan), NO_LABELS)
    assert groups[choose("kmeans", pool, 3)].tolist() == [1, 0, 2]


def test_kmeans_passes_over_a_group_that_has_a_label():
    embeddings, groups = clusters(60, 20, 10)
    pool = Pool(embeddings, np.full(90, np.nan), embeddings[:1])
    assert groups[choose("kmeans", pool, 2)].tolist() == [1, 2]
