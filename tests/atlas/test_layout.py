import numpy as np
import pytest
from scipy.spatial import KDTree

from vilod.atlas import layout
from vilod.core.arrays import unit_rows

GROUPS = np.arange(75) % 3
EMBEDDINGS = unit_rows(np.eye(16)[GROUPS] + np.random.default_rng(0).normal(0, 0.1, (75, 16)))


@pytest.fixture(scope="module")
def points():
    return layout.fit(EMBEDDINGS[:60], seed=0)


def test_similar_images_lie_together(points):
    _, nearest = KDTree(points).query(points, 6)
    assert (GROUPS[nearest] == GROUPS[:60, None]).all()


def test_the_same_seed_gives_the_same_map(points):
    np.testing.assert_array_equal(layout.fit(EMBEDDINGS[:60], seed=0), points)


def test_new_images_land_among_their_like(points):
    placed = layout.place(EMBEDDINGS[60:], EMBEDDINGS[:60], points, seed=0)
    assert GROUPS[KDTree(points).query(placed)[1]].tolist() == GROUPS[60:].tolist()


@pytest.mark.parametrize("count", [0, 1, 2, layout.FEWEST_FOR_TSNE])
def test_a_few_identical_images_get_a_place_each(count):
    points = layout.fit(np.repeat(EMBEDDINGS[:1], count, axis=0), seed=0)
    assert np.unique(points, axis=0).shape == (count, 2)
    assert (np.abs(points) <= 1).all()
