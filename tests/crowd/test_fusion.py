import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vilod.core.boxes import iou
from vilod.crowd.decoys import right_box, wrong_box
from vilod.crowd.fusion import Marking, agrees, fuse

BAR, WEIGHT = 3.5, 2.2
A, B, C = (0, 0, 20, 20, 1), (50, 50, 90, 70, 2), (100, 0, 120, 30, 1)
side, corner = st.integers(4, 60), st.integers(0, 140)
box = st.builds(
    lambda x, y, w, h, named: (x, y, x + w, y + h, named),
    *(corner, corner, side, side, st.integers(1, 3)),
)
drawings = st.lists(box, max_size=5, unique=True)
ballots = st.lists(st.tuples(drawings, st.sampled_from([0.2, 0.7, 2.2])), min_size=1, max_size=6)


def marking(rows):
    rows = np.array(rows, float).reshape(-1, 5)
    return Marking(rows[:, :4], rows[:, 4].astype(int))


def fused(votes):
    weights = np.array([weight for _, weight in votes])
    fusion = fuse([marking(rows) for rows, _ in votes], weights, weights > 1, BAR)
    rows = np.column_stack([fusion.marking.boxes, fusion.marking.classes]).round(6).tolist()
    return sorted(map(tuple, rows)), fusion.settled


def of_equals(*people):
    return fused([(rows, WEIGHT) for rows in people])


def test_more_people_are_needed_only_while_they_disagree():
    assert of_equals([A, B], [A, B]) == ([A, B], False)
    assert of_equals([A, B], [A, B], [B, A]) == ([A, B], True)
    assert of_equals([A, B], [A], [A, B, C]) == ([A, B], False)
    assert of_equals([A, B], [A], [A, B, C], [A, B]) == ([A, B], True)
    assert of_equals([A], [A], [(*A[:4], 2)]) == ([A], False)
    assert of_equals([A], [B], [C]) == ([], False)
    assert of_equals([], [], []) == ([], True)


def test_drawing_an_object_many_times_is_one_vote_for_it():
    repeated = [(x, 0, 20 + x, 20, 1) for x in range(4)]
    assert of_equals(repeated, [], [])[0] == []


def test_neighbours_stay_apart_and_a_sloppy_box_counts_for_less():
    pair = [A, (8, 0, 28, 20, 1)]
    assert of_equals(pair, pair[::-1], pair) == (pair, True)
    ([one], _) = of_equals([A], [A], [(0, 0, 38, 20, 1)])
    assert 20 < one[2] < 24  # The plain mean is 26.


@given(drawings)
def test_people_who_agree_get_their_boxes_back(rows):
    # Two classes on the very same box can be paired either way round.
    rows = list({row[:4]: row for row in rows}.values())
    assert of_equals(rows, rows[::-1], rows) == (sorted(rows), True)
    assert agrees(marking(rows), marking(rows[::-1]))


@given(ballots, st.randoms(), drawings)
def test_neither_order_nor_weightless_people_change_anything(votes, random, noise):
    shuffled = [(random.sample(rows, len(rows)), weight) for rows, weight in [*votes, (noise, 0)]]
    assert fused(random.sample(shuffled, len(shuffled))) == fused(votes)


@given(ballots)
def test_fused_boxes_lie_among_the_drawn_ones(votes):
    drawn = np.array([row for rows, _ in votes for row in rows]).reshape(-1, 5)
    for row in fused(votes)[0]:
        assert (drawn.min(axis=0) <= row).all() and (row <= drawn.max(axis=0)).all()
        assert row[0] < row[2] and row[1] < row[3]


@given(drawings.filter(len), st.integers(0, 1000), st.sampled_from([[1, 2, 3], [1, 2, 3, 4]]))
def test_hidden_boxes_are_clearly_right_or_clearly_wrong(rows, seed, classes):
    truth, size, rng = marking(rows), np.array([200.0, 200.0]), np.random.default_rng(seed)

    def fit(corners, named):
        assert (corners >= 0).all() and (corners <= 200).all()
        return iou(corners[None], truth.boxes[truth.classes == named]).max(initial=0)

    assert fit(*right_box(truth, size, rng)) > 0.8
    wrong = wrong_box(truth, classes, size, rng)
    assert wrong is None or fit(*wrong) <= 0.2
