"""A campaign worked off by simulated volunteers, and a reviewer who is always right."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from vilod.core.vocabulary import TaskKind
from vilod.project.campaigns.campaign_records import Campaign
from vilod.project.campaigns.task_records import Answer, Task, TaskOffer, VolunteerKey
from vilod.project.project import Project
from vilod.simulation.volunteers import Truth, Volunteer, right_answer

NO_LIMITS = {
    "yes_no_seconds": 0,
    "count_seconds": 0,
    "mark_seconds": 0,
    "tasks_per_minute": 100_000,
    "joins_per_hour": 100_000,
}
"""Simulated volunteers answer at once, from one machine."""


class TaskApi(Protocol):
    """`Project.crowd`, or a client of its routes."""

    def join(self, link: str) -> VolunteerKey: ...
    def take(self, link: str, key: str, kinds: Collection[TaskKind]) -> TaskOffer: ...
    def picture(self, link: str, key: str, ticket: str) -> bytes: ...
    def answer(self, link: str, key: str, ticket: str, answer: Answer) -> object: ...


@dataclass(frozen=True)
class Given:
    volunteer: Volunteer
    image_id: int
    task: Task
    answer: Answer


@dataclass
class Gathering:
    api: TaskApi
    campaign: Campaign
    truth: Truth
    volunteers: Sequence[Volunteer]
    given: list[Given] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._keys = [self.api.join(self.campaign.link).key for _ in self.volunteers]
        self._rng = np.random.default_rng(self.campaign.settings.seed)

    def work(self, kinds: Collection[TaskKind] = ("yes_no", "count", "mark")) -> int:
        """They take turns at random until none of them gets a task. Returns their answers."""
        link, before = self.campaign.link, len(self.given)
        present = list(range(len(self.volunteers)))
        while present:
            index = present[self._rng.integers(len(present))]
            key, volunteer = self._keys[index], self.volunteers[index]
            if (task := self.api.take(link, key, kinds).task) is None:
                present.remove(index)
                continue
            image_id = self.truth.recognise(self.api.picture(link, key, task.ticket))
            answer = volunteer.answer(task, self.truth.by_id[image_id])
            self.api.answer(link, key, task.ticket, answer)
            self.given.append(Given(volunteer, image_id, task, answer))
        return len(self.given) - before

    def review(self, project: Project) -> int:
        """Settles the queue; but only one of the tasks that nobody is left to answer."""
        queue = project.campaigns.disputes(self.campaign.id).tasks
        waiting = [task for task in queue if task.reason != "standstill"]
        waiting = waiting or project.campaigns.disputes(self.campaign.id, 1, True).tasks
        for task in waiting[:1] if waiting and waiting[0].reason == "calibration" else waiting:
            verdict = right_answer(task.question, self.truth.by_id[task.image_id])
            project.campaigns.settle(self.campaign.id, task.id, verdict)
        return len(waiting)

    def run(self, project: Project, trained: Callable[[], None] = lambda: None) -> None:
        """To the campaign's end. The reviewer steps in only when the volunteers can't go on."""

        def train() -> None:
            project.train()
            trained()

        while True:
            while project.campaigns.advance_some(train):
                pass
            if not self.work() and not self.review(project):
                return
