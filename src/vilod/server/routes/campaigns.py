"""Campaigns, for their owners and reviewers."""

from typing import Annotated

from fastapi import APIRouter, Query

from vilod.project.campaigns.campaign_records import (
    Campaign,
    CampaignChange,
    CampaignSettings,
    Dashboard,
    Disputes,
    NewCampaign,
    VolunteerFigures,
)
from vilod.project.campaigns.task_records import Answer
from vilod.project.records import Record
from vilod.server.context import ONLY_OWNERS, AsOwner, AsReviewer, PathId

router = APIRouter(prefix="/campaigns")
Limit = Annotated[int, Query(ge=1, le=1000)]


class Blocking(Record):
    blocked: bool


@router.get("")
def get_campaigns(project: AsReviewer) -> list[Campaign]:
    """Newest first."""
    return project.campaigns.all()


@router.post("", status_code=201)
def open_campaign(project: AsOwner, wanted: NewCampaign) -> Campaign:
    return project.campaigns.open(wanted)


@router.get("/defaults", dependencies=[ONLY_OWNERS])
def get_campaign_defaults() -> CampaignSettings:
    return CampaignSettings()


@router.get("/{campaign_id}")
def get_dashboard(project: AsReviewer, campaign_id: PathId) -> Dashboard:
    return project.campaigns.dashboard(campaign_id)


@router.patch("/{campaign_id}")
def change_campaign(project: AsOwner, campaign_id: PathId, change: CampaignChange) -> Campaign:
    """Also pauses, ends and reopens it."""
    return project.campaigns.change(campaign_id, change)


@router.post("/{campaign_id}/link")
def renew_campaign_link(project: AsOwner, campaign_id: PathId) -> Campaign:
    """The old link stops working, for those who have joined too."""
    return project.campaigns.renew_link(campaign_id)


@router.post("/{campaign_id}/rounds", status_code=202)
def start_campaign_round(project: AsOwner, campaign_id: PathId) -> Campaign:
    """Starts the next round now, with the images that are corrected so far."""
    return project.campaigns.next_round(campaign_id)


@router.get("/{campaign_id}/volunteers")
def get_volunteers(
    project: AsReviewer, campaign_id: PathId, limit: Limit = 100
) -> list[VolunteerFigures]:
    """Those with the most answers first."""
    return project.campaigns.volunteers(campaign_id, limit)


@router.put("/{campaign_id}/volunteers/{volunteer_id}")
def block_volunteer(
    project: AsOwner, campaign_id: PathId, volunteer_id: PathId, wanted: Blocking
) -> VolunteerFigures:
    """A blocked volunteer gets no tasks, and has no weight in those that are not settled."""
    return project.campaigns.block(campaign_id, volunteer_id, wanted.blocked)


@router.get("/{campaign_id}/disputes")
def get_disputes(
    project: AsReviewer, campaign_id: PathId, limit: Limit = 20, everything: bool = False
) -> Disputes:
    """The reviewer's queue. `everything` adds the tasks that the crowd is still working on."""
    return project.campaigns.disputes(campaign_id, limit, everything)


@router.post("/{campaign_id}/disputes/{task_id}", status_code=204)
def settle_dispute(
    project: AsReviewer, campaign_id: PathId, task_id: PathId, answer: Answer
) -> None:
    """`unclear` takes the image out of the campaign. 409 if the task is settled by now."""
    project.campaigns.settle(campaign_id, task_id, answer)
