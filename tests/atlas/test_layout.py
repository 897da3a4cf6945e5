import sys

import numpy as np
import pytest
from scipy.spatial import KDTree

from vilod import VilodError
from vilod.atlas import layout
from vilod.atlas.clusters import cluster
from vilod.atlas.model_view import describe
from vilod.core.arrays import unit_rows
from vilod.core.detections import Detections

GROUPS = np.arange(75) % 3
EMBEDDINGS = unit_rows(np.eye(16)[GROUPS] + np.random.default_rng(0).normal(0, 0.1, (75, 16)))


@pytest.fixture(scope="module")
def points():
    return layout.fit(EMBEDDINGS[:60], seed=0)


@pytest.mark.parametrize("method", ["tsne", "umap", "pca"])
def test_similar_images_lie_together(method):
    if method == "umap":
        pytest.importorskip("umap", reason="needs the extra: pip install '.[umap]'")
    points = layout.fit(EMBEDDINGS[:60], 0, getattr(layout, method)())
    _, nearest = KDTree(points).query(points, 6)
    assert (GROUPS[nearest] == GROUPS[:60, None]).all()


def test_without_its_package_umap_names_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "umap", None)
    with pytest.raises(VilodError, match=r"pip install '\.\[umap\]'"):
        layout.umap()


def test_tsne_takes_its_perplexity_and_reports_its_steps(points):
    reports = []
    other = layout.fit(EMBEDDINGS[:60], 0, layout.tsne(3, lambda *report: reports.append(report)))
    assert not np.allclose(other, points)
    assert reports[-1] == (layout.STEP, 350, 350)


def test_the_same_seed_gives_the_same_map(points):
    np.testing.assert_array_equal(layout.fit(EMBEDDINGS[:60], seed=0), points)


def test_new_images_land_among_their_like(points):
    placed = layout.place(layout.neighbours(EMBEDDINGS[60:], EMBEDDINGS[:60]), points, seed=0)
    assert GROUPS[KDTree(points).query(placed)[1]].tolist() == GROUPS[60:].tolist()


def test_beyond_a_sample_rows_are_placed_among_their_like():
    fitted = []

    def projection(features, seed):
        fitted.append(len(features))
        return layout.pca()(features, seed)

    points = layout.fit(EMBEDDINGS, 0, projection, most=30)
    assert fitted == [30]
    assert (GROUPS[KDTree(points).query(points, 6)[1]] == GROUPS[:, None]).all()


@pytest.mark.parametrize("count", [0, 1, 2, layout.FEWEST_TO_PROJECT])
def test_a_few_identical_images_get_a_place_each(count):
    points = layout.fit(np.repeat(EMBEDDINGS[:1], count, axis=0), seed=0)
    assert np.unique(points, axis=0).shape == (count, 2)
    assert (np.abs(points) <= 1).all()


def test_neighbours_are_the_nearest_rows_in_order():
    new, known = np.random.default_rng(0).normal(0, 1, (2, 40, 5))
    np.testing.assert_array_equal(layout.neighbours(new, known), KDTree(known).query(new, 3)[1])


@pytest.mark.parametrize("count", [None, 3])
def test_clusters_are_the_groups_largest_first(count):
    rows = np.concatenate([np.flatnonzero(group == GROUPS)[: 25 - 5 * group] for group in range(3)])
    assert cluster(EMBEDDINGS[rows], count, seed=0).tolist() == GROUPS[rows].tolist()


@pytest.mark.parametrize("rows", [[0], [0, 1], [0] * 9])
def test_too_few_different_images_are_one_cluster(rows):
    assert cluster(EMBEDDINGS[rows], 5, seed=0).tolist() == [0] * len(rows)


def test_in_the_models_view_class_and_score_set_images_apart():
    def view(*found):
        classes, scores = np.array(found).reshape(-1, 2).T
        classes, boxes = classes.astype(int), np.tile([0, 0, 50, 50], (len(found), 1))
        return describe(Detections(boxes, classes, scores, np.eye(2)[classes]), (100, 100))

    others = [view((0, 0.85), (1, 0.03)), view((0, 0.4)), view(), view((1, 0.9))]
    distances = np.linalg.norm(others - view((0, 0.9)), axis=1)
    assert distances.argsort().tolist() == [0, 1, 2, 3]
