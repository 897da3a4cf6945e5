"""How often pre-labels are accepted untouched, read from the history of changes."""

from collections import defaultdict
from typing import Any

from sqlalchemy import func, select

from vilod.project.history import read_boxes
from vilod.project.learning.reports import Acceptance
from vilod.project.workspace import Workspace
from vilod.store.schema import ChangeRow, ImageRow, ModelRow, PredictionRow

RECENT = 30


def recent_acceptance(workspace: Workspace) -> Acceptance:
    """Among the images that were last begun, and then finished, since there is a model.

    The editor saves every edit as a draft, a deleted pre-label too. So an image is untouched if
    it never was a draft, holds accepted boxes alone, and has lost none since it was done.
    """
    first_model = select(func.min(ModelRow.created)).filter_by(project_id=workspace.id)
    edits = ChangeRow.kind == "edit"
    recent = (
        select(ImageRow.id)
        .filter_by(project_id=workspace.id, split="pool", state="done")
        .join(ChangeRow)
        .join(PredictionRow)
        .where(edits, ImageRow.done_round.is_not(None))
        .group_by(ImageRow.id)
        .having(func.min(ChangeRow.at) > first_model.scalar_subquery())
        .order_by(func.min(ChangeRow.id).desc())
        .limit(RECENT)
    )
    with workspace.db.read() as session:
        image_ids = session.scalars(recent).all()
        boxes = read_boxes(session, image_ids)
        earlier: dict[int, list[dict[str, Any]]] = defaultdict(list)
        for change in session.scalars(
            select(ChangeRow).where(edits, ChangeRow.image_id.in_(image_ids))
        ):
            earlier[change.image_id].append(change.before)
        proposing = select(PredictionRow.image_id).where(PredictionRow.class_id.is_not(None))
        proposed = set(session.scalars(proposing.where(PredictionRow.image_id.in_(image_ids))))

    images = untouched = 0
    for image_id in image_ids:
        now = boxes[image_id]
        edited = any(
            (then["state"] == "draft" and not then["vouched"])
            or (then["state"] == "done" and len(then["boxes"]) > len(now))
            for then in earlier[image_id]
        )
        # "Nothing here" leaves no trace of the pre-labels that it removed. Where the model sees
        # nothing either, there was nothing to accept, and the image is left out.
        if now or edited or image_id in proposed:
            images += 1
            untouched += not edited and {box["origin"] for box in now} == {"accepted"}
    return Acceptance(images=images, untouched=untouched)
