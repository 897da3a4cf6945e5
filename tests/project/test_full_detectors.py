"""Full detectors in a project, with a tiny network: the loop, interruptions and distillation."""

import subprocess
import sys

import pytest

from tests.learn.tiny_detectors import tiny
from tests.support import eventually, serving
from vilod import Project, VilodError
from vilod.jobs.worker import Worker
from vilod.learn import LEARNERS
from vilod.project.handlers import handlers
from vilod.project.learning.options import TrainOptions
from vilod.project.records import Edit

KILLED = """
import os, sys
from tests.support import eventually, serving
from vilod import Project
from vilod.learn.full import loop
loop.SAVE_SECONDS = 0
def progress(step, done, total):
    if (step, done) == ("Training", 3):
        os._exit(9)
Project(sys.argv[1], progress=progress).train(epochs=3)
"""


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    return tiny("detr", tmp_path_factory.mktemp("weights"))


@pytest.fixture
def project(empty_project, animals, weights):
    empty_project.add(animals)
    empty_project.configure(
        learner="transformers", learner_weights=weights, learner_side=64, learner_epochs=2
    )
    return empty_project


@pytest.fixture
def work(project, monkeypatch):
    """Runs the queued jobs, and calls back at each of their reports."""
    monkeypatch.setattr("vilod.jobs.worker.REPORT_SECONDS", 0)

    def run(at_report=lambda step, done: None):
        def progress(step, done, total):
            at_report(step, done)
            worker.progress(step, done, total)

        with Project(project.folder, progress=progress) as twin:
            worker = Worker(twin.background.queue)
            worker.handlers = handlers(twin)
            while worker.run_next(min_priority=21):
                pass
        assert not [job.error for job in project.status().jobs if job.error]

    return run


def test_it_serves_the_loop_in_place_of_the_fast_learner(project):
    first = project.train()
    assert (first.learner, first.images, first.steps) == ("transformers", 8, 4)
    assert first.quality.boxes == 2 and project.training_report().curve[-1].map50 is not None
    gone = next(card for card in project.labels.cards() if card.state == "unlabeled")
    project.image(gone.id).file.path.write_bytes(b"changed")
    assert len(project.suggest(3, strategy="entropy")) == 3
    assert project.status().unreadable == 1
    project.classes.add("lion")
    assert project.train().warm_started
    project.audit.run()
    assert project.status().model.version == 2
    assert {file.suffix for file in (project.folder / "models").iterdir()} == {".safetensors"}
    assert not (project.folder / ".training").exists()


def test_validation_images_choose_the_epoch_and_test_images_are_never_read(project, data, tmp_path):
    for split, source in (("val", "valid"), ("test", "test")):
        folder = tmp_path / split
        folder.mkdir()
        (folder / "classes.txt").write_text("buffalo\nelephant\nrhino\nzebra\n")
        for file in sorted((data / "wildlife" / source / "labels").iterdir())[:3]:
            for each in (file, *(file.parents[1] / "images").glob(f"{file.stem}.*")):
                (folder / each.name).write_bytes(each.read_bytes())
        project.add(folder, split=split)
    cards = project.labels.cards()
    for card in (card for card in cards if card.split == "test"):
        project.image(card.id).file.path.unlink()
    model = project.train(distill=True)
    assert model.quality.boxes == sum(len(card.boxes) for card in cards if card.split == "val")
    assert model.images == 8 and model.method.endswith("model labels for 4 more")
    assert (project.status().unreadable, project.status().states["unlabeled"]) == (0, 4)
    assert len(project.versions.all()) == 1


def test_the_learning_curve_is_of_the_learner_in_use(project):
    fast, full = project.train(learner="fast"), project.train()
    assert project.training_report().rounds == [full]
    project.versions.use(fast.version)
    assert project.training_report().rounds == [fast]


def test_after_it_the_fast_learner_goes_on_from_its_own_last_version(project):
    fast = project.train(learner="fast")
    project.train()
    assert project.versions.to_build_on("fast").version == fast.version
    assert project.train(learner="fast", semi_supervised=True).version == fast.version + 2


def test_a_killed_training_goes_on(project):
    assert subprocess.run([sys.executable, "-c", KILLED, project.folder]).returncode == 9
    waiting = project.learners.interrupted()
    assert (waiting.step, waiting.steps) == (3, 6)
    steps = []
    project.library.progress = lambda step, done, _: step == "Training" and steps.append(done)
    assert project.resume_training().steps == 6 and min(steps) == 3
    with pytest.raises(VilodError, match="No training waits"):
        project.resume_training()


def test_it_retrains_once_a_round_and_a_cancel_holds(project, work):
    def finish_one():
        card = next(card for card in project.labels.cards() if card.state == "unlabeled")
        project.labels.save(card.id, Edit())
        project.background.submit("train")

    project.configure(batch_size=2)
    project.suggest()
    finish_one()
    work()
    assert not project.versions.all()

    rounds = []

    def meanwhile(step, done):
        if (step, done) == ("Training", 1):
            project.background.submit("suggest")
        if (step, done) == ("Training", 3):
            rounds.append(project.status().round)
            with pytest.raises(VilodError, match="is being trained"):
                project.learners.discard()
            project.cancel_training()

    finish_one()
    work(meanwhile)
    assert rounds == [2] and project.learners.interrupted().step == 3
    finish_one()
    work()
    assert not project.versions.all()
    assert project.resume_training().version == 1


def test_the_worker_times_a_training_for_the_page(project, work, tmp_path, monkeypatch):
    monkeypatch.setenv("VILOD_DEVICE", "cpu")  # Where the trunk is frozen.
    assert project.learners.estimate_later(TrainOptions()) is None
    work()
    short, long = (project.learners.estimate_later(TrainOptions(epochs=n)) for n in (1, 100))
    assert (short.images + short.held_out, short.frozen, short.width) == (8, True, 64)
    assert 0 < 5 * short.seconds < long.seconds

    wrong = TrainOptions(weights=str(tmp_path))
    assert project.learners.estimate_later(wrong) is None
    with pytest.raises(AssertionError):
        work()
    with pytest.raises(VilodError, match=r"has no config\.json"):
        project.learners.estimate_later(wrong)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learner": "ssd"}, "Choose from: fast, transformers"),
        ({"learner": "fast", "distill": True}, "is for full detectors"),
        ({"side": 10}, "side"),
    ],
)
def test_mistakes_are_named(options, message, empty_project):
    with pytest.raises(VilodError, match=message):
        empty_project.train(**options)


def test_another_learner_drops_the_weights(project):
    assert project.configure(learner="fast").learner_weights == ""


def test_over_http(project):
    project.configure(auto_train=False)
    project.background.pause(True)
    with serving(project.folder) as server:
        http, wanted = server.http, {"epochs": 10_000}
        assert [one["name"] for one in http.get("/api/learners").json()] == list(LEARNERS)
        assert http.post("/api/train", json={"learner": "ssd"}).status_code == 400
        assert http.post("/api/train/resume").status_code == 404
        foreseen = eventually(lambda: http.post("/api/train/estimate", json=wanted).json())
        assert foreseen["epochs"] == 10_000 and foreseen["seconds"] > 0

        def curve():
            jobs = http.get("/api/status").json()["jobs"]
            return next((job["curve"] for job in jobs if job["kind"] == "train"), [])

        http.post("/api/train", json=wanted).raise_for_status()
        eventually(curve)
        http.delete("/api/train").raise_for_status()
        waiting = eventually(lambda: http.get("/api/train/interrupted").json())
        http.post("/api/train/resume").raise_for_status()
        points = eventually(curve)
        assert points[0]["step"] <= waiting["step"] <= points[-1]["step"]
        http.delete("/api/train").raise_for_status()
        eventually(lambda: http.delete("/api/train/interrupted").is_success)
        assert http.get("/api/train/interrupted").json() is None
