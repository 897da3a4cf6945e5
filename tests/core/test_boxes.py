import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pycocotools import mask

from vilod.core import boxes as geometry

NONE = np.empty((0, 4))
# Whole numbers make touching, equal and flat boxes common, and keep sums exact.
span = st.tuples(st.integers(-5, 25), st.integers(-5, 25)).map(sorted)
box = st.tuples(span, span).map(lambda spans: np.array(spans, float).T.ravel())
boxes = st.lists(box, max_size=8).map(lambda rows: np.array(rows).reshape(-1, 4))
limits = st.floats(0.05, 0.95)


def scores_for(rows):
    return np.random.default_rng(len(rows)).permutation(len(rows)) / 10


@given(boxes, boxes)
def test_iou_agrees_with_pycocotools(a, b):
    a_xywh, b_xywh = (np.hstack([rows[:, :2], rows[:, 2:] - rows[:, :2]]) for rows in (a, b))
    expected = np.reshape(mask.iou(a_xywh, b_xywh, [0] * len(b)), (len(a), len(b)))
    np.testing.assert_allclose(geometry.iou(a, b), expected)


@given(boxes)
def test_centres_and_sizes_give_the_box_back(rows):
    again = geometry.from_centres(geometry.centres(rows), geometry.sizes(rows))
    np.testing.assert_array_equal(again, rows)


@given(boxes)
def test_clipping_keeps_the_part_inside_the_image(rows):
    clipped = geometry.clip(rows, 20, 10)
    assert ((clipped >= 0) & (clipped <= [20, 10, 20, 10])).all()
    inside = geometry.intersections(rows, np.array([[0.0, 0, 20, 10]]))[:, 0]
    np.testing.assert_array_equal(geometry.areas(clipped), inside)


@given(boxes)
def test_mirroring_keeps_overlaps_and_undoes_itself(rows):
    mirrored = geometry.mirror(rows, 20)
    np.testing.assert_array_equal(geometry.iou(mirrored, mirrored), geometry.iou(rows, rows))
    np.testing.assert_array_equal(geometry.mirror(mirrored, 20), rows)


@given(boxes, limits)
def test_suppression_drops_exactly_what_a_better_kept_box_overlaps(rows, limit):
    overlaps, scores = geometry.iou(rows, rows), scores_for(rows)
    kept = geometry.suppress(overlaps, scores, limit).tolist()
    assert kept == sorted(kept, key=lambda i: -scores[i])
    for i in range(len(rows)):
        beaten = any(scores[k] > scores[i] and overlaps[k, i] > limit for k in kept)
        assert (i not in kept) == beaten


@given(boxes, boxes, limits)
def test_each_detection_gets_the_best_box_that_better_ones_left(found, true, least):
    overlaps, scores = geometry.iou(found, true), scores_for(found)
    matches = geometry.match(overlaps, scores, least)
    for i, chosen in enumerate(matches):
        taken = set(matches[scores > scores[i]])
        free = [j for j in range(len(true)) if j not in taken and overlaps[i, j] >= least]
        assert chosen == max(free, key=lambda j: overlaps[i, j], default=-1)


@pytest.mark.parametrize(
    ("regions", "share"),
    [(NONE, 0), ([[5, 0, 50, 50]], 0.5), ([[0, 0, 2, 10], [7, 0, 10, 10]], 0.3)],
)
def test_share_inside_counts_the_best_region_alone(regions, share):
    found = geometry.share_inside(np.array([[0.0, 0, 10, 10]]), np.array(regions, float))
    assert found.tolist() == pytest.approx([share])


def test_swapped_corners_have_no_area():
    assert geometry.areas(np.array([[10.0, 10, 0, 0]])).tolist() == [0]
