"""One campaign within one transaction."""

import time
from functools import cached_property
from typing import Any, Self

import numpy as np
from sqlalchemy import ColumnElement, Select, exists, func, select
from sqlalchemy.orm import Session

from vilod.core.errors import NotFoundError
from vilod.core.vocabulary import Stage, TaskKind
from vilod.crowd.fusion import PEOPLE
from vilod.project.campaigns.campaign_records import CampaignSettings
from vilod.project.campaigns.task_records import Mark, Question, TaskClass
from vilod.project.classes import ClassTable
from vilod.project.workspace import Workspace
from vilod.store.schema import (
    CampaignImageRow,
    CampaignRoundRow,
    CampaignRow,
    HandoutRow,
    ImageRow,
    TaskRow,
    VolunteerRow,
)

ACTIVE_SECONDS = 600
"""Whoever took a task this lately is at work."""


class Desk:
    def __init__(self, workspace: Workspace, session: Session, campaign: CampaignRow) -> None:
        self.workspace = workspace
        self.session = session
        self.campaign = campaign
        self.settings = CampaignSettings(**campaign.settings)
        self.tasks = TaskRow.campaign_id == campaign.id
        self.images = CampaignImageRow.campaign_id == campaign.id
        self.needs_worker = False
        """Something has happened that may let the round go on."""

    @classmethod
    def of(cls, workspace: Workspace, session: Session, campaign_id: int) -> Self:
        if (campaign := session.get(CampaignRow, campaign_id)) is None:
            raise NotFoundError(f"The project has no campaign {campaign_id}.")
        return cls(workspace, session, campaign)

    @cached_property
    def classes(self) -> ClassTable:
        return ClassTable(self.workspace, self.session)

    def today(self, class_ids: list[int]) -> list[int]:
        """The classes that these stand for now. Undoing an import can remove one."""
        aliases = self.classes.aliases
        return sorted({aliases[key] for key in class_ids if key in aliases})

    def rng(self, purpose: str, *numbers: int) -> np.random.Generator:
        seed = self.campaign.secret if self.settings.seed is None else self.settings.seed
        return np.random.default_rng([seed, int.from_bytes(purpose.encode()), *numbers])

    def count(self, query: Select[*tuple[Any, ...]]) -> int:
        return self.session.scalars(select(func.count()).select_from(query.subquery())).one()

    def at(self, *stages: Stage) -> Select[CampaignImageRow]:
        return select(CampaignImageRow).where(self.images, CampaignImageRow.stage.in_(stages))

    def has_task(self, *conditions: ColumnElement[bool]) -> bool:
        query = select(TaskRow.id).where(self.tasks, *conditions)
        return self.session.scalar(query.limit(1)) is not None

    def trusted(self, *conditions: ColumnElement[bool]) -> int:
        query = select(VolunteerRow.id).filter_by(campaign_id=self.campaign.id, blocked=False)
        return self.count(query.filter_by(standing="trusted").where(*conditions))

    def this_round(self) -> CampaignRoundRow:
        return self.session.get_one(CampaignRoundRow, (self.campaign.id, self.campaign.round))

    def add_task(
        self, image_id: int, kind: TaskKind, rng: np.random.Generator, box: Mark | None = None
    ) -> TaskRow:
        task = TaskRow(
            campaign_id=self.campaign.id,
            image_id=image_id,
            kind=kind,
            class_ids=[box.class_id] if box else list(self.classes.names),
            box=box and box.model_dump(),
            place=rng.random() + (kind != "mark"),
            state="open",
            seats=least_people(kind),
        )
        self.session.add(task)
        return task

    def question(self, task: TaskRow) -> Question:
        image = self.session.get_one(ImageRow, task.image_id)
        names = self.classes.names
        classes = [TaskClass(id=key, name=names[key]) for key in self.today(task.class_ids)]
        box = Mark(**task.box | {"class_id": classes[0].id}) if task.box else None
        return Question(
            kind=task.kind, width=image.width, height=image.height, classes=classes, box=box
        )


def at_work() -> ColumnElement[bool]:
    """Of a volunteer."""
    lately = HandoutRow.handed_at > time.time() - ACTIVE_SECONDS
    return exists().where(HandoutRow.volunteer_id == VolunteerRow.id, lately)


def least_people(kind: TaskKind) -> int:
    return PEOPLE if kind == "mark" else 2
