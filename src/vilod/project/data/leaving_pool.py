"""Keeping what a model has learned out of its validation and test scores."""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, ModelRow

FROM_SCRATCH = (
    "The models so far may have learned from images that are now held out. "
    "The next training starts from scratch."
)


def left_pool(workspace: Workspace, session: Session, images: Sequence[ImageRow]) -> bool:
    """To be told of all images that leave the pool. True if the next training must start anew."""
    if not images:
        return False
    if all(image.state == "unlabeled" for image in images):
        summaries = session.scalars(select(ModelRow.summary).filter_by(project_id=workspace.id))
        if not any(summary.get("semi") for summary in summaries):
            return False
    newest = session.scalar(select(func.max(ModelRow.version)).filter_by(project_id=workspace.id))
    if newest:
        workspace.row(session).split_after_model = newest
    return bool(newest)
