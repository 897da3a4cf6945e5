"""The labeling loop in a pool that is too large to read, or to index deeply."""

import numpy as np
import pytest
from sqlalchemy import event

from benchmarks import synthetic
from tests.safari import make_safari
from vilod import Project
from vilod.learn.base import Needs
from vilod.project.choosing import candidates
from vilod.project.handlers import handlers
from vilod.project.seen import SeenImage
from vilod.select.working_set import draw
from vilod.store import budget

IMAGES = 8_000


@pytest.fixture
def large(sqlite, tmp_path, monkeypatch):
    """Without a model. Stage two only notes which images it was given."""
    synthetic.build(tmp_path / "large", IMAGES, model=False)
    monkeypatch.setattr(SeenImage, "prepare", lambda image, needs: None)
    with Project(tmp_path / "large") as project:
        yield project


def indexed(project):
    while project.prelabels.index_some():
        pass
    columns = project.workspace.columns()
    return set(columns.id[(columns.features != 0) & ~columns.in_state("done")].tolist())


def test_nothing_in_the_loop_walks_the_pool(large, monkeypatch):
    monkeypatch.setattr(candidates, "MAX_WEIGHED", 50)
    large.configure(working_set=50)
    large.status()
    steps = [0]

    def count():
        steps[0] += 100

    engine = large.workspace.db.engine
    event.listen(engine, "checkout", lambda raw, *_: raw.set_progress_handler(count, 100))
    jobs, last = handlers(large), IMAGES - 1
    actions = {
        "status": large.status,
        "suggest": lambda: large.suggestions.renew(5, "balanced", 0),
        "suggest within": lambda: large.suggestions.renew(1, "random", 0, np.arange(IMAGES)),
        "batch": large.suggestions.current,
        "lease": large.leases.next,
        "hold": lambda: large.leases.hold(last, following=True),
        "hold past the batch": lambda: large.acting_as("bo").leases.hold(500, following=True),
        "shortfall": large.leases.shortfall,
        "open": lambda: large.labels.card(last),
        "save": lambda: large.labels.save(last, synthetic.labelled(last)),
        "queue": large.background.labels_changed,
        "undo": lambda: large.labels.undo(last),
        "round": large.rounds.current,
        "classes": large.classes.all,
        "recheck": large.labels.to_recheck,
        "confidence": large.confidence.by_class,
        "report": large.training_report,
        "forgive": large.library.forgive,
        "top up": large.rounds.top_up,
    } | {kind: jobs[kind] for kind in ("embed", "index", "rescore", "train", "suggest", "classify")}
    walking = {}
    for name, action in actions.items():
        steps[0] = 0
        action()
        # SQLite takes at least two steps for each row that it walks over.
        if steps[0] >= 2 * IMAGES:
            walking[name] = steps[0]
    assert walking == {}


def test_the_working_set_covers_the_map_and_a_tenth_is_renewed_each_round(large):
    large.configure(working_set=200)
    first = indexed(large)
    assert len(first) == 200
    assert len({key % synthetic.TOPICS for key in first}) >= 0.9 * synthetic.TOPICS
    assert indexed(large) == first

    batch = {suggestion.id for suggestion in large.suggestions.renew(3, "random", 0)}
    second = indexed(large)
    assert batch <= second
    assert len(second - first - batch) == len(first - second) == 20
    assert large.status().indexed == len(second) + synthetic.DONE


def test_a_small_budget_makes_a_small_working_set(large, monkeypatch):
    monkeypatch.setenv(budget.VARIABLE, "0.1")
    sizes = [large.prelabels.working_set.size(Needs(side=side)) for side in (None, 392, 2408)]
    assert sizes == [1000, 139, 10]


def test_a_small_cluster_gets_more_than_its_share():
    rng = np.random.default_rng(0)
    places = np.vstack([rng.random((9_990, 2)), 3 + rng.random((10, 2)) / 100])
    nobody = np.zeros(len(places), bool)
    drawn = draw(places, nobody, ~nobody, 100, rng)
    assert len(set(drawn.tolist())) == 100
    assert (drawn >= 9_990).sum() >= 1
    held = np.isin(np.arange(len(places)), drawn)
    assert not held[draw(places, held, ~held, 100, rng)].any()


def test_the_whole_pool_is_labelled_beyond_the_working_set(data, tmp_path, monkeypatch):
    monkeypatch.setattr("vilod.project.learning.working_set.WorkingSet.size", lambda *_: 4)
    with make_safari(data, tmp_path) as project:
        project.train()
        project.index()
        assert project.status().indexed == 18 + 4
        run = project.rest.label(0.9)
        assert run.accepted + run.queued == 10
        assert project.status().indexed <= 18 + 5
