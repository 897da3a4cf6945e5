import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from vilod.core.arrays import unit_rows
from vilod.learn.classing.classer import METHODS, OTHER, Classer
from vilod.learn.classing.judging import best_threshold, deal, macro_f1
from vilod.learn.classing.projector import project
from vilod.learn.classing.similarity import centroids, similarities, to_the_others

seeds = st.integers(0, 10_000)
quick = settings(max_examples=30, deadline=None, derandomize=True)


def look_alikes(classes, seed=0):
    """Embeddings that differ far more by pose than by class."""
    rng = np.random.default_rng(seed)
    vectors = rng.normal(0, 0.1, (len(classes), 24))
    vectors[:, 0] += 6
    vectors[:, 1:4] += rng.normal(0, 1.5, (len(classes), 3))
    vectors[np.arange(len(classes)), 10 + classes] += 1
    return unit_rows(vectors)


@pytest.mark.parametrize("method", ["linear", "projector"])
@pytest.mark.parametrize("kinds", [[0, OTHER], [0, 2, 3, OTHER]])
def test_a_trained_method_parts_look_alikes_and_learns_other(method, kinds):
    classes = np.repeat(kinds, 25)
    classer = Classer.fit(
        look_alikes(classes), classes, 4, np.arange(len(classes)), choices=[method]
    )
    arrays, rest = classer.arrays()
    loaded = Classer.load(arrays, json.loads(json.dumps(rest)))
    decided = loaded.decide(look_alikes(classes, seed=1))
    assert (decided.classes == classes).mean() > 0.93
    assert set(decided.nearest) == set(kinds) - {OTHER}
    assert ((decided.doubt >= 0) & (decided.doubt <= 1)).all()


def test_held_out_labels_choose_and_the_projector_draws_a_class_together():
    classes = np.repeat([0, 1], 30)
    embeddings, groups = look_alikes(classes), np.arange(60)
    classer = Classer.fit(embeddings, classes, 2, groups, choices=["centroid", "projector"])
    assert classer.method == "projector"
    assert classer.held_out["projector"] > classer.held_out["centroid"] + 0.1
    moved = project(classer.weights, embeddings)
    assert (moved[:30] @ moved[:30].T).mean() > 0.9 > 0.4 > (moved[:30] @ moved[30:].T).mean()


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_one_example_is_enough_and_a_threshold_sets_what_is_other(metric):
    example = unit_rows(np.array([[1.0, 0, 0]]))
    classer = Classer.fit(example, np.array([1]), 2, np.array([0]), metric=metric)
    pool = unit_rows(np.array([[1, 0.1, 0], [1, 0.7, 0], [0, 1, 0]]))
    assert classer.decide(pool).classes.tolist() == [1, 1, OTHER]
    decided = classer.decide(pool, least_similarity={"cosine": 0.85, "euclidean": 0.45}[metric])
    assert decided.classes.tolist() == [1, OTHER, OTHER]
    assert decided.doubt.argmax() == 1
    assert classer.held_out == {}


def test_one_rejection_hides_what_is_nearer_to_it():
    taught = unit_rows(np.array([[1, 0.0], [1, 0.6]]))
    classer = Classer.fit(taught, np.array([0, OTHER]), 1, np.arange(2))
    assert classer.decide(unit_rows(np.array([[1, 0.1], [1, 0.5]]))).classes.tolist() == [0, OTHER]


def test_every_method_takes_a_class_with_one_example():
    classes = np.array([0] * 7 + [1])
    classer = Classer.fit(look_alikes(classes), classes, 2, np.arange(8))
    assert set(classer.held_out) == set(METHODS)


@quick
@given(seeds)
def test_the_threshold_has_the_best_f1(seed):
    rng = np.random.default_rng(seed)
    scores, right = rng.integers(0, 6, 12) / 5, np.append(rng.random(11) < 0.5, True)
    best = max(f1_score(right, scores >= cut) for cut in scores)
    assert f1_score(right, scores >= best_threshold(scores, right)) == pytest.approx(best)


@quick
@given(seeds)
def test_folds_keep_groups_whole_and_macro_f1_is_scikit_learns(seed):
    classes, groups, given = np.random.default_rng(seed).integers(0, [3, 9, 3], (30, 3)).T
    folds = deal(classes, groups, 3, seed)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    expected = f1_score(classes, given, labels=np.unique(classes), average="macro")
    assert macro_f1(classes, given) == pytest.approx(expected)


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_an_example_is_compared_with_the_rest_of_its_class(metric):
    classes = np.zeros(4, int)
    embeddings = look_alikes(classes)
    rest = centroids(embeddings[1:], classes[1:], 1)
    alone = similarities(embeddings[:1], rest, metric)[0, 0]
    assert to_the_others(embeddings, classes, 1, metric)[0] == pytest.approx(alone, abs=1e-4)
    if metric == "euclidean":
        assert alone == pytest.approx(1 - np.linalg.norm(embeddings[0] - rest[0]), abs=1e-4)
