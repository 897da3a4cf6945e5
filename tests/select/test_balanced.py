import numpy as np
import pytest

from tests.select.pools import ask, choose, clusters, found, pool_of


@pytest.mark.parametrize("name", ["balanced", "exploration"])
def test_groups_without_a_label_come_first(name):
    embeddings, groups = clusters(60, 20, 10)
    pool = pool_of(embeddings, labelled=clusters(6, seed=1)[0])
    assert groups[choose(name, pool, 2)].tolist() == [1, 2]


def test_copies_outliers_and_blurred_images_lose_however_unsure():
    embeddings, _ = clusters(40, 40, 1)
    labelled = clusters(30, 30, seed=1)[0]
    embeddings[0], embeddings[3:6] = labelled[0], embeddings[2]
    fine = np.arange(81) != 1
    detections = [found(0.5 if index in (0, 1, 2, 3, 4, 5, 80) else 0.8) for index in range(81)]
    chosen = set(choose("balanced", pool_of(embeddings, detections, labelled, usable=fine), 10))
    assert not chosen & {0, 1, 80}
    assert len(chosen & {2, 3, 4, 5}) == 1


def test_a_rare_class_is_sought_and_named():
    detections = [found((0.8, [0, 1] if index < 5 else [1, 0])) for index in range(80)]
    counts = [[1, 0]] * 38 + [[0, 1]] * 2
    pool = pool_of(clusters(80)[0], detections, clusters(40, seed=1)[0], counts)
    picks = ask("balanced", pool, 4).picks
    assert all(pick.index < 5 and "“dog”" in pick.reason for pick in picks)


def test_kinds_of_image_that_held_nothing_are_passed_over():
    embeddings, groups = clusters(40, 40, 40, 40, 40)
    labelled, kinds = clusters(4, 4, 4, 4, 4, seed=1)
    detections = [found(0.9 if group == 0 else 0.06) for group in groups]
    pool = pool_of(embeddings, detections, labelled, np.column_stack([kinds == 0] * 2))
    assert not groups[choose("balanced", pool, 10)].any()
