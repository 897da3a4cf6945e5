"""Training the next model version."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from vilod.core.errors import VilodError
from vilod.learn import FAST, learner_named
from vilod.learn.base import Checkpoint, Example, Start, Watch
from vilod.project.background import Background
from vilod.project.learning import semi
from vilod.project.learning.bounded import bound, count_rested, roll_call
from vilod.project.learning.confusion import tally
from vilod.project.learning.distilling import distilled_examples
from vilod.project.learning.estimates import estimates
from vilod.project.learning.examples import Lesson, read_lesson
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
from vilod.project.learning.versions import Loaded, Versions, describe
from vilod.project.library import Library
from vilod.project.records import ModelVersion
from vilod.store.schema import ModelRow


def has_news(library: Library, versions: Versions) -> bool:
    """Whether there are boxes to learn from, and the newest model has not seen these labels."""
    lesson, newest = read_lesson(library, drafts=True), versions.newest()
    return lesson.boxes > 0 and (newest is None or newest.fingerprint != lesson.fingerprint)


def cancel(library: Library, background: Background) -> None:
    """Stops the worker's training, and holds off the next until labels change or someone asks."""
    fingerprint = read_lesson(library, drafts=True).fingerprint
    with library.workspace.db.write() as session:
        library.workspace.row(session).cancelled_fingerprint = fingerprint
    background.queue.cancel("train")


def was_cancelled(library: Library) -> bool:
    with library.workspace.db.read() as session:
        cancelled = library.workspace.row(session).cancelled_fingerprint
    return cancelled is not None and cancelled == read_lesson(library, drafts=True).fingerprint


def long_training_is_due(library: Library, versions: Versions, budget_is_met: bool) -> bool:
    """A full detector retrains once a round. After a cancel it waits until someone asks."""
    with library.workspace.db.read() as session:
        project = library.workspace.row(session)
    newest = versions.newest()
    # Rounds go on while it trains, so one may have ended meanwhile.
    missed = project.round > (newest.summary["round"] if newest else 0) + 1
    return project.cancelled_fingerprint is None and (budget_is_met or missed)


def require_boxes(library: Library) -> None:
    if not read_lesson(library).boxes:
        raise VilodError(
            "There is nothing to learn from yet: no readable pool image is done and has a box. "
            "Label an image, or add a labelled data set. If images moved, add their new folder."
        )


def train(
    library: Library, versions: Versions, options: TrainOptions, watch: Watch | None = None
) -> ModelVersion:
    options = resolved(options, library.workspace)
    library.forgive()
    lesson = read_lesson(library, drafts=True)
    if options.learner != FAST:
        with workplace(library.workspace, options, lesson.class_ids) as folder:
            return _train(library, versions, lesson, options, watch, folder)
    # The quick round is a version of its own, so that nothing waits for the unlabeled images.
    quick = options.model_copy(update={"semi_supervised": False})
    if not options.semi_supervised:
        return _train(library, versions, lesson, quick, watch, None)
    if options.from_scratch or options.epochs or not semi.is_up_to_date(library, versions):
        _train(library, versions, lesson, quick, watch, None)
    if not semi.can_gain(library, versions):
        return describe(versions.require().row)
    step = TrainOptions(learner=FAST, seed=options.seed, bounded=False, semi_supervised=True)
    return _train(library, versions, lesson, step, watch, None)


def _train(
    library: Library,
    versions: Versions,
    lesson: Lesson,
    options: TrainOptions,
    watch: Watch | None,
    folder: Path | None,
) -> ModelVersion:
    began = time.perf_counter()
    settings = library.workspace.settings()
    learner_name, seed = str(options.learner), options.seed or 0
    learner, full = learner_named(learner_name), learner_name != FAST
    with library.workspace.db.read() as session:
        project = library.workspace.row(session)
    this_round = project.round
    # An earlier model may have learned from images that have been held out since.
    from_scratch = options.from_scratch or (project.model_version or 0) <= project.split_after_model
    found = examples_of(library, lesson, pixels=full)
    images, examples = [image for image, _ in found], [example for _, example in found]
    if not any(example.whole and len(example.labels.boxes) for example in examples):
        require_boxes(library)

    start, epochs = None, options.epochs
    if not from_scratch and (row := versions.current()) and row.learner == learner_name:
        moved = np.array([lesson.aliases[key] for key in row.class_ids])
        start = Start(versions.require().model, moved)
        if settings.bounded_rounds if options.bounded is None else options.bounded:
            examples = bound(library.workspace, row, images, examples, seed)
    if any(example.resting for example in examples):
        epochs = epochs or settings.bounded_epochs or None
    curve: list[Checkpoint] = []

    def follow(so_far: list[Checkpoint]) -> None:
        curve[:] = so_far
        if watch:
            watch(so_far)

    pool: list[Example] = []
    if options.distill:
        pool = distilled_examples(library, versions, lesson, examples, options.pool_images, seed)
    val = validation_lesson(library) if full else None
    # The classes may have changed in between.
    validation = (
        ungrouped_examples(library, val) if val and val.class_ids == lesson.class_ids else []
    )
    recipe = recipe_of(library, options, [example for _, example in validation], folder)
    further = bool(options.semi_supervised) and not full
    recipe = replace(recipe, epochs=epochs, further=further)
    trained = learner.fit([*examples, *pool], start, seed, library.progress, follow, recipe)
    outcome = None
    if options.semi_supervised:
        step = semi.semi_supervised(library, learner, trained.model.needs)
        recipe = replace(recipe, pseudo_weight=settings.pseudo_weight)
        trained, outcome = step.go_on(trained, examples, seed, library.progress, follow, recipe)
    rested = count_rested(examples, trained)

    judges, blind, truth = found, trained.held_out, lesson
    if val and trained.validated is not None:
        judges, blind, truth = validation, trained.validated, val
    # Drafts have taught the model, but only done images can measure it.
    judged = [
        (image, example, detections)
        for (image, example), detections in zip(judges, blind or (), strict=False)
        if example.measures and detections is not None
    ]
    examples = [example for example in examples if example.measures]
    held_out = {image.id: detections for image, _, detections in judged}
    quality, class_quality = estimates(
        library,
        [example for _, example, _ in judged],
        list(held_out.values()),
        trained.model.thresholds,
        lesson.class_ids,
        reweigh=not full,
    )
    details = {
        "curve": [vars(point) for point in curve],
        "confusion": tally(truth, held_out, trained.model.thresholds),
    }
    summary = {
        "round": this_round,
        "images": len(examples),
        "boxes": sum(len(example.labels.boxes) for example in examples),
        "seconds": time.perf_counter() - began,
        "warm_started": trained.warm_started,
        "steps": trained.steps,
        "rested": rested,
        "semi": outcome and {**vars(outcome), "kept": outcome.kept},
        "method": trained.method + f", with model labels for {len(pool):,} more" * bool(pool),
        "thresholds": dict(zip(lesson.class_ids, trained.model.thresholds.tolist(), strict=True)),
        "quality": quality.model_dump() if quality else None,
        "class_quality": {key: value.model_dump() for key, value in class_quality.items()},
    }
    row = ModelRow(
        learner=learner_name,
        fingerprint=lesson.fingerprint,
        class_ids=lesson.class_ids,
        summary=summary,
        details=details,
        roll_call=roll_call(images),
    )
    library.progress("Saving the model", 0, 0)  # The last moment at which to be cancelled.
    version = versions.add(row, trained.model)
    Prelabels(library, versions).keep(
        Loaded(row, trained.model), [image for image, _, _ in judged], list(held_out.values())
    )
    return version
