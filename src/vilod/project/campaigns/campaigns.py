"""Campaigns, for their owners and reviewers."""

import secrets
from collections.abc import Callable, Collection, Generator
from contextlib import contextmanager

from sqlalchemy import select

from vilod.core.errors import ConflictError, NotFoundError, VilodError
from vilod.core.vocabulary import Stage
from vilod.project.background import Background
from vilod.project.campaigns import batches, dashboard, disputes, judging, members
from vilod.project.campaigns.campaign_records import (
    Campaign,
    CampaignChange,
    Dashboard,
    Disputes,
    NewCampaign,
    VolunteerFigures,
)
from vilod.project.campaigns.course import Course, end_round, open_round
from vilod.project.campaigns.desk import Desk
from vilod.project.campaigns.task_records import Answer
from vilod.project.learning.prelabels import Prelabels
from vilod.project.learning.versions import Versions
from vilod.project.library import Library
from vilod.store.schema import CampaignImageRow, CampaignRow, VolunteerRow

RETIRED = (
    select(CampaignImageRow.image_id)
    .join(CampaignRow)
    .where(CampaignImageRow.stage == "retired", CampaignRow.state != "ended")
)
"""The images that new models are not run on while their campaign lasts."""


class Campaigns:
    def __init__(self, library: Library, versions: Versions, prelabels: Prelabels) -> None:
        self._workspace = library.workspace
        self._course = Course(library, versions, prelabels)

    def all(self) -> list[Campaign]:
        """Newest first."""
        with self._workspace.db.read() as session:
            rows = session.scalars(select(CampaignRow).order_by(CampaignRow.id.desc())).all()
            return [dashboard.describe(Desk(self._workspace, session, row)) for row in rows]

    def open(self, wanted: NewCampaign) -> Campaign:
        """Its first tasks are made by a server's worker, or by `Project.advance_campaigns`."""
        with self._workspace.db.write() as session:
            row = CampaignRow(
                title=wanted.title,
                instructions=wanted.instructions,
                link=_new_link(),
                secret=secrets.randbits(63),
                settings=wanted.settings.model_dump(exclude_unset=True),
                limited=wanted.within is not None,
            )
            session.add(row)
            session.flush()
            desk = Desk(self._workspace, session, row)
            if not desk.classes.names:
                raise VilodError("Name at least one class first, so that there is a question.")
            if not members.enrol(desk, wanted.within):
                raise VilodError(
                    "There is no image for the crowd. It gets the pool's images that nobody has "
                    "labelled, and never a validation or test image."
                )
            open_round(desk, 1)
            campaign = dashboard.describe(desk)
        Background(self._workspace).submit("campaign")
        return campaign

    def change(self, campaign_id: int, change: CampaignChange) -> Campaign:
        """Ending a campaign makes labels of the images that are corrected so far."""
        with self._course.desk(campaign_id) as desk:
            row = desk.campaign
            row.title = change.title or row.title
            if change.instructions is not None:
                row.instructions = change.instructions
            if change.settings:
                row.settings = row.settings | change.settings.model_dump(exclude_unset=True)
            if change.state and change.state != row.state:
                row.state = change.state
                row.ending = "owner" if row.state == "ended" else None
            learned = False
            while row.state == "ended" and batches.learn_batch(desk):
                learned = True
            campaign = dashboard.describe(Desk(self._workspace, desk.session, row))
        background = Background(self._workspace)
        (background.labels_changed if learned else background.campaigns_changed)()
        return campaign

    def add_images(self, campaign_id: int, image_ids: Collection[int]) -> int:
        """Returns how many are new work. If any is, a campaign that ran out of work goes on."""
        with self._changing(campaign_id) as desk:
            added = members.enrol(desk, image_ids)
            if added and desk.campaign.ending == "nothing_informative":
                desk.campaign.state, desk.campaign.ending = "open", None
            return added

    def renew_link(self, campaign_id: int) -> Campaign:
        with self._changing(campaign_id) as desk:
            desk.campaign.link = _new_link()
            return dashboard.describe(desk)

    def next_round(self, campaign_id: int) -> Campaign:
        """Ends the round now, with the images that are corrected so far. Open tasks stay."""
        with self._course.desk(campaign_id) as desk:
            if (desk.campaign.state, desk.campaign.phase) != ("open", "asking"):
                raise ConflictError("The campaign is not open, or its round is only starting.")
            end_round(desk)
            campaign = dashboard.describe(desk)
        Background(self._workspace).submit("campaign")
        return campaign

    def dashboard(self, campaign_id: int) -> Dashboard:
        with self._reading(campaign_id) as desk:
            return dashboard.read_dashboard(desk)

    def images(self, campaign_id: int, stage: Stage) -> list[int]:
        with self._reading(campaign_id) as desk:
            query = desk.at(stage).with_only_columns(CampaignImageRow.image_id)
            return sorted(desk.session.scalars(query))

    def volunteers(self, campaign_id: int, limit: int = 100) -> list[VolunteerFigures]:
        """Those with the most answers first."""
        with self._reading(campaign_id) as desk:
            query = select(VolunteerRow).filter_by(campaign_id=campaign_id).limit(limit)
            rows = desk.session.scalars(query.order_by(-VolunteerRow.answers, VolunteerRow.id))
            return [dashboard.describe_volunteer(row) for row in rows]

    def block(self, campaign_id: int, volunteer_id: int, blocked: bool = True) -> VolunteerFigures:
        with self._changing(campaign_id) as desk:
            row = desk.session.get(VolunteerRow, volunteer_id)
            if row is None or row.campaign_id != campaign_id:
                raise NotFoundError(f"The campaign has no volunteer {volunteer_id}.")
            row.blocked = blocked
            judging.judge_again(desk, row)
            return dashboard.describe_volunteer(row)

    def disputes(self, campaign_id: int, limit: int = 20, everything: bool = False) -> Disputes:
        """The reviewer's queue. `everything` adds the tasks that the crowd is still working on."""
        with self._reading(campaign_id) as desk:
            return disputes.read_disputes(desk, limit, everything)

    def settle(self, campaign_id: int, task_id: int, verdict: Answer) -> None:
        """A reviewer's verdict. `unclear` takes the image out of the campaign."""
        with self._changing(campaign_id) as desk:
            disputes.settle(desk, task_id, verdict)

    def advance_some(self, train: Callable[[], object]) -> bool:
        """A slice of each open campaign's training and detecting. True while more is left."""
        with self._workspace.db.read() as session:
            running = session.scalars(select(CampaignRow.id).filter_by(state="open")).all()
        return sum(self._course.step(campaign_id, train) for campaign_id in running) > 0

    @contextmanager
    def _reading(self, campaign_id: int) -> Generator[Desk]:
        with self._workspace.db.read() as session:
            yield Desk.of(self._workspace, session, campaign_id)

    @contextmanager
    def _changing(self, campaign_id: int) -> Generator[Desk]:
        with self._workspace.db.write() as session:
            yield Desk.of(self._workspace, session, campaign_id)
        Background(self._workspace).campaigns_changed()


def _new_link() -> str:
    return secrets.token_hex(12)
