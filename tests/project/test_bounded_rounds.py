"""Bounded rounds through the Python API, with the dense head and a tiny detector."""

from dataclasses import replace
from math import ceil

import pytest

from tests.learn.tiny_detectors import tiny
from tests.support import slow
from vilod import Project
from vilod.learn.dense.training import WARM_STEPS
from vilod.learn.full.kinds import KINDS
from vilod.project.handlers import handlers
from vilod.project.learning.held_out import train_if_stale
from vilod.project.records import Edit


@pytest.fixture
def cells(data, tmp_path):
    """A project, and the labels of its first 20 pool images, which are all unlabeled."""
    with Project(tmp_path / "truth") as truth:
        truth.add(data / "bccd")
        cards = [card for card in truth.labels.cards() if card.split == "pool"][:20]
        classes = truth.status().classes
    with Project(tmp_path / "project") as project:
        project.configure(bounded_rounds=True, bounded_earlier=10, bounded_new=4, bounded_epochs=2)
        for name in classes:
            project.classes.add(name)
        for card in cards:
            project.add(card.path, labels=False, split="pool")
        yield project, {number: Edit(boxes=card.boxes) for number, card in enumerate(cards, 1)}


@slow
def test_a_round_costs_the_same_as_the_labels_grow(cells):
    project, edits = cells

    def after(*image_ids, **options):
        for image_id in image_ids:
            project.labels.save(image_id, edits[image_id])
        return project.train(**options)

    first = after(*range(1, 13), epochs=2)
    folds = project.versions.load().model.memory.dealt
    second, third = after(*range(13, 17)), after(*range(17, 21))
    assert [(v.images, v.rested) for v in (first, second, third)] == [(12, 0), (16, 2), (20, 6)]
    assert second.steps == third.steps == 7 and third.warm_started and third.quality
    # An image that rests keeps its fold, or a later round would judge it by its own pupil.
    assert folds.items() <= project.versions.load().model.memory.dealt.items()
    assert len(project.versions.load().model.memory.dealt) == 20

    # One that leaves must leave no trace, whether or not the last round drew it.
    project.labels.save(1, Edit(state="skipped"))
    anew = after(epochs=2)
    assert (anew.images, anew.rested, anew.warm_started) == (19, 0, False)
    assert after(bounded=False, epochs=2).rested == 0
    assert after().rested == 9

    # The audit needs held-out detections in every labelled image.
    train_if_stale(project.library, project.versions)
    assert project.status().model.rested == 0


@slow
def test_retraining_unasked_stays_short(cells):
    project, edits = cells
    project.configure(bounded_epochs=1_000)
    for image_id in range(1, 14):
        if image_id == 13:
            project.train(epochs=1)
        project.labels.save(image_id, edits[image_id])
    handlers(project)["train"]()
    model = project.status().model
    assert (model.images, model.rested, model.steps) == (13, 2, WARM_STEPS)


def test_a_full_detector_is_bounded_where_it_goes_on(cells, tmp_path, monkeypatch):
    project, edits = cells
    monkeypatch.setitem(KINDS, "transformers", replace(KINDS["transformers"], epochs=(1, 1)))
    project.configure(
        learner="transformers", learner_weights=tiny("detr", tmp_path), learner_side=64
    )
    for image_id in edits:
        if image_id == 19:
            project.train()
            aside = project.versions.load().model.lineage.aside
        project.labels.save(image_id, edits[image_id])
    bounded = project.train()
    lineage = project.versions.load().model.lineage
    taught = 20 - len(lineage.aside) - bounded.rested
    assert bounded.warm_started and bounded.rested and taught <= 12
    assert bounded.steps == 2 * ceil(taught / KINDS["transformers"].batch)
    # Those that judge it go on doing so, whether they were drawn or not.
    assert set(aside) <= set(lineage.aside) and not set(lineage.aside) & set(lineage.learned)

    anew = project.train(side=96)
    assert (anew.warm_started, anew.rested) == (False, 0) and anew.method.endswith("of 1")
