"""A second project over the same image files."""

from pathlib import Path

from sqlalchemy import delete, select, update

from vilod.project.workspace import Workspace
from vilod.store import schema
from vilod.store.cache import replacing
from vilod.store.database import FILE_NAME, Database
from vilod.store.schema import BoxRow, ChangeRow, ImageRow, ProjectRow

_NOT_FORKED = (
    schema.FindingRow,
    schema.AuditRow,
    schema.RunImageRow,
    schema.RunRow,
    schema.VerdictRow,
    schema.CutoutRow,
    schema.ObjectRow,
    schema.ObjectViewRow,
    schema.SearchRow,
    schema.ClasserRow,
    schema.ModelRow,
    schema.PredictionRow,
    schema.SuggestionRow,
    schema.ChoiceRow,
    schema.JobRow,
    schema.RunRow,
    schema.RunImageRow,
    schema.AuditRow,
    schema.FindingRow,
    schema.ObjectRow,
    schema.ObjectViewRow,
    schema.SearchRow,
)


def fork(workspace: Workspace, folder: Path, *, pool_labels: bool = True) -> None:
    """Copies the images' rows, the classes, the map and the labels. No model, object or file.

    Without `pool_labels`, the pool's done images become unlabeled, and its others skipped.
    """
    with replacing(folder / FILE_NAME) as partial:
        workspace.db.snapshot(partial)
        copy = Database(partial)
        try:
            with copy.write() as session:
                for table in _NOT_FORKED:
                    session.execute(delete(table))
                fresh = {"round": 0, "model_version": None, "split_after_model": 0}
                session.execute(update(ProjectRow).values(fresh))
                session.execute(
                    update(ImageRow).values(indexed_for=None, done_round=None, vouched=False)
                )
                for image in session.scalars(
                    select(ImageRow).where(ImageRow.uri.like("project:%"))
                ):
                    image.uri = workspace.path(image.uri).as_uri()
                if not pool_labels:
                    pool = select(ImageRow.id).filter_by(split="pool")
                    session.execute(delete(BoxRow).where(BoxRow.image_id.in_(pool)))
                    session.execute(delete(ChangeRow).where(ChangeRow.image_id.in_(pool)))
                    change = (
                        update(ImageRow)
                        .filter_by(split="pool")
                        .values(checklist_id=None, vouched=False)
                    )
                    session.execute(change.where(ImageRow.state != "done").values(state="skipped"))
                    session.execute(change.filter_by(state="done").values(state="unlabeled"))
        finally:
            copy.close()
