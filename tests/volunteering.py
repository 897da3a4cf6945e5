"""Simulated volunteers over HTTP, and how good the verdicts on their votes are."""

from dataclasses import dataclass

import httpx
import numpy as np
from sqlalchemy import select

from vilod.core.boxes import iou
from vilod.project.campaigns.answers import as_marking
from vilod.project.campaigns.desk import Desk
from vilod.project.campaigns.task_records import Answer, TaskOffer, VolunteerKey
from vilod.simulation.volunteers import right_answer
from vilod.store.schema import HandoutRow, TaskRow


class RemoteCrowd:
    """The task API, for someone who has the server's address and nothing else."""

    def __init__(self, server):
        self.http = httpx.Client(base_url=server.http.base_url, timeout=60, trust_env=False)

    def call(self, method, link, path="", key="", **options):
        headers = {"x-volunteer-key": key}
        return self.http.request(
            method, f"/api/open/crowd/{link}{path}", headers=headers, **options
        )

    def join(self, link):
        return VolunteerKey(**self.call("POST", link, "/volunteers").raise_for_status().json())

    def take(self, link, key, kinds=("yes_no", "count", "mark")):
        response = self.call("POST", link, "/tasks", key, json={"kinds": list(kinds)})
        return TaskOffer(**response.raise_for_status().json())

    def picture(self, link, key, ticket):
        return self.call("GET", link, f"/tasks/{ticket}/picture", key).raise_for_status().content

    def answer(self, link, key, ticket, answer):
        body = answer.model_dump(exclude_none=True)
        return self.call("POST", link, f"/tasks/{ticket}/answer", key, json=body).raise_for_status()


@dataclass
class Verdicts:
    right: list[bool]
    """For each yes-or-no task that the crowd settled."""
    majority_of_same: list[bool]
    """Had the same answers been counted alike."""
    majority_of: dict[int, list[bool]]
    """Had so many volunteers, drawn at random, been asked each question."""
    fused_iou: list[float]
    honest_iou: list[float]
    """For each label in a marked image, the IoU of the box for it; 0 if there is none."""


def judge_verdicts(project, gathering):
    found, rng = Verdicts([], [], {3: [], 4: [], 5: []}, [], []), np.random.default_rng(0)
    honest = {g.task.ticket for g in gathering.given if g.volunteer.character == "honest"}

    def majority(votes):
        return sum(votes) + rng.uniform(-0.1, 0.1) > len(votes) / 2

    with project.workspace.db.read() as session:
        desk = Desk.of(project.workspace, session, gathering.campaign.id)
        query = select(TaskRow).where(desk.tasks)
        for task in session.scalars(
            query.filter_by(state="settled", revision=None, reviewer_id=None)
        ).all():
            question, truth = desk.question(task), gathering.truth.by_id[task.image_id]
            votes = select(HandoutRow).filter_by(task_id=task.id, hidden=False, state="counted")
            votes, yes = session.scalars(votes).all(), right_answer(question, truth).yes
            if task.kind == "yes_no":
                found.right.append(task.verdict["yes"] == yes)
                found.majority_of_same.append(majority([v.answer["yes"] for v in votes]) == yes)
                for size, outcomes in found.majority_of.items():
                    asked = rng.choice(gathering.volunteers, size, replace=False)
                    outcomes.append(majority([v.answer(question, truth).yes for v in asked]) == yes)
            elif task.kind == "mark":
                found.fused_iou += _fits(desk, task.verdict, truth)
                for vote in votes:
                    if vote.ticket in honest:
                        found.honest_iou += _fits(desk, vote.answer, truth)
    return found


def _fits(desk, answer, truth):
    drawn = as_marking(desk, Answer(**answer))
    overlaps = iou(truth.boxes, drawn.boxes) * (truth.classes[:, None] == drawn.classes)
    best = overlaps.max(axis=1, initial=0)
    return np.where(best >= 0.5, best, 0).tolist()
