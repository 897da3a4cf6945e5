import pytest

from vilod import Project
from vilod.jobs.queue import BACKGROUND, GIVES_WAY, MAX_ATTEMPTS, OUSTING


@pytest.fixture
def short_leases(monkeypatch):
    """Every lease has run out as soon as it is given."""
    monkeypatch.setattr("vilod.jobs.queue.LEASE_SECONDS", -1)


def drain(queue):
    return [job.kind for job in iter(lambda: queue.claim("worker"), None)]


def test_the_most_urgent_goes_first_and_then_the_oldest(queue):
    for kind, priority in [("low", 1), ("first", 5), ("second", 5), ("high", 9)]:
        queue.submit(kind, priority, {})
    assert drain(queue) == ["high", "first", "second", "low"]


def test_a_job_that_gives_way_begins_again_after_a_pause_and_is_dropped_for_a_training(queue):
    queue.submit("idle work", GIVES_WAY, {})
    job = queue.claim("worker")
    queue.submit("other", OUSTING + 1, {})
    assert queue.report(job, "", 0, 0, None)
    queue.pause(True)
    assert not queue.report(job, "", 0, 0, None)
    queue.pause(False)
    assert drain(queue) == ["other", "idle work"]
    queue.submit("train", OUSTING, {})
    assert not queue.report(job, "", 0, 0, None)


def test_jobs_outlive_whoever_asked(empty_project, queue):
    queue.submit("train", 1, {})
    empty_project.close()
    with Project(empty_project.folder) as reopened:
        assert drain(reopened.background.queue) == ["train"]


def test_waiting_jobs_of_a_kind_become_one(queue):
    queue.submit("train", 1, {"asked": True, "ids": [1]})
    queue.submit("train", 1, {"ids": [2]})
    assert queue.claim("worker").arguments == {"asked": True, "ids": [2]}
    assert drain(queue) == []


def test_a_running_job_does_not_swallow_a_new_one(queue):
    queue.submit("train", 1, {})
    running = queue.claim("worker")
    queue.submit("train", 1, {})
    queue.finish(running)
    assert drain(queue) == ["train"]


@pytest.mark.parametrize("asked_again", [False, True])
def test_a_job_with_work_left_waits_once_behind_its_equals(queue, asked_again):
    queue.submit("index", 1, {})
    running = queue.claim("worker")
    queue.submit("rescore", 1, {})
    if asked_again:
        queue.submit("index", 1, {})
    queue.requeue(running)
    assert drain(queue) == ["rescore", "index"]


def test_a_pause_holds_background_work_alone(empty_project, queue):
    queue.submit("index", BACKGROUND, {})
    queue.submit("train", BACKGROUND + 1, {})
    empty_project.background.pause(True)
    assert drain(queue) == ["train"]
    empty_project.background.pause(False)
    assert drain(queue) == ["index"]


def test_an_expired_lease_passes_the_job_on(empty_project, queue, short_leases):
    queue.submit("index", 1, {})
    lost = queue.claim("stalled")
    assert queue.claim("successor").id == lost.id
    queue.fail(lost, "too late")
    queue.finish(lost)
    assert [job.state for job in empty_project.status().jobs] == ["running"]


def test_a_heartbeat_keeps_the_lease(queue, monkeypatch, short_leases):
    queue.submit("index", 1, {})
    queue.claim("alive")
    monkeypatch.undo()
    queue.heartbeat("alive")
    assert queue.claim("other") is None
    queue.release("alive")
    assert drain(queue) == ["index"]


def test_a_job_that_keeps_killing_workers_fails(empty_project, queue, short_leases):
    queue.submit("index", 1, {})
    assert drain(queue) == ["index"] * MAX_ATTEMPTS
    (job,) = empty_project.status().jobs
    assert job.state == "failed"
    assert "died" in job.error


def test_a_job_that_is_sent_back_keeps_what_it_was_asked(queue):
    queue.submit("train", 1, {"asked": True, "seed": 1})
    job = queue.claim("worker")
    queue.submit("train", 1, {"seed": 2})
    queue.requeue(job)
    assert queue.claim("worker").arguments == {"asked": True, "seed": 2}
    assert drain(queue) == []
