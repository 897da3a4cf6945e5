"""Each person's throughput, and their agreement with what reviewers approved."""

import time

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vilod.project.together.records import Person
from vilod.project.together.standing import finishes
from vilod.project.workspace import Workspace
from vilod.store.schema import AuthorRow, BoxRow, ChangeRow, ImageRow, ReviewRow

BREAK_SECONDS = 300
"""A longer time between two edits is a break, and no work."""
DAYS, DAY_SECONDS = 14, 24 * 3600


def read_people(workspace: Workspace, name: str | None = None) -> list[Person]:
    """Those who have labelled or reviewed, by name; or this one person."""
    authors = select(AuthorRow).order_by(AuthorRow.name)
    if name is not None:
        authors = authors.filter_by(name=name)
    now = time.time()
    with workspace.db.read() as session:
        people = {a.id: Person(name=a.name, daily=[0] * DAYS) for a in session.scalars(authors)}
        done = select(ChangeRow.author_id, ChangeRow.at).where(ChangeRow.id.in_(finishes()))
        for key, at in session.execute(done.where(ChangeRow.author_id.in_(people))):
            person = people[key]
            person.finished += 1
            person.last_active = max(person.last_active or 0, at)
            if (ago := int(max(0, now - at) // DAY_SECONDS)) < DAYS:
                person.daily[-1 - ago] += 1
        boxes = select(BoxRow.author_id, func.count()).join(ImageRow).filter_by(state="done")
        boxes = boxes.where(BoxRow.origin.in_(["drawn", "accepted"]), BoxRow.author_id.in_(people))
        for key, count in session.execute(boxes.group_by(BoxRow.author_id)):
            people[key].boxes = count
        _add_pace(session, people)
        _add_reviews(session, people)
    return [person for person in people.values() if person.last_active]


def _add_pace(session: Session, people: dict[int, Person]) -> None:
    earlier = func.lag(ChangeRow.at).over(partition_by=ChangeRow.author_id, order_by=ChangeRow.id)
    edits = select(ChangeRow.author_id, ChangeRow.at, ChangeRow.finished, ChangeRow.image_id)
    edits = edits.where(ChangeRow.kind == "edit", ChangeRow.author_id.in_(people))
    edit = edits.add_columns((ChangeRow.at - earlier).label("gap")).subquery().c
    working = edit.gap.between(0, BREAK_SECONDS)
    # The first image after a break took an unknown time, so it is left out of the rate.
    timed = func.count(edit.image_id.distinct()).filter(working & edit.finished)
    query = select(edit.author_id, func.sum(edit.gap).filter(working), timed, func.max(edit.at))
    for key, seconds, images, last in session.execute(query.group_by(edit.author_id)):
        person = people[key]
        person.active_seconds = seconds or 0
        person.per_hour = 3600 * images / seconds if seconds and images else None
        person.last_active = max(person.last_active or 0, last)


def _add_reviews(session: Session, people: dict[int, Person]) -> None:
    by_another = ReviewRow.author_id != ReviewRow.labeler_id
    images = func.count(ReviewRow.image_id.distinct())
    received = select(
        ReviewRow.labeler_id,
        images.filter(by_another & (ReviewRow.verdict == "approved")),
        images.filter(by_another & (ReviewRow.verdict == "sent_back")),
        func.count(ReviewRow.compared),
        func.sum(ReviewRow.matched),
        func.sum(ReviewRow.compared),
    ).where(ReviewRow.labeler_id.in_(people))
    for key, *counts, matched, compared in session.execute(received.group_by("labeler_id")):
        person = people[key]
        person.approved, person.sent_back, person.agreement_images = counts
        person.agreement = (matched or 0) / compared if compared else None
    given = select(ReviewRow.author_id, func.count().filter(by_another), func.max(ReviewRow.at))
    given = given.where(ReviewRow.author_id.in_(people)).group_by(ReviewRow.author_id)
    for key, reviews, last in session.execute(given):
        people[key].reviews = reviews
        people[key].last_active = max(people[key].last_active or 0, last)
