"""Learning from unlabeled images in a project, on real images with real weights."""

import shutil

import pytest

from tests.learn.tiny_detectors import tiny
from tests.support import slow
from vilod import Project, VilodError
from vilod.jobs.worker import Worker
from vilod.learn.dense import training
from vilod.project.handlers import handlers
from vilod.project.learning import semi
from vilod.project.learning.examples import read_lesson
from vilod.project.records import Edit

LABELLED, UNLABELED = 6, 7


@pytest.fixture
def cells(data, tmp_path, monkeypatch):
    """Blood smears: some labelled, some not, and a test image that is in the pool too."""
    monkeypatch.setattr(training, "STEPS", (30, 30))
    monkeypatch.setattr(training, "FURTHER_STEPS", 20)
    monkeypatch.setattr(semi, "FEWEST_LABELLED", LABELLED)
    pool, test = tmp_path / "pool", tmp_path / "test"
    for folder in pool, test:
        folder.mkdir()
    photos = sorted((data / "bccd" / "JPEGImages").iterdir())[: LABELLED + UNLABELED + 1]
    for photo in photos:
        shutil.copy(photo, pool)
    for photo in photos[:LABELLED]:
        shutil.copy(data / "bccd" / "Annotations" / f"{photo.stem}.xml", pool)
    shutil.copy(photos[-1], test)
    with Project(tmp_path / "project") as project:
        project.add(pool)
        project.add(test, split="test")
        yield project


def work(project):
    worker = Worker(project.background.queue)
    worker.handlers = handlers(project)
    while worker.run_next():
        pass


@slow
def test_the_step_follows_the_quick_round_and_leaves_the_labels_alone(cells):
    before = cells.labels.cards()
    model = cells.train(semi_supervised=True)
    quick, last = cells.versions.all()
    assert (quick.semi, last) == (None, model)
    assert model.semi.images == UNLABELED
    assert model.semi.kept == (model.semi.semi_map > model.semi.supervised_map)
    assert (model.images, model.boxes) == (LABELLED, quick.boxes)
    assert [(c.state, c.boxes) for c in cells.labels.cards()] == [
        (c.state, c.boxes) for c in before
    ]
    assert cells.train().warm_started

    # The model has read this image, though nobody labelled it.
    late = next(c for c in before if (c.state, c.split) == ("unlabeled", "pool"))
    cells.add(late.path, split="test")
    assert not cells.versions.is_up_to_date(read_lesson(cells.library, drafts=True))
    assert not cells.train().warm_started


def test_the_worker_runs_it_once_when_idle_and_new_labels_go_first(cells):
    cells.train()
    cells.configure(semi_supervised=False)
    assert not semi.is_due(cells.library, cells.versions)
    cells.configure(semi_supervised=True)
    cells.background.submit("semi")
    cells.background.labels_changed()
    assert "semi" not in [job.kind for job in cells.status().jobs]

    work(cells)
    assert [model.semi is not None for model in cells.versions.all()] == [False, True]
    card = next(card for card in cells.labels.cards() if card.state == "done")
    cells.labels.save(card.id, Edit(boxes=card.boxes[1:]))
    cells.background.labels_changed()
    work(cells)
    assert [model.semi is not None for model in cells.versions.all()] == [False, True, False]


def test_a_model_without_steps_stays_as_it_is(safari):
    assert safari.train(semi_supervised=True).semi is None
    assert len(safari.versions.all()) == 1
    with pytest.raises(VilodError, match="Choose one"):
        safari.train(semi_supervised=True, distill=True)


def test_a_full_detector_learns_from_unlabeled_images_too(cells, tmp_path):
    options = {"learner": "transformers", "weights": tiny("detr", tmp_path), "side": 64}
    model = cells.train(semi_supervised=True, epochs=1, **options)
    assert (model.version, model.images, model.semi.images) == (1, LABELLED, UNLABELED)
