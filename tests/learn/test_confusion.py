import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vilod.core.detections import Detections, Labels
from vilod.learn.confusion import BACKGROUND, pair
from vilod.learn.metrics import judge


def boxes_at(places):
    return np.array([[x, 0, x + 10, 10] for x in places], np.float32).reshape(-1, 4)


def scene(found, true, ignored=(), checked=(True, True)):
    """Each box is a place and a class. Earlier detections score higher."""
    found, true = (np.array(rows, np.int64).reshape(-1, 2) for rows in (found, true))
    scores = np.linspace(0.9, 0.5, len(found))
    return (
        Detections(boxes_at(found[:, 0]), found[:, 1], scores, np.eye(2)[found[:, 1]]),
        Labels(boxes_at(true[:, 0]), true[:, 1], boxes_at(ignored), np.array(checked)),
    )


@pytest.mark.parametrize(
    ("given_", "cells"),
    [
        (scene([], []), []),
        (scene([], [(0, 1)]), [(1, BACKGROUND)]),
        (scene([(0, 1)], []), [(BACKGROUND, 1)]),
        (scene([(1, 0)], [(0, 1)]), [(1, 0)]),
        (scene([(5, 1)], [(0, 1)]), [(1, BACKGROUND), (BACKGROUND, 1)]),
        (scene([(0, 0), (1, 1)], [(0, 1)]), [(1, 1), (BACKGROUND, 0)]),
        (scene([(0, 0)], [], ignored=[2]), []),
        (scene([(0, 1)], [], checked=(True, False)), []),
    ],
)
def test_cases(given_, cells):
    pairs = pair(*given_)
    assert list(zip(pairs.true, pairs.predicted, strict=True)) == cells


rows = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 1)), max_size=8)


@given(rows, rows)
def test_every_box_counts_once_and_the_diagonal_is_what_the_metrics_call_right(found, true):
    detections, labels = scene(found, true)
    pairs = pair(detections, labels)
    assert sorted(pairs.true[pairs.true != BACKGROUND]) == sorted(labels.classes)
    assert sorted(pairs.predicted[pairs.predicted != BACKGROUND]) == sorted(detections.classes)
    assert (pairs.true == pairs.predicted).sum() == (judge(detections, labels)[0] > 0).sum()
