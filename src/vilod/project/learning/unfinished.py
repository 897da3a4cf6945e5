"""The folder in which a full detector's training waits after an interruption."""

import hashlib
import shutil
from collections.abc import Generator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from pydantic import ValidationError

from vilod.core.errors import ConflictError, NotFoundError
from vilod.disk.locks import locked
from vilod.disk.replacing import replacing
from vilod.learn.full import state
from vilod.project.classes import ClassTable
from vilod.project.learning.options import TrainOptions
from vilod.project.records import Record
from vilod.project.workspace import Workspace

FOLDER = ".training"
ASKED = "asked.json"
LOCK_SECONDS = 2.0


class InterruptedTraining(Record):
    options: TrainOptions
    """Training with these again goes on from where it stopped."""
    step: int
    steps: int


class _Asked(Record):
    options: TrainOptions
    class_ids: list[int]


@contextmanager
def workplace(workspace: Workspace, options: TrainOptions, class_ids: list[int]) -> Generator[Path]:
    """The folder for these options. Other trainings keep their states until one has succeeded."""
    asked = _Asked(options=options, class_ids=class_ids).model_dump_json().encode()
    folder = workspace.folder / FOLDER / hashlib.sha256(asked).hexdigest()[:16]
    with _locked(workspace, LOCK_SECONDS):
        for views in list(folder.parent.rglob(state.VIEWS)):
            if not views.is_relative_to(folder):
                shutil.rmtree(views)
        with replacing(folder / ASKED) as partial:
            partial.write_bytes(asked)
        yield folder
        shutil.rmtree(folder.parent, ignore_errors=True)


def interrupted(workspace: Workspace) -> InterruptedTraining | None:
    """The latest one that can go on, which takes the same classes. None while one is running."""
    states = list(workspace.folder.glob(f"{FOLDER}/*/{state.STATE}"))
    if not states:
        return None
    with workspace.db.read() as session:
        class_ids = list(ClassTable(workspace, session).names)
    try:
        with _locked(workspace, 0):
            for file in sorted(states, key=lambda file: -file.stat().st_mtime):
                asked = _Asked.model_validate_json(file.with_name(ASKED).read_bytes())
                step, steps = state.reached(file.parent)
                if steps and asked.class_ids == class_ids:
                    return InterruptedTraining(options=asked.options, step=step, steps=steps)
    except ConflictError, FileNotFoundError, ValidationError:
        pass
    return None


def to_resume(workspace: Workspace) -> TrainOptions:
    if (waiting := interrupted(workspace)) is None:
        raise NotFoundError(
            "No training waits to be resumed. One can't go on while it is still running, or "
            "after the classes have changed."
        )
    return waiting.options


def discard(workspace: Workspace) -> None:
    with _locked(workspace, LOCK_SECONDS):
        shutil.rmtree(workspace.folder / FOLDER, ignore_errors=True)


def _locked(workspace: Workspace, seconds: float) -> AbstractContextManager[None]:
    busy = ConflictError("A full detector is being trained. Wait for it, or cancel it.")
    return locked(workspace.folder / f"{FOLDER}.lock", busy, seconds)
