"""Changing a project's settings."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from sqlalchemy import delete, select, update

from vilod.core.errors import VilodError
from vilod.core.fence import Fence
from vilod.learn import require_learner
from vilod.project.learning.own_model import OWN
from vilod.project.records import Settings
from vilod.project.workspace import Workspace
from vilod.select.registry import strategy_named
from vilod.store.schema import ImageRow, ModelRow, PointRow, PredictionRow

HUB_ID = re.compile(r"\w[\w.-]*(/\w[\w.-]*(/\w[\w-]*\.pt)?)?")
MODELS = ("embedder", "proposer")
NAMING_MODELS = frozenset({*MODELS, "cutout_embedder", "finder", "learner_weights"})
"""Each is a hub id or a folder, so it makes the machine download or read something."""
SIMILARITY_SCALE = ("similarity", "cutout_embedder", "cutout_side", "cutout_turns")
"""A threshold that was chosen under other values of these means nothing."""


def change_settings(workspace: Workspace, changes: Mapping[str, object]) -> Settings:
    changes = dict(changes)
    if changes.get("min_similarity") in ("", "auto", "None"):
        changes["min_similarity"] = None
    for name in changes.keys() & NAMING_MODELS:
        if not changes[name] and name not in ("finder", "learner_weights"):
            raise VilodError(f"Can't set {name}. It needs a hub id or a folder.")
        if changes[name]:
            changes[name] = model_named(str(changes[name]), workspace.fence())
    mine = ImageRow.project_id == workspace.id
    image_ids = select(ImageRow.id).where(mine)
    with workspace.db.write() as session:
        project = workspace.row(session)
        old = Settings(**project.settings)
        new = Settings.parsed(project.settings | changes)
        if old.learner != new.learner:
            require_learner(new.learner)
            if "learner_weights" not in changes:
                new.learner_weights = ""  # They were another library's.
        if 0 < new.learner_side < 64:
            raise VilodError("Can't set learner_side. It must be 64 or more, or 0.")
        if "strategy" in changes:
            strategy_named(new.strategy)
        if any(getattr(old, name) != getattr(new, name) for name in MODELS):
            trained = select(ModelRow.id).filter_by(project_id=workspace.id)
            if session.scalar(trained.where(ModelRow.learner != OWN)):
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


def model_named(name: str, fence: Fence) -> str:
    folder = Path(os.path.expanduser(name))  # noqa: PTH111 (`Path.expanduser` raises for `~draft`.)
    if "\0" in name:
        raise VilodError("A model's name can't hold a null character.")
    if folder.is_file():
        return str(fence.require(folder).resolve())
    if not folder.is_dir():
        # A folder that is made later would be read without another look.
        if not HUB_ID.fullmatch(name):
            fence.require(folder)
        return name
    for path in fence.require(folder).iterdir():
        fence.require(path)
    return str(folder.resolve())
