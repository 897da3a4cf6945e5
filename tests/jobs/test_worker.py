import pytest

from vilod import VilodError
from vilod.jobs.worker import URGENT, Worker
from vilod.store.database import StorageError


def work_off(worker, **handlers):
    worker.handlers = handlers
    while worker.run_next():
        pass


@pytest.mark.parametrize(
    ("error", "shown"), [(VilodError("No labels."), "No labels."), (KeyError(3), "KeyError: 3")]
)
def test_a_failure_is_shown_until_the_next_try_and_stops_no_other_job(
    empty_project, queue, error, shown
):
    def fail():
        raise error

    queue.submit("train", 2, {})
    queue.submit("index", 1, {})
    work_off(Worker(queue), train=fail, index=lambda: None)
    assert [(job.kind, job.error) for job in empty_project.status().jobs] == [("train", shown)]
    queue.submit("train", 2, {})
    assert [job.state for job in empty_project.status().jobs] == ["queued"]


def test_a_job_that_loses_the_database_is_tried_again(empty_project, queue, monkeypatch):
    def fail():
        raise StorageError("It is restarting.")

    monkeypatch.setattr("vilod.jobs.queue.LEASE_SECONDS", -1)
    queue.submit("train", 2, {})
    for _ in range(2):
        with pytest.raises(StorageError):
            work_off(Worker(queue), train=fail)
    work_off(Worker(queue), train=fail)
    assert [job.error for job in empty_project.status().jobs] == ["It is restarting."]


def test_long_work_gives_way_between_slices(queue):
    calls = []

    def index():
        calls.append("index")
        if len(calls) == 1:
            queue.submit("train", 2, {"name": "train"})
        return len(calls) < 4

    queue.submit("index", 1, {})
    work_off(Worker(queue), index=index, train=lambda name: calls.append(name))
    assert calls == ["index", "train", "index", "index"]


def test_an_urgent_job_runs_in_the_middle_of_another(empty_project, queue):
    worker, seen = Worker(queue), []

    def train():
        queue.submit("prelabel", URGENT, {})
        worker.progress("Training", 2, 5)

    queue.submit("train", 1, {})
    work_off(worker, train=train, prelabel=lambda: seen.extend(empty_project.status().jobs))
    assert [(job.kind, job.state, job.step, job.done) for job in seen] == [
        ("prelabel", "running", "", 0),
        ("train", "running", "Training", 2),
    ]
