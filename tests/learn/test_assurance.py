import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vilod.core.detections import Detections, Labels
from vilod.learn.intervals import share_interval
from vilod.learn.second_opinion import class_chances
from vilod.learn.suspects import suspects
from vilod.learn.vouching import TrackRecord

NOWHERE = np.empty((0, 4))


def row_of(count):
    return np.array([[20.0 * i, 0, 20 * i + 10, 10] for i in range(count)]).reshape(-1, 4)


def found(*scores, boxes=None):
    count = len(scores)
    boxes = row_of(count) if boxes is None else np.array(boxes, float)
    return Detections(boxes, np.zeros(count, int), np.array(scores), np.eye(2)[[0] * count])


def labels(boxes, classes=None, ignored=NOWHERE, checked=(True, True)):
    classes = np.zeros(len(boxes), int) if classes is None else np.array(classes)
    return Labels(np.array(boxes, float).reshape(-1, 4), classes, ignored, np.array(checked))


def record(right, wrong=0, empty=0):
    held_out = [found(0.97)] * (right + wrong) + [found()] * empty
    truth = [labels(row_of(1))] * right + [labels([])] * (wrong + empty)
    return TrackRecord.of(held_out, truth, np.full(2, 0.5))


def accepted(record, images, precision):
    return record.vouch(record.risks(images), precision).accepted.tolist()


def test_a_doubtful_box_or_a_likely_miss_queues_an_image():
    images = [found(0.99), found(0.99, 0.55), found(0.99, 0.45), found(0.99, 0.02)]
    assert accepted(record(50), images, 0.6) == [True, False, False, True]
    assert accepted(record(50), [found(0.99, *[0.1] * 9)], 0.6) == [False]


def test_an_image_without_boxes_is_accepted_only_if_such_images_were_empty():
    assert accepted(record(50), [found()], 0.9) == [False]
    assert accepted(record(50, empty=10), [found()], 0.9) == [True]


def test_scores_that_failed_on_held_out_images_are_not_believed():
    images = [found(0.97)] * 5
    assert all(accepted(record(50), images, 0.95))
    assert not any(accepted(record(40, wrong=10), images, 0.95))


@given(st.lists(st.lists(st.floats(0, 1), max_size=4), max_size=12), st.floats(0.5, 0.98))
def test_a_higher_precision_accepts_no_other_image(scores, precision):
    known = record(30, wrong=1)
    risks = known.risks([found(*image) for image in scores])
    lax, strict = known.vouch(risks, precision), known.vouch(risks, precision + 0.01)
    assert not (strict.accepted & ~lax.accepted).any()
    assert lax.precision is None or lax.precision >= precision


@pytest.mark.parametrize("rate", [0.03, 0.15])
def test_the_interval_covers_when_whole_images_go_wrong(rate):
    rng = np.random.default_rng(0)
    boxes = rng.geometric(0.25, 2_000).astype(float)
    right = boxes * (rng.random(len(boxes)) > rate)
    samples = (rng.choice(len(boxes), 60, replace=False) for _ in range(1_000))
    _, low, high = np.array([share_interval(right[s], boxes[s]) for s in samples]).T
    truth = right.sum() / boxes.sum()
    assert ((low <= truth) & (truth <= high)).mean() > 0.93


def test_a_flawless_sample_leaves_doubt():
    ones = np.ones(20)
    assert share_interval(ones, ones)[1] == pytest.approx(0.885, abs=0.01)


@pytest.mark.parametrize(
    ("detections", "truth", "kinds"),
    [
        (found(0.9), labels(row_of(1)), []),
        (found(), labels([]), []),
        (found(0.9), labels([]), ["missed"]),
        (found(0.9), labels([], ignored=row_of(1)), []),
        (found(0.9), labels([], checked=(False, True)), []),
        (found(0.9), labels([[0, 0, 20, 10]]), ["loose"]),
        (found(0.9), labels([[0, 0, 10, 10], [0, 0, 12, 10]]), ["doubled"]),
        (
            found(0.9, 0.9, boxes=[[0, 0, 10, 10], [0, 0, 12, 10]]),
            labels([[0, 0, 10, 10], [0, 0, 12, 10]]),
            [],
        ),
    ],
)
def test_suspects(detections, truth, kinds):
    chances = np.eye(2)[truth.classes]
    assert [one.kind for one in suspects(detections, truth, chances, 0.9)] == kinds


def test_a_class_is_judged_on_the_box_itself_where_nothing_was_detected():
    true = np.arange(40) % 2
    cutouts = np.eye(8)[true] + np.random.default_rng(0).normal(0, 0.1, (40, 8))
    truth = [labels(row_of(1), [c]) for c in [1 - true[0], *true[1:]]]
    chances = class_chances(cutouts, [found()] * 40, truth, np.arange(40))
    assert np.vstack(chances).argmax(axis=1).tolist() == true.tolist()
