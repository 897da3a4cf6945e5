"""Deleting a class, and bringing it back. Its row stays, and its boxes stay in the history.

No box and no model in use has a deleted class, so nothing else needs to know of one. That is why
each step is one transaction.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from vilod.core.boxes import iou
from vilod.core.errors import ConflictError, VilodError
from vilod.project.classes import ClassTable
from vilod.project.data.removing import restart_jobs
from vilod.project.history import Labelling, chunks, read_boxes, write_labels
from vilod.project.reviewing.object_boxes import SAME
from vilod.project.stored_boxes import StoredBox, corners
from vilod.project.workspace import Workspace
from vilod.store.schema import (
    BoxRow,
    CampaignImageRow,
    CampaignRow,
    ChangeRow,
    ClasserRow,
    ClassRow,
    EndpointRow,
    FindingRow,
    ImageRow,
    ModelRow,
    ObjectRow,
    PredictionRow,
    RunRow,
    TaskRow,
    WordSearchRow,
)

KIND = "delete"


def delete_class(workspace: Workspace, class_id: int) -> None:
    with workspace.db.write() as session:
        table, project = ClassTable(workspace, session), workspace.row(session)
        row = table.row(class_id)
        if row.id != class_id:
            raise VilodError(f"Class {class_id} is a part of “{row.name}” by now.")
        ids = {key for key, today in table.aliases.items() if today == class_id}
        models = session.execute(select(ModelRow.version, ModelRow.class_ids))
        knowing = [version for version, known in models if ids.intersection(known)]
        _require_idle(workspace, session, knowing)

        row.deleted_after = session.scalar(select(func.max(ChangeRow.id))) or 0
        holding = select(BoxRow.image_id).filter_by(class_id=class_id).distinct()
        for part in chunks(session.scalars(holding.order_by(BoxRow.image_id)).all()):
            boxes = read_boxes(session, part)
            changes = [
                (i, Labelling.of(i, [box for box in boxes[i.id] if box["class_id"] != class_id]))
                for i in session.scalars(select(ImageRow).where(ImageRow.id.in_(part)))
            ]
            write_labels(workspace, session, changes, KIND)

        if project.model_version in knowing:
            project.model_version = None
        session.execute(delete(PredictionRow).where(PredictionRow.model_version.in_(knowing)))
        _forget_proposals(session, ids)
        _withdraw_tasks(session, ids)
        _announce(workspace, session)


def restore_class(workspace: Workspace, class_id: int) -> None:
    with workspace.db.write() as session:
        row = session.get(ClassRow, class_id)
        if row is None or row.deleted_after is None:
            raise VilodError(f"Class {class_id} is not a deleted one.")
        since = select(ChangeRow.id).where(ChangeRow.kind == KIND, ChangeRow.id > row.deleted_after)
        row.deleted_after = None
        for part in chunks(session.scalars(since.order_by(ChangeRow.id)).all()):
            taken = select(ChangeRow.before, ImageRow).join(ImageRow).where(ChangeRow.id.in_(part))
            found = session.execute(taken).all()
            boxes, changes = read_boxes(session, [image.id for _, image in found]), []
            for before, image in found:
                if back := _returning(class_id, before["boxes"], boxes[image.id], image):
                    new = Labelling.of(image, boxes[image.id] + back)
                    blank = image.state == "unlabeled"
                    changes.append((image, replace(new, state="draft") if blank else new))
            write_labels(workspace, session, changes, "undo")

        project, in_use = workspace.row(session), ClassTable(workspace, session).aliases
        if project.model_version is None:
            models = session.execute(select(ModelRow.version, ModelRow.class_ids))
            usable = [version for version, known in models if in_use.keys() >= set(known)]
            project.model_version = max(usable, default=None)
        _announce(workspace, session)


def _returning(
    class_id: int, then: list[StoredBox], now: list[StoredBox], image: ImageRow
) -> list[StoredBox]:
    """An image's boxes of the class, less those on an object that has a new box by now."""
    new = set(map(corners, now)) - {corners(box) for box in then if box["class_id"] != class_id}
    drawn = np.array(list(new)).reshape(-1, 4)
    return [
        box
        for box in then
        if box["class_id"] == class_id
        and not (box["origin"] == "model" and image.state == "done")
        and iou(np.array([corners(box)]), drawn).max(initial=0) < SAME
    ]


def _require_idle(workspace: Workspace, session: Session, knowing: Collection[int]) -> None:
    served = session.scalar(select(EndpointRow.version))
    if served in knowing:
        raise ConflictError(f"The served version {served} finds this class. Stop serving it first.")
    if title := session.scalar(select(CampaignRow.title).where(CampaignRow.state != "ended")):
        raise ConflictError(f"Volunteers are asked about this class. Close “{title}” first.")
    if session.get(RunRow, workspace.id):
        raise ConflictError("“Label the rest” has vouched for this class. Undo that run first.")


def _forget_proposals(session: Session, ids: set[int]) -> None:
    """Objects become “other”. What the classer and the audit proposed is worked out again."""
    session.execute(update(ObjectRow).where(ObjectRow.class_id.in_(ids)).values(class_id=None))
    session.execute(update(WordSearchRow).values(running=False))
    session.execute(delete(ClasserRow))
    for finding in session.scalars(select(FindingRow)).all():
        if any(box["class_id"] in ids for box in finding.labels + finding.proposed):
            session.delete(finding)


def _withdraw_tasks(session: Session, ids: set[int]) -> None:
    """A closed campaign may be reopened. It then asks anew what it had asked about the class."""
    asked = session.execute(select(TaskRow.campaign_id, TaskRow.class_ids))
    campaigns = {campaign for campaign, class_ids in asked if ids.intersection(class_ids)}
    tasks = update(TaskRow).where(TaskRow.campaign_id.in_(campaigns))
    session.execute(tasks.values(known=None))
    session.execute(tasks.where(TaskRow.state.in_(["open", "review"])).values(state="dropped"))
    images = update(CampaignImageRow).where(CampaignImageRow.campaign_id.in_(campaigns))
    unsettled = CampaignImageRow.stage.in_(["checking", "marking"])
    session.execute(images.where(unsettled).values(stage="waiting"))


def _announce(workspace: Workspace, session: Session) -> None:
    restart_jobs(workspace, session)
    for part in ("labels", "predictions", "objects"):
        workspace.touch(session, part)
