"""The learners on offer, how long one would train, and a training that was interrupted."""

import hashlib
import platform
import time
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import select

from vilod.core.errors import VilodError
from vilod.disk.replacing import replacing
from vilod.learn import FAST
from vilod.learn.full import kinds
from vilod.learn.full.pace import Pace
from vilod.project.background import Background
from vilod.project.learning import unfinished
from vilod.project.learning.distilling import pool_to_label
from vilod.project.learning.examples import read_lesson
from vilod.project.learning.options import TrainOptions
from vilod.project.learning.recipes import (
    recipe_of,
    resolved,
    ungrouped_examples,
    validation_lesson,
)
from vilod.project.learning.training import require_boxes
from vilod.project.library import Library
from vilod.project.records import Record
from vilod.store.schema import JobRow

JOB = "time"
FRESH_SECONDS = 3_600
"""An older timing is taken again, as the machine's load changes."""
SAMPLE = 40
"""Images, whose shapes decide the input's."""
_PACE = TypeAdapter(Pace)


class LearnerInfo(Record):
    name: str
    title: str
    summary: str
    weights: str | None
    """What a full detector starts from by default; none for the fast learner."""
    obstacle: str | None
    """Why it can't be used here, with the command that installs what it lacks."""


class TrainingEstimate(Record):
    seconds: float
    device: str
    width: int
    height: int
    frozen: bool
    epochs: int
    images: int
    """That it would learn from. With distillation, the pool's are among them."""
    held_out: int
    """That would choose the best epoch."""


class Learners:
    def __init__(self, library: Library, background: Background) -> None:
        self._library, self._workspace, self._background = library, library.workspace, background

    def all(self) -> list[LearnerInfo]:
        summary = "Small models on cached features. It retrains in seconds as labels arrive."
        fast = LearnerInfo(
            name=FAST, title="Fast learner", summary=summary, weights=None, obstacle=None
        )
        return [fast] + [
            LearnerInfo(
                name=name,
                title=k.title,
                summary=k.summary,
                weights=k.weights,
                obstacle=k.obstacle(),
            )
            for name, k in kinds.KINDS.items()
        ]

    def is_full(self, **options: object) -> bool:
        """Whether a training with these options would be a full detector's."""
        learner = options.get("learner") or self._workspace.settings().learner
        return learner != FAST or bool(options.get("distill"))

    def check(self, options: TrainOptions) -> TrainOptions:
        """Refuses at once what could only fail in the worker."""
        wanted = resolved(options, self._workspace)
        require_boxes(self._library)
        return wanted

    def estimate(self, **options: object) -> TrainingEstimate:
        """How long a full detector would train with these options. It times a few steps."""
        from vilod.learn.full.learner import FullLearner

        wanted = self._full(TrainOptions.of(options))
        lesson = read_lesson(self._library)
        examples = [example for _, example in ungrouped_examples(self._library, lesson, SAMPLE)]
        if not examples:
            require_boxes(self._library)
        recipe = recipe_of(self._library, wanted)
        pace = FullLearner(str(wanted.learner)).rehearse(examples, recipe, self._library.progress)
        with replacing(self._pace_file(wanted), durable=False) as partial:
            partial.write_bytes(_PACE.dump_json(pace))
        return self._reckon(wanted, pace)

    def estimate_later(self, options: TrainOptions) -> TrainingEstimate | None:
        """From a recent timing. Without one, it asks the worker for it and gives none."""
        wanted = self._full(options)
        file = self._pace_file(wanted)
        try:
            if time.time() - file.stat().st_mtime < FRESH_SECONDS:
                return self._reckon(wanted, _PACE.validate_json(file.read_bytes()))
        except FileNotFoundError, ValidationError:
            pass
        asked = wanted.model_dump(include={"learner", "weights", "side", "freeze"})
        with self._workspace.db.read() as session:
            jobs = session.scalars(
                select(JobRow).filter_by(project_id=self._workspace.id, kind=JOB)
            )
            job = next((job for job in jobs if job.arguments.get("options") == asked), None)
        if job is None:
            self._background.submit(JOB, asked=True, options=asked)
        elif job.state == "failed":
            self._background.queue.cancel(JOB)  # Asking again tries again.
            raise VilodError(job.error)
        return None

    def interrupted(self) -> unfinished.InterruptedTraining | None:
        return unfinished.interrupted(self._workspace)

    def to_resume(self) -> TrainOptions:
        return unfinished.to_resume(self._workspace)

    def discard(self) -> None:
        """Forgets the interrupted training, so that the next one begins anew."""
        unfinished.discard(self._workspace)

    def _full(self, options: TrainOptions) -> TrainOptions:
        wanted = self.check(options)
        if wanted.learner == FAST:
            raise VilodError("The fast learner takes seconds. Estimates are for full detectors.")
        return wanted

    def _pace_file(self, options: TrainOptions) -> Path:
        project = str(self._workspace.folder)  # Its images' shape counts too.
        key = (
            platform.node(),
            project,
            options.learner,
            options.weights,
            options.side,
            options.freeze,
        )
        return self._workspace.cache.path("pace", hashlib.sha256(repr(key).encode()).hexdigest())

    def _reckon(self, options: TrainOptions, pace: Pace) -> TrainingEstimate:
        images = len(read_lesson(self._library).images)
        held_out = min(len(validation_lesson(self._library).images), kinds.MAX_JUDGED)
        if not held_out:
            held_out = min(int(images * kinds.ASIDE_SHARE), kinds.MAX_JUDGED)
            images -= held_out
        if options.distill:
            images += len(pool_to_label(self._library, options.pool_images))
        epochs = options.epochs or kinds.KINDS[str(options.learner)].epochs_for(images)
        return TrainingEstimate(
            seconds=pace.seconds(images, held_out, epochs),
            device=pace.device,
            width=pace.width,
            height=pace.height,
            frozen=pace.kept_bytes > 0,
            epochs=epochs,
            images=images,
            held_out=held_out,
        )
