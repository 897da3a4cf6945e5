"""Which leases and send-backs hold now, as queries that labels and leases share."""

import time
from collections.abc import Sequence

from sqlalchemy import ColumnElement, Select, exists, select
from sqlalchemy.orm import Session, aliased

from vilod.core.errors import ConflictError
from vilod.core.vocabulary import OPEN
from vilod.project.records import Remark
from vilod.project.workspace import Workspace
from vilod.store.schema import AuthorRow, ChangeRow, ImageRow, LeaseRow, ReviewRow

BY_HAND = ("edit", "bulk")
"""The kinds of change by which a person labels."""


def leased_to_others(workspace: Workspace) -> ColumnElement[bool]:
    return (LeaseRow.holder_id != workspace.author_id) & (LeaseRow.until > time.time())


def open_elsewhere(workspace: Workspace) -> Select[int]:
    """The images that others have open."""
    return select(LeaseRow.image_id).where(leased_to_others(workspace), LeaseRow.opened)


def other_holder(workspace: Workspace, session: Session, image_id: int) -> tuple[str, float] | None:
    """Who else has the image open, and until when."""
    query = open_elsewhere(workspace).filter_by(image_id=image_id).join(AuthorRow)
    row = session.execute(query.add_columns(AuthorRow.name, LeaseRow.until)).first()
    return (row.name, row.until) if row else None


def require_free(workspace: Workspace, session: Session, image: ImageRow) -> None:
    if other := other_holder(workspace, session, image.id):
        raise ConflictError(f"{other[0]} has {image.name} open. Try again when they have left it.")


def finishes(image_id: int | None = None) -> Select[int]:
    """For each done image that a person finished, the id of the change that did it."""
    change, later = aliased(ChangeRow), aliased(ChangeRow)

    def finishing(row: type[ChangeRow]) -> ColumnElement[bool]:
        return row.finished & ~row.undone & (row.kind != "undo")

    again = exists().where(
        later.image_id == change.image_id, later.id > change.id, finishing(later)
    )
    done = exists().where(ImageRow.id == change.image_id, ImageRow.state == "done")
    query = select(change.id).where(change.kind.in_(BY_HAND), finishing(change))
    query = query.where(done.correlate(change), ~again.correlate(change))
    return query if image_id is None else query.where(change.image_id == image_id)


def outstanding() -> Select[ReviewRow]:
    """The send-backs whose image has not been finished since, oldest first."""
    again = exists().where(
        ChangeRow.image_id == ReviewRow.image_id,
        ChangeRow.id > ReviewRow.finish,
        ChangeRow.finished & ~ChangeRow.undone & (ChangeRow.kind != "undo"),
    )
    query = select(ReviewRow).filter_by(verdict="sent_back").join(ImageRow)
    return query.where(ImageRow.state.in_(OPEN), ~again).order_by(ReviewRow.id)


def sent_back_to(workspace: Workspace) -> Select[int]:
    mine = outstanding().where(ReviewRow.labeler_id == workspace.author_id)
    return mine.with_only_columns(ReviewRow.image_id).correlate(None)


def remarks(session: Session, image_ids: Sequence[int]) -> dict[int, Remark]:
    query = outstanding().add_columns(AuthorRow.name).where(ReviewRow.image_id.in_(image_ids))
    query = query.join(AuthorRow, AuthorRow.id == ReviewRow.author_id)
    return {
        review.image_id: Remark(reviewer=name, comment=review.comment, at=review.at)
        for review, name in session.execute(query)
    }
