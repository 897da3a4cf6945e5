"""Handing an image from the server, which runs no model, to the worker and back."""

import time
from collections.abc import Callable
from pathlib import Path

from sqlalchemy import delete, func, select, update

from vilod.core.errors import ImageError
from vilod.media.decoding import opened
from vilod.project.background import Background
from vilod.project.serving.endpoint import read_endpoint, require_served
from vilod.project.serving.records import BusyError, Limits, ServedAnswer
from vilod.project.transfer.scratch import scratch
from vilod.project.workspace import Workspace
from vilod.store.schema import QuestionRow

LIMITS = Limits(bytes=8 << 20, pixels=50_000_000, waiting=8)
WAIT_SECONDS = 120
"""Enough for a worker that has yet to start and load its models."""
POLL_SECONDS = 0.02
RETRY_SECONDS = 2


def ask(workspace: Workspace, data: bytes, min_score: float | None) -> ServedAnswer:
    require_served(read_endpoint(workspace)[0])
    with scratch(workspace) as folder:
        file = folder / "image"
        file.write_bytes(data)
        try:
            with opened(file) as found:
                if found.image.width * found.image.height > LIMITS.pixels:
                    raise ImageError(f"It is over the limit of {LIMITS.pixels:,} pixels.")
        except ImageError as error:
            raise ImageError(_without_path(error, file)) from error
        question = _put(workspace, file, min_score)
        try:
            Background(workspace).submit("answer")
            return _wait(workspace, question)
        finally:
            _drop(workspace, question)


def answer_waiting(
    workspace: Workspace, predict: Callable[[Path, float | None], ServedAnswer]
) -> None:
    unanswered = select(QuestionRow).filter_by(answer=None, problem=None).order_by(QuestionRow.id)
    with workspace.db.read() as session:
        questions = session.scalars(unanswered).all()
    for question in questions:
        file = workspace.folder / question.file
        try:
            outcome = {"answer": predict(file, question.min_score).model_dump_json()}
        except ImageError as error:
            outcome = {"problem": _without_path(error, file)}
        except Exception:
            # The cause may name the server's files, so the failed job alone tells it.
            with workspace.db.write() as session:
                session.execute(delete(QuestionRow).filter_by(answer=None, problem=None))
            raise
        with workspace.db.write() as session:
            session.execute(update(QuestionRow).filter_by(id=question.id).values(outcome))


def _put(workspace: Workspace, file: Path, min_score: float | None) -> int:
    row = QuestionRow(file=file.relative_to(workspace.folder).as_posix(), min_score=min_score)
    with workspace.db.write() as session:
        # A server that was killed has left its questions behind.
        session.execute(delete(QuestionRow).where(QuestionRow.at < time.time() - WAIT_SECONDS))
        if session.scalars(select(func.count(QuestionRow.id))).one() >= LIMITS.waiting:
            raise BusyError(f"{LIMITS.waiting} images are waiting already.", RETRY_SECONDS)
        session.add(row)
    return row.id


def _wait(workspace: Workspace, question: int) -> ServedAnswer:
    deadline = time.monotonic() + WAIT_SECONDS
    while time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
        with workspace.db.read() as session:
            row = session.get(QuestionRow, question)
        if row is None:
            raise BusyError("The model can't answer. The project's page says why.", RETRY_SECONDS)
        if row.problem:
            raise ImageError(row.problem)
        if row.answer:
            return ServedAnswer.model_validate_json(row.answer)
    raise BusyError(f"The model gave no answer in {WAIT_SECONDS} s.", RETRY_SECONDS)


def _drop(workspace: Workspace, question: int) -> None:
    with workspace.db.write() as session:
        session.execute(delete(QuestionRow).filter_by(id=question))


def _without_path(error: ImageError, file: Path) -> str:
    cause = str(error).removeprefix(f"{file}: ")
    return f"Can't read the request's body, which must be one image file and no form. {cause}"
