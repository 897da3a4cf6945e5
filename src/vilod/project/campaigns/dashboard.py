"""Where a campaign stands."""

from collections import Counter
from typing import Any, get_args

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import QueryableAttribute

from vilod.core.vocabulary import Stage, Standing, TaskKind, TaskState
from vilod.crowd.fusion import PEOPLE
from vilod.project.campaigns import disputes, hidden
from vilod.project.campaigns.campaign_records import (
    Campaign,
    CampaignRound,
    Dashboard,
    KindFigures,
    VolunteerFigures,
)
from vilod.project.campaigns.desk import Desk, at_work
from vilod.project.campaigns.judging import assessed
from vilod.project.status import describe as describe_model
from vilod.store.schema import (
    CampaignImageRow,
    CampaignRoundRow,
    HandoutRow,
    ModelRow,
    TaskRow,
    VolunteerRow,
)

OF_TASK = HandoutRow.task_id == TaskRow.id
COUNTED = HandoutRow.state == "counted"


def describe(desk: Desk) -> Campaign:
    given = {"settings": desk.settings, "to_review": disputes.queue_length(desk)}
    return Campaign.model_validate(_columns(desk.campaign, Campaign) | given)


def describe_volunteer(row: VolunteerRow) -> VolunteerFigures:
    reliability = assessed([row]).reliability[0]
    return VolunteerFigures(**_columns(row, VolunteerFigures), reliability=reliability)


def read_dashboard(desk: Desk) -> Dashboard:
    theirs = VolunteerRow.campaign_id == desk.campaign.id
    stages = _by(desk, CampaignImageRow.stage, desk.images)
    standings = _by(desk, VolunteerRow.standing, theirs, ~VolunteerRow.blocked)
    standings["distrusted"] += _by(desk, VolunteerRow.blocked, theirs)[True]
    campaign, kinds, rounds = describe(desk), _kinds(desk), _rounds(desk)
    spared, detected = sum(r.spared for r in rounds), sum(r.detected for r in rounds)
    return Dashboard(
        campaign=campaign,
        images={stage: stages[stage] for stage in get_args(Stage)},
        kinds=kinds,
        volunteers={standing: standings[standing] for standing in get_args(Standing)},
        active=desk.count(select(VolunteerRow.id).where(theirs, at_work())),
        known_answers=desk.count(hidden.known_tasks(desk)),
        rounds=rounds,
        detections_saved=spared / (spared + detected) if detected else None,
        advice=_advice(desk, campaign, kinds) if campaign.state == "open" else [],
    )


def _kinds(desk: Desk) -> list[KindFigures]:
    real = desk.tasks & TaskRow.revision.is_(None)
    voted = desk.tasks & OF_TASK & COUNTED & ~HandoutRow.hidden
    figures = {
        name: _by(desk, TaskRow.kind, condition)
        for name, condition in {
            "answers": voted,
            "hidden": desk.tasks & OF_TASK & COUNTED & HandoutRow.hidden,
            "too_fast": desk.tasks & OF_TASK & (HandoutRow.state == "too_fast"),
            "unclear": voted & HandoutRow.unclear,
            "reviewed": real & TaskRow.reviewer_id.is_not(None),
        }.items()
    }
    spent = _by(desk, TaskRow.kind, voted, TaskRow.state == "settled")
    tasks = {s: _by(desk, TaskRow.kind, real, TaskRow.state == s) for s in get_args(TaskState)}
    return [
        KindFigures(
            kind=kind,
            tasks={state: counts[kind] for state, counts in tasks.items()},
            answers_per_verdict=spent[kind] / settled if settled else None,
            **{name: counts[kind] for name, counts in figures.items()},
        )
        for kind in get_args(TaskKind)
        for settled in [tasks["settled"][kind]]
    ]


def _rounds(desk: Desk) -> list[CampaignRound]:
    answers = _by(desk, HandoutRow.round, desk.tasks, OF_TASK, COUNTED)
    query = select(CampaignRoundRow, ModelRow).filter_by(campaign_id=desk.campaign.id)
    query = query.outerjoin(ModelRow, ModelRow.version == CampaignRoundRow.model_version)
    return [
        CampaignRound(
            **_columns(row, CampaignRound),
            answers=answers[row.number],
            map50=quality.metrics.map50 if quality else None,
        )
        for row, model in desk.session.execute(query.order_by(CampaignRoundRow.number))
        for quality in [describe_model(model).quality if model else None]
    ]


def _advice(desk: Desk, campaign: Campaign, kinds: list[KindFigures]) -> list[str]:
    advice = []
    if disputes.calibrations(desk):
        advice.append(
            "Too few answers are known to tell which volunteers are reliable. Settle the tasks "
            "in the review queue, or label a few images."
        )
    elif disputes.at_standstill(desk):
        advice.append(
            "The open tasks need more people, and everybody at work has had them. Share the link "
            "with more volunteers, or settle the tasks in the review queue."
        )
    elif campaign.to_review and not any(kind.tasks["open"] for kind in kinds):
        advice.append("The volunteers have nothing to do until the review queue is settled.")
    addresses = _by(desk, VolunteerRow.address, VolunteerRow.campaign_id == campaign.id)
    crowded = len(addresses) < PEOPLE <= addresses.total() - addresses[""]
    if crowded and not desk.settings.shared_network:
        advice.append(
            "The volunteers share a network address, so they count as one person. If they are "
            "a class or an office, turn on “shared network”."
        )
    return advice


def _by(desk: Desk, column: QueryableAttribute[Any], *where: ColumnElement[bool]) -> Counter[Any]:
    query = select(column, func.count()).where(*where).group_by(column)
    return Counter(dict(desk.session.execute(query).all()))


def _columns(row: object, record: type[Campaign | CampaignRound | VolunteerFigures]) -> Any:
    """The record's fields that the row has under the same name."""
    return {name: getattr(row, name) for name in record.model_fields if hasattr(row, name)}
