"""The course of a campaign's rounds: train, detect, ask, learn a batch, and again."""

from collections.abc import Callable, Generator
from contextlib import contextmanager
from math import ceil

import numpy as np
from sqlalchemy import select, update

from vilod.project.campaigns import batches, hidden, members, stages
from vilod.project.campaigns.campaign_records import Ending
from vilod.project.campaigns.desk import Desk
from vilod.project.campaigns.scope import FREE
from vilod.project.classes import thresholds_in_use
from vilod.project.learning import training
from vilod.project.learning.held_out import read_found
from vilod.project.learning.prelabels import RESCORE_SLICE, Prelabels
from vilod.project.learning.versions import Versions
from vilod.project.library import Library
from vilod.store.schema import CampaignImageRow, CampaignRoundRow, ImageRow, TaskRow

UNKNOWN_THRESHOLD = 1.0
LATER = object()
"""What `train` returns if the round is to wait for a training that runs elsewhere."""


class Course:
    def __init__(self, library: Library, versions: Versions, prelabels: Prelabels) -> None:
        self._library = library
        self._versions = versions
        self._prelabels = prelabels

    def step(self, campaign_id: int, train: Callable[[], object]) -> bool:
        """Does a slice of what needs no volunteer. True while more is left."""
        with self.desk(campaign_id) as desk:
            phase = desk.campaign.phase
            if desk.campaign.state != "open":
                return False
            if phase == "asking":
                return _go_on(desk)
        if phase == "detecting":
            self._detect_some(campaign_id)
            return True
        if training.has_news(self._library, self._versions) and train() is LATER:
            return True
        with self.desk(campaign_id) as desk:
            if desk.campaign.phase == "training":
                _begin_round(desk)
        return True

    @contextmanager
    def desk(self, campaign_id: int) -> Generator[Desk]:
        """For changes that go under the crowd's name."""
        workspace = self._library.workspace.acting_as(batches.AUTHOR)
        with workspace.db.write() as session:
            yield Desk.of(workspace, session, campaign_id)

    def _detect_some(self, campaign_id: int) -> None:
        workspace = self._library.workspace
        due = select(CampaignImageRow).filter_by(campaign_id=campaign_id, due=True)
        with workspace.db.read() as session:
            some = due.order_by(CampaignImageRow.place).limit(RESCORE_SLICE)
            image_ids = [image.image_id for image in session.scalars(some)]
        self._prelabels.refresh(image_ids)
        with self.desk(campaign_id) as desk:
            session, model = desk.session, self._versions.current()
            if desk.campaign.phase != "detecting":
                return
            if not image_ids or model is None:
                desk.campaign.phase = "asking"
                return
            learned = thresholds_in_use(workspace, session, desk.classes)
            limits = np.array([learned.get(key, UNKNOWN_THRESHOLD) for key in desk.classes.names])
            found = read_found(workspace, session, image_ids)
            free = set(session.scalars(select(ImageRow.id).where(ImageRow.id.in_(image_ids), FREE)))
            for image in session.scalars(due.where(CampaignImageRow.image_id.in_(image_ids))).all():
                if image.image_id not in free:
                    members.leave(desk, [image.image_id])
                elif image.image_id in found:
                    stages.check(desk, image, found[image.image_id].above(limits))
                    desk.this_round().detected += 1


def end_round(desk: Desk) -> None:
    batches.learn_batch(desk)
    open_round(desk, desk.campaign.round + 1)


def open_round(desk: Desk, number: int) -> None:
    desk.campaign.round, desk.campaign.phase = number, "training"
    desk.session.add(CampaignRoundRow(campaign_id=desk.campaign.id, number=number))


def _begin_round(desk: Desk) -> None:
    session, campaign = desk.session, desk.campaign
    record = desk.this_round()
    version = record.model_version = desk.workspace.row(session).model_version
    members.release(desk, members.BUSY + members.IDLE)
    if not campaign.limited:
        members.enrol(desk, None)
    hidden.replenish(desk)
    campaign.phase = "asking"
    if version is None or batches.marks_left(desk) == 0:
        return
    # The new model may get right what the last one did not.
    again = update(CampaignImageRow).where(CampaignImageRow.stage.in_(["checking", "informative"]))
    session.execute(again.where(desk.images).values(stage="waiting", due=False))
    retired = session.scalars(desk.at("retired").order_by(CampaignImageRow.place)).all()
    record.rechecked = min(ceil(desk.settings.recheck * len(retired)), desk.settings.checks)
    record.spared = len(retired) - record.rechecked
    order = desk.rng("recheck", campaign.round).permutation(len(retired))
    for index in order[: record.rechecked].tolist():
        retired[index].due = True
    _make_due(desk)


def _make_due(desk: Desk) -> None:
    waiting = desk.at("waiting").order_by(CampaignImageRow.place).limit(desk.settings.checks)
    for image in desk.session.scalars(waiting):
        image.due = True
    desk.campaign.phase = "detecting"


def _go_on(desk: Desk) -> bool:
    """Hands out marking, and ends the round or the campaign once no task is open."""
    members.release(desk, members.BUSY)
    hidden.replenish(desk)
    has_model = desk.this_round().model_version is not None
    if not has_model and desk.workspace.row(desk.session).model_version:
        end_round(desk)  # The team has trained one meanwhile.
        return True
    batches.ask_for_marks(desk, has_model)
    spent = batches.marks_left(desk) == 0
    if desk.has_task(TaskRow.state == "open"):
        return False
    members.release(desk, members.IDLE)
    if not desk.campaign.limited and members.enrol(desk, None):
        return True
    corrected = desk.count(desk.at("corrected"))
    if corrected < desk.settings.batch:
        if has_model and not spent and desk.count(desk.at("waiting")):
            _make_due(desk)
            return True
        undecided = desk.at("marking") if spent else desk.at("marking", "checking")
        if desk.count(undecided):
            return False  # The reviewer has the rest.
    if corrected:
        end_round(desk)
        return True
    ending: Ending = "nothing_informative"
    if spent and desk.count(desk.at("waiting", "checking", "informative")):
        ending = "max_marked"
    desk.campaign.state, desk.campaign.ending = "ended", ending
    return False
