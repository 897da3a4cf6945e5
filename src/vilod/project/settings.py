"""Changing a project's settings."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import ValidationError
from sqlalchemy import delete, select, update

from vilod.core.errors import VilodError
from vilod.project.records import Settings
from vilod.project.workspace import Workspace
from vilod.select.registry import strategy_named
from vilod.store.schema import ImageRow, ModelRow, PointRow, PredictionRow

MODELS = ("embedder", "proposer")
SIMILARITY_SCALE = ("similarity", "cutout_embedder", "cutout_side", "cutout_turns")
"""A threshold that was chosen under other values of these means nothing."""


def change_settings(workspace: Workspace, changes: Mapping[str, object]) -> Settings:
    changes = dict(changes)
    if changes.get("min_similarity") in ("", "auto", "None"):
        changes["min_similarity"] = None
    for name in changes.keys() & {*MODELS, "cutout_embedder", "finder"}:
        if not changes[name] and name != "finder":
            raise VilodError(f"Can't set {name}. It needs a hub id or a folder.")
        if changes[name] and (folder := Path(str(changes[name])).expanduser()).is_dir():
            changes[name] = str(folder.resolve())
    mine = ImageRow.project_id == workspace.id
    image_ids = select(ImageRow.id).where(mine)
    with workspace.db.write() as session:
        project = workspace.row(session)
        old = Settings(**project.settings)
        try:
            new = Settings.model_validate(project.settings | changes)
        except ValidationError as error:
            problem = error.errors()[0]
            names = ", ".join(Settings.model_fields)
            cause = problem["msg"] if problem["loc"][0] in Settings.model_fields else f"Use {names}"
            raise VilodError(f"Can't set {problem['loc'][0]}. {cause}.") from error
        if "strategy" in changes:
            strategy_named(new.strategy)
        if any(getattr(old, name) != getattr(new, name) for name in MODELS):
            if session.scalar(select(ModelRow.id).filter_by(project_id=workspace.id)):
                raise VilodError(
                    "This project's models were trained on the present frozen models. To use "
                    "others, export the labels and add them to a new project."
                )
            session.execute(update(ImageRow).where(mine).values(indexed_for=None))
            session.execute(delete(PointRow).where(PointRow.image_id.in_(image_ids)))
            workspace.touch(session, "map")
        if old.min_score != new.min_score:
            # The stored mean confidences rest on it.
            session.execute(delete(PredictionRow).where(PredictionRow.image_id.in_(image_ids)))
            workspace.touch(session, "predictions")
        if "min_similarity" not in changes and any(
            getattr(old, name) != getattr(new, name) for name in SIMILARITY_SCALE
        ):
            new.min_similarity = None
        if old != new:
            workspace.touch(session, "objects")
            workspace.touch(session, "suggestions")
        project.settings = new.model_dump(exclude_unset=True)
    return new
