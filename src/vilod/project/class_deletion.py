"""Deleting a class, and bringing it back. Its row stays, and its boxes stay in the history.

No box and no model in use has a deleted class, so nothing else needs to know of one. That is why
the boxes move while the class is in use: before it is deleted, and after it is restored. If that
is stopped, deleting or restoring it again does the rest.
"""

from collections.abc import Collection

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from vilod.core.errors import ConflictError, VilodError
from vilod.core.progress import silent
from vilod.project.class_boxes import bereft, holding, return_boxes, take_boxes
from vilod.project.classes import ClassTable
from vilod.project.data.removing import restart_jobs
from vilod.project.history import last_change
from vilod.project.learning.own_model import OWN
from vilod.project.transfer.imports import one_at_a_time
from vilod.project.turns import in_turns
from vilod.project.workspace import Workspace
from vilod.store.schema import (
    CampaignImageRow,
    CampaignRow,
    ClasserRow,
    ClassRow,
    EndpointRow,
    FindingRow,
    ModelRow,
    ObjectRow,
    PredictionRow,
    RunRow,
    TaskRow,
    WordSearchRow,
)


def delete_class(workspace: Workspace, class_id: int) -> None:
    with one_at_a_time(workspace, silent):
        with workspace.db.write() as session:
            _deletable(workspace, session, class_id)
            row = _only_one_moving(session, class_id)
            row.moving_after = (
                last_change(session) if row.moving_after is None else row.moving_after
            )
        with workspace.db.read() as session:
            image_ids = holding(session, class_id)
        for batch in in_turns(image_ids):
            with workspace.db.write() as session:
                take_boxes(workspace, session, class_id, batch)
        try:
            with workspace.db.write() as session:
                _finish_deleting(workspace, session, class_id)
        except ConflictError:  # Something has come to rest on it meanwhile.
            _restore(workspace, class_id)
            raise


def restore_class(workspace: Workspace, class_id: int) -> None:
    with one_at_a_time(workspace, silent):
        _restore(workspace, class_id)


def _finish_deleting(workspace: Workspace, session: Session, class_id: int) -> None:
    ids, knowing = _deletable(workspace, session, class_id)
    take_boxes(workspace, session, class_id, holding(session, class_id))  # Drawn meanwhile.
    row, project = session.get_one(ClassRow, class_id), workspace.row(session)
    row.deleted_after, row.moving_after = row.moving_after, None
    if project.model_version in knowing:
        project.model_version = None
    session.execute(delete(PredictionRow).where(PredictionRow.model_version.in_(knowing)))
    _forget_proposals(session, ids)
    _withdraw_tasks(session, ids)
    _announce(workspace, session)


def _restore(workspace: Workspace, class_id: int) -> None:
    with workspace.db.write() as session:
        row = session.get(ClassRow, class_id)
        if row is None or (row.deleted_after, row.moving_after) == (None, None):
            raise VilodError(f"Class {class_id} is not a deleted one.")
        _only_one_moving(session, class_id)
        if row.moving_after is None:
            row.deleted_after, row.moving_after = None, row.deleted_after
    with workspace.db.read() as session:
        image_ids = bereft(session, class_id)
    for batch in in_turns(image_ids):
        with workspace.db.write() as session:
            return_boxes(workspace, session, class_id, batch)
    with workspace.db.write() as session:
        session.get_one(ClassRow, class_id).moving_after = None
        project = workspace.row(session)
        project.model_version = project.model_version or _latest_usable(workspace, session)
        _announce(workspace, session)


def _deletable(workspace: Workspace, session: Session, class_id: int) -> tuple[set[int], list[int]]:
    """The ids that stand for the class, and the versions that know it."""
    table = ClassTable(workspace, session)
    if (row := table.row(class_id)).id != class_id:
        raise ConflictError(f"Class {class_id} is a part of “{row.name}” by now.")
    ids = {key for key, today in table.aliases.items() if today == class_id}
    models = session.execute(select(ModelRow.version, ModelRow.class_ids))
    knowing = [version for version, known in models if ids.intersection(known)]
    _require_idle(workspace, session, knowing)
    return ids, knowing


def _only_one_moving(session: Session, class_id: int) -> ClassRow:
    """The history does not say for which class a change took boxes, so no two may mix."""
    other = select(ClassRow.name).where(ClassRow.moving_after.is_not(None), ClassRow.id != class_id)
    if name := session.scalar(other):
        raise ConflictError(f"“{name}” is only partly deleted. Restore or delete that class first.")
    return session.get_one(ClassRow, class_id)


def _latest_usable(workspace: Workspace, session: Session) -> int | None:
    in_use, has_own = ClassTable(workspace, session).aliases.keys(), workspace.row(session).detector
    usable = (
        model.version
        for model in session.scalars(select(ModelRow))
        if in_use >= set(model.class_ids)
        and not model.summary.get("thinned")
        and (has_own or model.learner != OWN)
    )
    return max(usable, default=None)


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
