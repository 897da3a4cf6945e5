"""All that the training page shows about finished trainings."""

from sqlalchemy import select

from vilod.project.classes import ClassTable
from vilod.project.learning import training
from vilod.project.learning.acceptance import recent_acceptance
from vilod.project.learning.confusion import as_of_today
from vilod.project.learning.outlook import outlook
from vilod.project.learning.reports import TrainingReport, VersionBrief
from vilod.project.library import Library
from vilod.project.status import describe
from vilod.store.schema import ModelRow


def read_report(library: Library) -> TrainingReport:
    workspace = library.workspace
    with workspace.db.read() as session:
        mine = select(ModelRow).filter_by(project_id=workspace.id)
        rows = session.scalars(mine.order_by(ModelRow.version)).all()
        in_use = workspace.row(session).model_version
        details = next((row.details for row in rows if row.version == in_use), {})
        aliases = ClassTable(workspace, session).aliases
    versions = [
        VersionBrief.model_validate(
            row.summary | {"version": row.version, "learner": row.learner, "created": row.created},
            extra="ignore",
        )
        for row in rows
    ]
    # A step from one learner to another says nothing of what more labels bring.
    learner = next((row.learner for row in rows if row.version == in_use), None)
    ends = {row.summary["round"]: row for row in rows if row.learner == learner}
    alike = [version for version in versions if version.learner == learner]
    return TrainingReport(
        versions=versions,
        rounds=[describe(row) for row in ends.values()],
        curve=details.get("curve", []),
        confusion=as_of_today(details.get("confusion", []), aliases),
        outlook=outlook(alike, recent_acceptance(workspace)),
        cancelled=training.was_cancelled(library),
    )
