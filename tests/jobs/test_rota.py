from collections import Counter

import pytest

from vilod import Project
from vilod.jobs.rota import Rota
from vilod.jobs.worker import URGENT, Worker
from vilod.store.database import StorageError


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def queues(tmp_path):
    with Project(tmp_path / "a") as a, Project(tmp_path / "b") as b:
        yield a.background.queue, b.background.queue


def joined(rota, queue, priority, handler):
    worker = Worker(queue)
    worker.handlers = {"job": handler}
    rota.join(worker)
    queue.submit("job", priority, {})
    return worker


def test_projects_get_the_same_time_whatever_their_jobs(queues):
    clock, seconds = Clock(), Counter()
    rota = Rota(clock)

    def endless(name, cost):
        def handler():
            clock.now += cost
            seconds[name] += cost
            return True

        return handler

    joined(rota, queues[0], 60, endless("training", 5))
    joined(rota, queues[1], 10, endless("indexing", 1))
    for _ in range(60):
        rota.run_next()
    assert seconds["training"] == pytest.approx(seconds["indexing"], rel=0.15)


def test_an_urgent_job_cuts_into_that_of_another_project(queues):
    rota, order = Rota(), []

    def train():
        joined(rota, queues[1], URGENT, lambda: order.append("urgent"))
        trainer.progress("Training", 1, 2)
        order.append("trained")

    trainer = joined(rota, queues[0], 60, train)
    rota.run_next()
    assert order == ["urgent", "trained"]


def test_a_project_whose_disk_fails_does_not_hold_up_the_others(queues, monkeypatch):
    rota, done = Rota(), []

    def fail(*_):
        raise StorageError("The disk is gone.")

    for number, queue in enumerate(queues):
        joined(rota, queue, 60, lambda number=number: done.append(number))
    monkeypatch.setattr(queues[0], "claim", fail)
    assert rota.run_next()
    assert done == [1]
