"""Where a project stands."""

import numpy as np
from sqlalchemy import func, select

from vilod.core.arrays import Array
from vilod.project.classes import ClassTable
from vilod.project.records import Job, ModelVersion, Serials, Status
from vilod.project.workspace import Workspace
from vilod.store.columns import SPLITS, STATES
from vilod.store.schema import JobRow, ModelRow, OriginalRow


def describe(row: ModelRow) -> ModelVersion:
    return ModelVersion(
        version=row.version, learner=row.learner, created=row.created, **row.summary
    )


def read_status(workspace: Workspace) -> Status:
    mine = {"project_id": workspace.id}
    with workspace.db.read() as session:
        project = workspace.row(session)
        table = ClassTable(workspace, session)
        lacking = table.incomplete()
        model = session.scalar(select(ModelRow).filter_by(**mine, version=project.model_version))
        originals = session.scalars(select(func.count(OriginalRow.problem))).one()
        queue = select(JobRow).filter_by(**mine).order_by(JobRow.priority.desc(), JobRow.kind)
        jobs = session.scalars(queue).all()
    # Read last, so that the counts hold the work of every job that has ended.
    images = workspace.columns()
    done = images.in_state("done")
    return Status(
        name=project.name,
        images=len(images),
        labeled=_count(done),
        boxes=int(images.boxes[done].sum()),
        model_labeled=_count(images.vouched),
        classes=list(table.names.values()),
        splits={split: _count(images.in_split(split)) for split in SPLITS},
        states={state: _count(images.in_state(state)) for state in STATES},
        embedded=_count(images.embedded),
        indexed=_count(images.features),
        unreadable=_count(images.unreadable) + originals,
        tiles=_count(images.tile),
        to_recheck=_count(np.isin(images.checklist[done], lacking)),
        round=project.round,
        model=describe(model) if model else None,
        paused=project.paused,
        jobs=[Job.model_validate(job, from_attributes=True) for job in jobs],
        serials=Serials(**{p: getattr(project, f"{p}_serial") for p in Serials.model_fields}),
    )


def _count(values: Array) -> int:
    return int(np.count_nonzero(values))
