"""Which images belong to a campaign."""

from collections.abc import Collection
from operator import itemgetter

from sqlalchemy import ColumnElement, exists, insert, select, update
from sqlalchemy.orm import aliased

from vilod.core.vocabulary import Stage
from vilod.project.campaigns.desk import Desk
from vilod.project.campaigns.scope import FREE, SHOWABLE
from vilod.project.campaigns.stages import drop_tasks
from vilod.project.history import chunks, require_images
from vilod.store.schema import CampaignImageRow, ImageRow

BUSY: tuple[Stage, ...] = ("checking", "informative", "marking", "corrected")
IDLE: tuple[Stage, ...] = ("waiting", "retired")
"""These can be many, so they are looked at once a round."""
MOST_WAITING = 10_000
"""Of a larger pool, a campaign takes so many at random, and more as those are checked."""


def enrol(desk: Desk, image_ids: Collection[int] | None) -> int:
    """Adds these images, or the pool, one of each set of copies. Returns how many are to do.

    Named images that are labelled join as having left, so that hidden tasks may show them.
    """
    session = desk.session
    query = select(ImageRow.id, ImageRow.digest, FREE).order_by(ImageRow.digest, ImageRow.id)
    if image_ids is None:
        room = max(0, MOST_WAITING - desk.count(desk.at("waiting")))
        # The order of digests is a random one.
        rows = list(session.execute(query.where(FREE, ~_inside(desk)).limit(room)))
    else:
        require_images(session, image_ids)
        query = query.where(SHOWABLE, ~_inside(desk))
        parts = (query.where(ImageRow.id.in_(ids)) for ids in chunks(sorted(set(image_ids))))
        rows = sorted(
            (row for part in parts for row in session.execute(part)), key=itemgetter(1, 0)
        )
    distinct = list({digest: (key, free) for key, digest, free in reversed(rows)}.values())
    if distinct:
        places = desk.rng("enrol", distinct[0][0]).random(len(distinct)).tolist()
        new = [
            {"image_id": key, "place": place, "stage": "waiting" if free else "left"}
            for (key, free), place in zip(distinct, places, strict=True)
        ]
        session.execute(insert(CampaignImageRow).values(campaign_id=desk.campaign.id), new)
    return sum(bool(free) for _, free in distinct)


def _inside(desk: Desk) -> ColumnElement[bool]:
    """Of an image: it, or a copy of it, belongs to the campaign."""
    copy = aliased(ImageRow)
    member = exists().where(desk.images, CampaignImageRow.image_id == copy.id).correlate(copy)
    return exists().where(copy.digest == ImageRow.digest, member)


def release(desk: Desk, stages: Collection[Stage]) -> None:
    """Lets go of the images that a person has worked on, or that may no longer be shown."""
    query = desk.at(*stages).join(ImageRow).where(~FREE)
    gone = desk.session.scalars(query.with_only_columns(CampaignImageRow.image_id)).all()
    for part in chunks(gone):
        leave(desk, part)


def leave(desk: Desk, image_ids: Collection[int]) -> None:
    drop_tasks(desk, image_ids)
    chosen = update(CampaignImageRow).where(desk.images, CampaignImageRow.image_id.in_(image_ids))
    desk.session.execute(chosen.values(stage="left", due=False))
