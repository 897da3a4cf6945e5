"""Giving each person an image of their own, for as long as they work on it."""

import time
from collections.abc import Iterator

from sqlalchemy import Select, delete, func, select
from sqlalchemy.orm import Session, aliased

from vilod.core.vocabulary import OPEN
from vilod.project.history import chunks
from vilod.project.library import Library
from vilod.project.together.records import Lease
from vilod.project.together.standing import (
    leased_to_others,
    open_elsewhere,
    other_holder,
    outstanding,
    sent_back_to,
)
from vilod.store.schema import ImageRow, LeaseRow, ReviewRow, SuggestionRow

SECONDS = 120.0
"""Browsers let a hidden tab's timers run once a minute, and its lease should outlast that."""
SETTLED = ("done", "skipped")


class Leases:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._workspace = library.workspace

    def next(self) -> Lease | None:
        """Leases the image that this person should label now. None when no image is free."""
        kept = self._kept()
        with self._workspace.db.write() as session:
            image_id = self._choose(session, kept, unopened=False)
            return None if image_id is None else self._take(session, image_id, opened=True)

    def hold(self, image_id: int, *, following: bool = False) -> Lease:
        """Takes or renews an image's lease, or tells who has it.

        `following` also sets the person's next image aside, so that it can be prepared.
        """
        kept = self._kept() if following else []
        with self._workspace.db.write() as session:
            self._workspace.image(session, image_id)
            if other := other_holder(self._workspace, session, image_id):
                lease = Lease(image_id=image_id, holder=other[0], seconds=other[1] - time.time())
            else:
                lease = self._take(session, image_id, opened=True)
            if following and (after := self._choose(session, kept, unopened=True)) is not None:
                row = session.get(LeaseRow, after)
                # Two people who each took the other's last image would pass it back and forth.
                if row is None or row.holder_id == self._workspace.author_id:
                    self._take(session, after, opened=False)
                lease.following = after
            return lease

    def release(self, image_id: int) -> None:
        with self._workspace.db.write() as session:
            mine = {"image_id": image_id, "holder_id": self._workspace.author_id}
            session.execute(delete(LeaseRow).filter_by(**mine))

    def shortfall(self) -> int:
        """How many images the batch lacks for each of several people to have one to spare."""
        with self._workspace.db.read() as session:
            live = select(LeaseRow.image_id).where(LeaseRow.until > time.time())
            holders = live.with_only_columns(func.count(LeaseRow.holder_id.distinct()))
            people = session.scalars(holders).one()
            if people < 2 or not self._workspace.row(session).round:
                return 0
            free = self._waiting().where(self._library.learnable(), ImageRow.id.not_in(live))
            batch = select(SuggestionRow.image_id).filter_by(round=self._round(session))
            spare = session.scalars(free.where(ImageRow.id.in_(batch)).limit(people)).all()
            if len(spare) == people:
                return 0
            more = self._without_copies(free).where(ImageRow.id.not_in(batch)).limit(1)
            return 0 if session.scalar(more) is None else 2 * people - len(spare)

    def _take(self, session: Session, image_id: int, opened: bool) -> Lease:
        holder, until = self._workspace.author_id, time.time() + SECONDS
        session.merge(LeaseRow(image_id=image_id, holder_id=holder, until=until, opened=opened))
        return Lease(image_id=image_id, holder=None, seconds=SECONDS)

    def _choose(self, session: Session, kept: list[int], unopened: bool) -> int | None:
        """`unopened` passes over the person's open images, whose last save may be on its way."""
        session.execute(delete(LeaseRow).where(LeaseRow.until <= time.time()))
        for query in self._in_order(session, kept):
            if unopened:
                opened = select(LeaseRow.image_id).where(LeaseRow.opened).correlate(None)
                query = query.where(ImageRow.id.not_in(opened))
            if (found := session.scalar(query.limit(1))) is not None:
                return found
        return None

    def _in_order(self, session: Session, kept: list[int]) -> Iterator[Select[int]]:
        waiting = self._waiting().where(ImageRow.id.not_in(open_elsewhere(self._workspace)))
        returned = outstanding().with_only_columns(ReviewRow.image_id).correlate(None)
        yield waiting.where(ImageRow.id.in_(sent_back_to(self._workspace)))
        mine = waiting.join(LeaseRow).filter_by(holder_id=self._workspace.author_id)
        yield mine.order_by(LeaseRow.opened.desc())

        theirs = select(LeaseRow.image_id).where(leased_to_others(self._workspace))
        free = waiting.where(ImageRow.id.not_in(theirs), ImageRow.id.not_in(returned))
        pool = (ImageRow.split == "pool") & ~self._library.held_out()
        batch = free.where(pool).join(SuggestionRow).filter_by(round=self._round(session))
        yield batch.order_by(SuggestionRow.id)
        # No batch holds these, and no new model is served without them.
        for some in chunks(kept):
            yield free.where(ImageRow.id.in_(some))
        # The order of digests is a random one, and the one in which images are indexed.
        yield self._without_copies(free).where(pool).order_by(ImageRow.digest)
        yield waiting.where(ImageRow.id.in_(theirs) | ImageRow.id.in_(returned))

    def _kept(self) -> list[int]:
        """The prediction endpoint's validation images that wait for their labels."""
        images = self._workspace.columns()
        waiting = images.kept & images.in_split("val") & images.in_state(*OPEN)
        return list(images.id[waiting].tolist())

    def _waiting(self) -> Select[int]:
        # Asked for a project or for open states, SQLite would take their index, and then sort
        # the whole pool for one image.
        still = ~ImageRow.state.in_(SETTLED) & ~ImageRow.vouched
        return select(ImageRow.id).where(ImageRow.problem.is_(None), still)

    def _without_copies(self, query: Select[int]) -> Select[int]:
        """Less the images whose bytes are settled, or on someone's screen, under another name."""
        copy = aliased(ImageRow)
        taken = copy.state.in_(SETTLED) | copy.vouched | copy.id.in_(select(LeaseRow.image_id))
        return query.where(~select(copy.id).where(copy.digest == ImageRow.digest, taken).exists())

    def _round(self, session: Session) -> int:
        return self._workspace.row(session).round
