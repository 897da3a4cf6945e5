"""Training the next model version."""

import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from vilod.core.errors import VilodError
from vilod.learn import FAST, learner_named
from vilod.learn.base import Checkpoint, Example, Recipe, Start, Trained, Watch
from vilod.learn.semi.learner import Outcome
from vilod.project.background import Background
from vilod.project.learning import semi
from vilod.project.learning.assessment import Assessment
from vilod.project.learning.bounded import bound, count_rested, roll_call
from vilod.project.learning.confusion import tally
from vilod.project.learning.distilling import distilled_examples
from vilod.project.learning.examples import Lesson, fingerprint_now, has_boxes, read_lesson
from vilod.project.learning.options import TrainOptions
from vilod.project.learning.prelabels import Prelabels
from vilod.project.learning.recipes import (
    examples_of,
    recipe_of,
    resolved,
    ungrouped_examples,
    validation_lesson,
)
from vilod.project.learning.unfinished import workplace
from vilod.project.learning.versions import Loaded, Versions
from vilod.project.learning.working_set import claim_features
from vilod.project.library import Library
from vilod.project.records import ModelVersion
from vilod.project.status import describe
from vilod.store.schema import ImageRow, ModelRow


def has_news(library: Library, versions: Versions) -> bool:
    """Whether there are boxes to learn from, and the newest model has not seen these labels."""
    newest = versions.newest()
    return has_boxes(library) and (newest is None or newest.fingerprint != fingerprint_now(library))


def cancel(library: Library, background: Background) -> None:
    """Stops the worker's training, and holds off the next until labels change or someone asks."""
    fingerprint = fingerprint_now(library)
    with library.workspace.db.write() as session:
        library.workspace.row(session).cancelled_fingerprint = fingerprint
    background.queue.cancel("train")


def was_cancelled(library: Library) -> bool:
    with library.workspace.db.read() as session:
        cancelled = library.workspace.row(session).cancelled_fingerprint
    return cancelled is not None and cancelled == fingerprint_now(library)


def long_training_is_due(library: Library, versions: Versions, budget_is_met: bool) -> bool:
    """A full detector retrains once a round. After a cancel it waits until someone asks."""
    with library.workspace.db.read() as session:
        project = library.workspace.row(session)
    newest = versions.newest()
    # Rounds go on while it trains, so one may have ended meanwhile.
    missed = project.round > (newest.summary["round"] if newest else 0) + 1
    return project.cancelled_fingerprint is None and (budget_is_met or missed)


def require_boxes(library: Library) -> None:
    if not has_boxes(library):
        raise VilodError(
            "There is nothing to learn from yet: no readable pool image is done and has a box. "
            "Label an image, or add a labelled data set. If images moved, add their new folder."
        )


def train(
    library: Library,
    versions: Versions,
    options: TrainOptions,
    watch: Watch | None = None,
    unasked: bool = False,
) -> ModelVersion:
    options = resolved(options, library.workspace)
    library.forgive()
    claim_features(library.workspace)
    lesson = read_lesson(library, drafts=True)
    training = _Training(library, versions, lesson, watch, unasked)
    if options.learner != FAST:
        with workplace(library.workspace, options, lesson.class_ids) as folder:
            return training.run(options, folder)
    # The quick round is a version of its own, so that nothing waits for the unlabeled images.
    quick = options.model_copy(update={"semi_supervised": False})
    if not options.semi_supervised:
        return training.run(quick)
    if options.from_scratch or options.epochs or not versions.is_up_to_date(lesson):
        training.run(quick)
    if not semi.can_gain(library, versions):
        return describe(versions.require().row)
    step = TrainOptions(learner=FAST, seed=options.seed, bounded=False, semi_supervised=True)
    return training.run(step)


@dataclass(frozen=True)
class _Training:
    library: Library
    versions: Versions
    lesson: Lesson
    watch: Watch | None
    unasked: bool

    def run(self, options: TrainOptions, folder: Path | None = None) -> ModelVersion:
        began, library, lesson = time.perf_counter(), self.library, self.lesson
        full = options.learner != FAST
        with library.workspace.db.read() as session:
            this_round = library.workspace.row(session).round
        found = examples_of(library, lesson, pixels=full)
        examples, start = self._going_on(options, found)
        pool: list[Example] = []
        if options.distill:
            most, seed = options.pool_images, options.seed or 0
            pool = distilled_examples(library, self.versions, lesson, examples, most, seed)
        val = validation_lesson(library) if full else lesson
        # The classes may have changed in between.
        usable = full and val.class_ids == lesson.class_ids
        validation = ungrouped_examples(library, val) if usable else []
        recipe = recipe_of(library, options, [example for _, example in validation], folder)
        trained, outcome, curve = self._fit(options, examples, pool, start, recipe)

        if trained.validated is None:
            truth, judged = lesson, Assessment.of(found, trained.held_out)
        else:
            truth, judged = val, Assessment.of(validation, trained.validated)
        thresholds = trained.model.thresholds
        summary = {
            **_account(lesson, examples, pool, trained, outcome),
            **judged.estimates(library, thresholds, lesson.class_ids, reweigh=not full),
            "round": this_round,
            "automatic": self.unasked and not full,
            "seconds": time.perf_counter() - began,
        }
        details = {
            "curve": [vars(point) for point in curve],
            "confusion": tally(truth, judged.by_image(), thresholds),
        }
        row = ModelRow(
            learner=options.learner,
            fingerprint=lesson.fingerprint,
            class_ids=lesson.class_ids,
            summary=summary,
            details=details,
            roll_call=roll_call([image for image, _ in found]),
        )
        library.progress("Saving the model", 0, 0)  # The last moment at which to be cancelled.
        version, loaded = self.versions.add(row, trained.model), Loaded(row, trained.model)
        Prelabels(library, self.versions).keep(loaded, judged.images, judged.found)
        return version

    def _going_on(
        self, options: TrainOptions, found: list[tuple[ImageRow, Example]]
    ) -> tuple[list[Example], Start | None]:
        """The examples, of which a bounded round lets some rest, and the model to start from."""
        workspace = self.library.workspace
        images, examples = [image for image, _ in found], [example for _, example in found]
        if not any(example.whole and len(example.labels.boxes) for example in examples):
            require_boxes(self.library)
        row = None if options.from_scratch else self.versions.to_build_on(str(options.learner))
        if row is None or self.versions.arrays(row.version) is None:
            return examples, None
        if workspace.settings().bounded_rounds if options.bounded is None else options.bounded:
            examples = bound(workspace, row, images, examples, options.seed or 0)
        moved = np.array([self.lesson.aliases[key] for key in row.class_ids])
        return examples, Start(self.versions.model_of(row), moved)

    def _fit(
        self,
        options: TrainOptions,
        examples: list[Example],
        pool: list[Example],
        start: Start | None,
        recipe: Recipe,
    ) -> tuple[Trained, Outcome | None, list[Checkpoint]]:
        settings, progress = self.library.workspace.settings(), self.library.progress
        learner, seed = learner_named(str(options.learner)), options.seed or 0
        curve: list[Checkpoint] = []

        def follow(so_far: list[Checkpoint]) -> None:
            curve[:] = so_far
            if self.watch:
                self.watch(so_far)

        fast = options.learner == FAST
        # Unasked, the fast learner follows every single label, which can't wait for whole epochs.
        if not (fast and self.unasked):
            recipe = replace(recipe, bounded_epochs=settings.bounded_epochs or None)
        recipe = replace(recipe, further=fast and bool(options.semi_supervised))
        trained = learner.fit([*examples, *pool], start, seed, progress, follow, recipe)
        if not options.semi_supervised:
            return trained, None, curve
        step = semi.semi_supervised(self.library, learner, trained.model.needs)
        recipe = replace(recipe, pseudo_weight=settings.pseudo_weight)
        return *step.go_on(trained, examples, seed, progress, follow, recipe), curve


def _account(
    lesson: Lesson,
    examples: list[Example],
    pool: list[Example],
    trained: Trained,
    outcome: Outcome | None,
) -> dict[str, object]:
    """What a version tells of its training."""
    done = [example for example in examples if example.measures]
    return {
        "images": len(done),
        "boxes": sum(len(example.labels.boxes) for example in done),
        "warm_started": trained.warm_started,
        "steps": trained.steps,
        "rested": count_rested(examples, trained),
        "semi": outcome and {**vars(outcome), "kept": outcome.kept},
        "method": trained.method + f", with model labels for {len(pool):,} more" * bool(pool),
        "thresholds": dict(zip(lesson.class_ids, trained.model.thresholds.tolist(), strict=True)),
    }
