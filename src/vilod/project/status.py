"""Where a project stands."""

from typing import get_args

from sqlalchemy import func, select

from vilod.core.vocabulary import Split, State
from vilod.project.classes import ClassTable
from vilod.project.learning.versions import describe
from vilod.project.records import Job, Serials, Status
from vilod.project.workspace import Workspace
from vilod.store.schema import BoxRow, ImageRow, JobRow, ModelRow, OriginalRow, PointRow


def read_status(workspace: Workspace) -> Status:
    mine = {"project_id": workspace.id}
    with workspace.db.read() as session:
        project = workspace.row(session)
        table = ClassTable(workspace, session)
        lacking = table.incomplete()
        images = select(ImageRow.split, ImageRow.state).filter_by(**mine)
        groups = session.execute(
            images.add_columns(
                func.count().label("images"),
                func.count(ImageRow.indexed_for).label("indexed"),
                func.count(ImageRow.whole_key).label("tiles"),
                func.count().filter(ImageRow.vouched).label("vouched"),
                func.count(ImageRow.problem).label("unreadable"),
                func.count().filter(ImageRow.checklist_id.in_(lacking)).label("recheck"),
            ).group_by(ImageRow.split, ImageRow.state)
        ).all()
        boxes = select(func.count(BoxRow.id)).join(ImageRow).filter_by(**mine, state="done")
        embedded = select(func.count(PointRow.image_id)).join(ImageRow).filter_by(**mine)
        model = session.scalar(select(ModelRow).filter_by(**mine, version=project.model_version))
        originals = select(func.count(OriginalRow.problem))
        jobs = select(JobRow).filter_by(**mine).order_by(JobRow.priority.desc(), JobRow.kind)
        states = {s: sum(g.images for g in groups if g.state == s) for s in get_args(State)}
        return Status(
            name=project.name,
            images=sum(states.values()),
            labeled=states["done"],
            boxes=session.scalar(boxes) or 0,
            model_labeled=sum(group.vouched for group in groups),
            classes=list(table.names.values()),
            splits={s: sum(g.images for g in groups if g.split == s) for s in get_args(Split)},
            states=states,
            embedded=session.scalar(embedded) or 0,
            indexed=sum(group.indexed for group in groups),
            unreadable=sum(group.unreadable for group in groups) + (session.scalar(originals) or 0),
            tiles=sum(group.tiles for group in groups),
            to_recheck=sum(group.recheck for group in groups),
            round=project.round,
            model=describe(model) if model else None,
            paused=project.paused,
            jobs=[Job.model_validate(job, from_attributes=True) for job in session.scalars(jobs)],
            serials=Serials(**{p: getattr(project, f"{p}_serial") for p in Serials.model_fields}),
        )
