"""Which images a campaign may show, and which it may label."""

from sqlalchemy import ColumnElement, exists
from sqlalchemy.orm import aliased

from vilod.core.vocabulary import OPEN
from vilod.project.history import BY_PERSON
from vilod.store.schema import BoxRow, ChangeRow, ImageRow, VerdictRow

_twin = aliased(ImageRow)
_copies = exists().where(_twin.digest == ImageRow.digest)

SHOWABLE: ColumnElement[bool] = (
    ImageRow.problem.is_(None)
    & (ImageRow.split == "pool")
    & ~_copies.where(_twin.split.in_(["val", "test"]))
)
"""As `Library.learnable`, in a form that is quick for one image of a large project."""

_edited = exists().where(ChangeRow.image_id == ImageRow.id, BY_PERSON)
_judged = exists().where(VerdictRow.image_id == ImageRow.id, ~VerdictRow.undone)
_drawn = exists().where(BoxRow.image_id == ImageRow.id, BoxRow.origin != "model")

FREE: ColumnElement[bool] = (
    SHOWABLE
    & ~_copies.where(_twin.state.not_in(OPEN))
    & ((ImageRow.state == "unlabeled") | ~(_edited | _judged | _drawn))
)
"""Still to be labelled, and without any person's work in it."""
