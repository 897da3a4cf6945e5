import json
import shutil

import numpy as np
import pytest

from vilod import Project, VilodError, simulate
from vilod.learn.effort import Effort
from vilod.project.simulation_records import Simulation
from vilod.simulation.plan import Plan
from vilod.simulation.report import render

PLAN = {"strategies": ["balanced", "entropy"], "seeds": [0], "start": 4, "batch": 3, "rounds": 1}


@pytest.fixture(scope="module")
def zoo(data, tmp_path_factory):
    """Twenty labelled photos, with no split, in a folder whose name is markup."""
    source, folder = data / "wildlife" / "train", tmp_path_factory.mktemp("sets") / "<b>zoo"
    folder.mkdir()
    (folder / "classes.txt").write_text("buffalo\nelephant\nrhino\nzebra\n")
    labels = sorted((source / "labels").iterdir())
    for wanted in ("1", "3"):
        for file in [f for f in labels if f.read_text().split()[::5] == [wanted]][40:50]:
            for each in (file, next((source / "images").glob(f"{file.stem}.*"))):
                shutil.copyfile(each, folder / each.name)
    return folder


@pytest.fixture(scope="module")
def finished(zoo, tmp_path_factory):
    out = tmp_path_factory.mktemp("simulation")
    return out, simulate(zoo, out, **PLAN)


def outcome(simulation):
    return [[(s.picked, s.map, s.seconds) for s in run.steps] for run in simulation.runs]


def test_a_set_without_splits_is_scored_on_images_that_are_never_picked(finished):
    out, result = finished
    assert (result.pool, result.held_out, result.scored_on) == (16, 4, "test")
    with Project(out / "vilod-work" / "labels") as truth:
        held = {card.name for card in truth.labels.cards() if card.split == "test"}
    for run in result.runs:
        first, second = run.steps
        assert [(s.images, s.boxes, s.empty) for s in run.steps] == [(4, 4, 0), (7, 7, 0)]
        assert len({*first.picked, *second.picked} - held) == 7
        assert first.seconds == 4 * (3 + 7), "with no model yet, every box is drawn"
        assert second.seconds - first.seconds < 3 * (3 + 7), "pre-labels save time"
        assert second.map50 > 0.7
    assert Simulation(**json.loads((out / "simulation.json").read_text())) == result
    page = (out / "report.html").read_text()
    assert page == render(result)
    assert "±" not in page, "one seed has no spread"
    assert (page.count("<svg"), page.count("<polyline"), "<b>zoo" in page) == (3, 6, False)


def test_an_interrupted_simulation_ends_as_an_undisturbed_one(zoo, finished, tmp_path):
    def interrupt(step, *_):
        if step == "balanced, seed 0, round 1: Scoring":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        simulate(zoo, tmp_path, progress=interrupt, **PLAN)
    steps = []
    resumed = simulate(zoo, tmp_path, progress=lambda step, *_: steps.append(step), **PLAN)
    assert outcome(resumed) == outcome(finished[1])
    assert not any(step.startswith("balanced, seed 0, round 0") for step in steps)


def test_a_project_can_stand_in_and_is_left_as_it_is(zoo, empty_project):
    empty_project.add(zoo)
    before = empty_project.labels.cards()
    out = empty_project.folder / "simulations" / "own"
    result = simulate(empty_project.folder, out, strategies=["random"], seeds=[0, 1], sizes=[0.25])
    (step,) = result.curves[0].steps
    scores = [run.steps[0].map for run in result.runs]
    assert (step.images, step.map_spread) == (4, pytest.approx(abs(np.diff(scores)[0]) / 2**0.5))
    assert empty_project.labels.cards() == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"start": 5}, r"simulated at \[4, 7\] labels"),
        ({"settings": {"shortlist": 2}}, "simulated with settings"),
        ({"strategies": ["best"]}, "no strategy “best”"),
        ({"start_strategy": "margin"}, "needs a model"),
        ({"batch": 0}, "batch. Input should be greater than 0"),
    ],
)
def test_a_plan_that_does_not_fit_changes_nothing(zoo, finished, change, message):
    before = (finished[0] / "simulation.json").read_bytes()
    with pytest.raises(VilodError, match=message):
        simulate(zoo, finished[0], **PLAN | change)
    assert (finished[0] / "simulation.json").read_bytes() == before


def test_a_folder_of_other_files_is_refused(zoo, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(VilodError, match="holds other files"):
        simulate(zoo, tmp_path)


def test_batches_are_counts_or_shares_and_end_with_the_pool():
    assert Plan(start=0.05, batch=0.025, rounds=3).totals(360) == [18, 27, 36, 45]
    assert Plan(start=40, batch=30, rounds=5).totals(110) == [40, 70, 100, 110]


def test_effort_on_a_worked_case():
    true = np.array([[0, 0, 10, 10], [20, 0, 30, 10], [40, 0, 50, 10]], float)
    offered = np.array([[0, 0, 10, 9], [20, 0, 30, 10], [0, 0, 10, 8], [70, 0, 80, 10]], float)
    effort = Effort.of(offered, np.array([0, 1, 0, 0]), true, np.zeros(3, int))
    assert effort == Effort(images=1, accepted=1, renamed=1, deleted=2, drawn=1)
    assert (effort.actions, effort.seconds) == (5, pytest.approx(3 + 1.6 * 7 + 7))
