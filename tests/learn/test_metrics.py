import contextlib
import io

import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from vilod.core.detections import Detections, Labels
from vilod.learn import thresholds
from vilod.learn.metrics import estimate, evaluate
from vilod.learn.representation import copies

NONE = np.empty((0, 4))


def scene(rng):
    corners = rng.uniform(0, 200, (rng.integers(0, 6), 2))
    boxes = np.hstack([corners, corners + rng.uniform(20, 60, corners.shape)])
    classes = rng.integers(2, size=len(boxes))
    guesses = np.vstack([boxes, boxes]) + rng.normal(0, 3, (2 * len(boxes), 4))
    named = np.append(classes, rng.integers(2, size=len(boxes)))
    found = Detections(guesses, named, rng.random(len(named)), np.eye(2)[named])
    return found, Labels(boxes, classes, NONE, np.ones(2, bool))


def scenes(count, seed=0):
    rng = np.random.default_rng(seed)
    return zip(*(scene(rng) for _ in range(count)), strict=True)


def rows(images):
    return [
        {"image_id": i, "category_id": int(c), "bbox": [*b[:2], *(b[2:] - b[:2])], "score": s}
        for i, image in enumerate(images)
        for b, c, s in zip(
            image.boxes, image.classes, getattr(image, "scores", image.classes), strict=True
        )
    ]


@pytest.mark.parametrize("seed", range(3))
def test_the_metrics_are_those_of_pycocotools(seed):
    found, truth = scenes(20, seed)
    with contextlib.redirect_stdout(io.StringIO()):
        coco = COCO()
        coco.dataset = {
            "info": {},
            "images": [{"id": i} for i in range(20)],
            "categories": [{"id": 0}, {"id": 1}],
            "annotations": [
                r | {"id": i, "area": 1, "iscrowd": 0} for i, r in enumerate(rows(truth), 1)
            ],
        }
        coco.createIndex()
        reference = COCOeval(coco, coco.loadRes(rows(found)), "bbox")
        reference.evaluate(), reference.accumulate(), reference.summarize()
    ours = evaluate(found, truth, np.zeros(2)).mean(axis=0)
    assert ours[:5] == pytest.approx(reference.stats[[0, 1, 2, 6, 7]])


def test_what_nobody_checked_is_no_mistake():
    boxes = np.array([[0, 0, 10, 10], [20, 0, 30, 10], [40, 0, 50, 10], [60, 0, 70, 10.0]])
    classes = np.array([0, 0, 1, 0])
    found = Detections(boxes, classes, np.array([0.6, 0.9, 0.9, 0.5]), np.eye(2)[classes])
    truth = Labels(boxes[:1], classes[:1], boxes[1:2], np.array([True, False]))
    first, second = evaluate([found], [truth], np.zeros(2))
    assert (first[0], *first[5:]) == pytest.approx((1, 0.5, 1))
    assert np.isnan(second).all()


def test_the_spread_is_that_of_repeated_samples():
    settings = np.zeros(2), np.arange(40), np.ones(40, int)
    estimates = [estimate(*scenes(40, seed), *settings)[0] for seed in range(20)]
    real = np.std([one.metrics["map50"] for one in estimates])
    assert np.mean([one.spread["map50"] for one in estimates]) == pytest.approx(real, rel=0.4)


def test_one_image_that_is_all_right_leaves_doubt():
    boxes, classes = np.array([[0, 0, 10, 10.0]]), np.zeros(1, int)
    found = Detections(boxes, classes, np.ones(1), np.ones((1, 1)))
    truth = Labels(boxes, classes, NONE, np.ones(1, bool))
    measured = estimate([found], [truth], np.zeros(1), np.arange(1), np.ones(1, int))[0]
    assert measured.metrics["recall"] == 1
    assert measured.spread["recall"] > 0.2


def test_hard_images_count_for_their_share_of_the_pool():
    rng = np.random.default_rng(0)
    pool = rng.random(3000)
    fair = np.average(pool[:300], weights=copies(pool[:300], pool[300:]))
    assert fair == pytest.approx(0.5, abs=0.06)
    chosen = np.append(pool[:100], np.sort(pool[100:])[:100])
    weighted = np.average(chosen, weights=copies(chosen, np.sort(pool[100:])[100:]))
    assert chosen.mean() < 0.3
    assert weighted == pytest.approx(0.5, abs=0.06)
    assert set(copies(chosen, pool[:0])) == {1}


def test_the_threshold_parts_right_from_wrong_once_there_are_boxes_enough():
    boxes, classes = np.array([[0, 0, 10, 10], [20, 0, 30, 10.0]]), np.zeros(2, int)
    found = Detections(boxes, classes, np.array([0.9, 0.7]), np.eye(2)[classes])
    truth = Labels(boxes[:1], classes[:1], NONE, np.ones(2, bool))
    many, unseen = thresholds.best_f1([found] * 1000, [truth] * 1000)
    assert 0.7 < many <= 0.9
    assert unseen == pytest.approx(thresholds.DEFAULT)
    assert thresholds.best_f1([found], [truth])[0] < 0.5
