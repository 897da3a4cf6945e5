"""Every learner's contract, and the fast learner's choices, on real images with real weights."""

from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy

from tests.learn.tiny_detectors import tiny
from tests.support import slow
from vilod import Project
from vilod.core.detections import Labels
from vilod.core.progress import silent
from vilod.learn import LEARNERS, learner_named
from vilod.learn.base import Example, Recipe, Start
from vilod.learn.dense import monitor, training
from vilod.learn.fast import plan
from vilod.learn.metrics import evaluate
from vilod.project.learning.examples import read_lesson
from vilod.store.cache import pack

FAST = learner_named("fast")


@pytest.fixture(scope="module")
def read(data, tmp_path_factory):
    def examples(source, count):
        with Project(tmp_path_factory.mktemp("project")) as project:
            project.add(data / source)
            lesson = read_lesson(project.library)
            return [
                Example(project.library.see(image), lesson.labels[image.id], image.digest, number)
                for number, image in enumerate(lesson.images[:count])
            ]

    return examples


@pytest.fixture(scope="module")
def cells(read):
    return read("bccd", 20)


@pytest.fixture(scope="module")
def trained(cells):
    return FAST.fit(cells[:12], None, 0, silent)


@pytest.fixture
def brief(monkeypatch):
    monkeypatch.setattr(training, "STEPS", (10, 10))


def map50(model, examples):
    found = model.predict([example.image for example in examples])
    return evaluate(found, [example.labels for example in examples], model.thresholds)[:, 1]


def relabelled(examples, classes, checked):
    return [
        replace(e, labels=replace(e.labels, classes=classes[e.labels.classes], checked=checked))
        for e in examples
    ]


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.parametrize("count", [1, 4])
def test_contract(name, count, cells, brief, tmp_path):
    recipe = Recipe() if name == "fast" else Recipe(1, weights=tiny(name, tmp_path), side=96)
    learner, images = learner_named(name), [example.image for example in cells[-2:]]
    first, second = (
        learner.fit(cells[:count], None, 7, silent, None, recipe).model for _ in range(2)
    )
    loaded = learner.load(safetensors.numpy.load(pack(first.arrays())))
    for found, again, restored in zip(
        *(m.predict(images) for m in (first, second, loaded)), strict=True
    ):
        assert len(found) and (np.diff(found.scores) <= 0).all()
        assert found.probabilities.sum(axis=1) == pytest.approx(1, abs=1e-4)
        assert (found.boxes >= 0).all() and (found.boxes <= [640, 480, 640, 480]).all()
        assert np.array_equal(found.boxes, again.boxes)
        assert np.array_equal(found.scores, restored.scores)


def test_watching_a_training_changes_no_weight(cells, brief, monkeypatch):
    monkeypatch.setattr(monitor, "STEPS_PER_IMAGE", 2)
    curves = []
    watched, alone = (FAST.fit(cells[:4], None, 7, silent, w).model for w in (curves.append, None))
    assert pack(watched.arrays()) == pack(alone.arrays())
    assert [point.step for point in curves[-1]] == list(range(1, 11))
    assert sum(point.map50 is not None for point in curves[-1]) == monitor.MOST_TESTS


def test_cells_get_the_dense_head_and_an_honest_estimate(cells, trained):
    assert trained.model.needs.side
    tested = map50(trained.model, cells[12:]).mean()
    truth = [example.labels for example in cells[:12]]
    estimated = evaluate(trained.held_out, truth, trained.model.thresholds)[:, 1].mean()
    assert tested > 0.7
    assert estimated == pytest.approx(tested, abs=0.2)


def test_animals_need_only_the_general_detector(read):
    animals = read("wildlife", 28)
    model = FAST.fit(animals[:20], None, 0, silent).model
    assert (model.needs.proposals, model.needs.side) == (True, None)
    assert np.nanmean(map50(model, animals[20:])) > 0.8


def test_a_warm_start_survives_merged_and_added_classes(cells, trained):
    classes = np.array([0, 0, 1])
    examples = relabelled(cells, classes, np.ones(3, bool))
    warm = FAST.fit(examples[:14], Start(trained.model, classes), 0, silent)
    assert warm.warm_started
    assert np.nanmean(map50(warm.model, examples[14:])) > 0.6


def test_an_image_that_left_leaves_no_trace(cells, trained, brief):
    assert not FAST.fit(cells[1:13], Start(trained.model, np.arange(3)), 0, silent).warm_started


@slow
def test_older_images_are_no_negatives_for_a_new_class(cells):
    common = np.bincount(np.concatenate([e.labels.classes for e in cells])).argmax()

    def before_it(example):
        boxes, classes, ignored, *_ = vars(example.labels).values()
        kept = classes != common
        return replace(
            example, labels=Labels(boxes[kept], classes[kept], ignored, np.arange(3) != common)
        )

    model = FAST.fit([*map(before_it, cells[:9]), *cells[9:12]], None, 0, silent).model
    found = model.predict([example.image for example in cells[12:]])
    recall = evaluate(found, [e.labels for e in cells[12:]], model.thresholds)[common, -1]
    assert recall > 0.6


@pytest.mark.parametrize(("size", "side"), [(30, 1904), (12, 2408), (400, 392)])
def test_the_view_follows_the_size_of_objects_in_full_hd(size, side):
    class Frame:
        size = 1920, 1080

    labels = Labels(np.array([[0, 0, size, size]]), np.array([0]), None, None)
    assert plan.side([Example(Frame, labels, "", 0)], None) == side


def test_a_part_finds_what_was_held_out_from_it(cells, brief, monkeypatch):
    """Or its pseudo-labels would hand the student the labels that judge it."""
    monkeypatch.setattr(plan, "general_is_useful", lambda *_: True)
    result = FAST.fit(cells[:6], None, 0, silent)
    parts = FAST.load(safetensors.numpy.load(pack(result.model.arrays()))).parts()
    assert all(part.general and part.dense for part in parts)
    for example, fold, blind in zip(
        cells, result.model.memory.folds, result.held_out, strict=False
    ):
        (found,) = parts[fold].predict([example.image])
        assert found.probabilities == pytest.approx(blind.probabilities, abs=1e-4)
