"""Training the next model version."""

import time
from collections.abc import Sequence

import numpy as np
from sqlalchemy import select

from vilod.core.arrays import Floats, unit_rows
from vilod.core.detections import Detections
from vilod.core.errors import VilodError
from vilod.core.vocabulary import OPEN
from vilod.learn import learner_named
from vilod.learn.base import Checkpoint, Example, Recipe, Start, Watch
from vilod.learn.representation import copies
from vilod.project.background import Background
from vilod.project.data.originals import kinship
from vilod.project.learning.bounded import bound, count_rested, roll_call
from vilod.project.learning.confusion import tally
from vilod.project.learning.examples import embedding_if_present, read_lesson
from vilod.project.learning.options import TrainOptions
from vilod.project.learning.prelabels import Prelabels
from vilod.project.learning.versions import Loaded, Versions
from vilod.project.library import Library
from vilod.project.records import Estimate, ModelVersion
from vilod.select.mean_confidence import mean_confidence
from vilod.store.schema import ImageRow, ModelRow, PredictionRow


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


def require_boxes(library: Library) -> None:
    if not read_lesson(library).boxes:
        raise VilodError(
            "There is nothing to learn from yet: no readable pool image is done and has a box. "
            "Label an image, or add a labelled data set. If images moved, add their new folder."
        )


def train(
    library: Library, versions: Versions, options: TrainOptions, watch: Watch | None = None
) -> ModelVersion:
    from vilod.learn.groups import near_duplicate_groups

    began = time.perf_counter()
    settings = library.workspace.settings()
    learner_name = options.learner or settings.learner
    learner = learner_named(learner_name)
    library.forgive()
    lesson = read_lesson(library, drafts=True)
    with library.workspace.db.read() as session:
        project = library.workspace.row(session)
    this_round = project.round
    # An earlier model may have learned from images that have been held out since.
    from_scratch = options.from_scratch or (project.model_version or 0) <= project.split_after_model
    found = library.visit(embedding_if_present, lesson.images, "Reading labelled images")
    done = [image for image, _ in found if image.state == "done"]
    if not any(len(lesson.labels[image.id].boxes) for image in done):
        require_boxes(library)
    kin = kinship([image for image, _ in found], len(found) / 3)
    groups = near_duplicate_groups(unit_rows(np.array([embedding for _, embedding in found])), kin)
    examples = [
        Example(library.see(i), lesson.labels[i.id], i.digest, int(group), i.state == "done")
        for (i, _), group in zip(found, groups, strict=True)
    ]

    seed = settings.seed if options.seed is None else options.seed
    start, epochs, images = None, options.epochs, [image for image, _ in found]
    if not from_scratch and (earlier := versions.load()) and earlier.row.learner == learner_name:
        start = Start(earlier.model, np.array([lesson.aliases[c] for c in earlier.row.class_ids]))
        if settings.bounded_rounds if options.bounded is None else options.bounded:
            examples = bound(library.workspace, earlier.row, images, examples, seed)
    if any(example.resting for example in examples):
        epochs = epochs or settings.bounded_epochs or None
    curve: list[Checkpoint] = []

    def follow(so_far: list[Checkpoint]) -> None:
        curve[:] = so_far
        if watch:
            watch(so_far)

    recipe = Recipe(epochs=epochs)
    trained = learner.fit(examples, start, seed, library.progress, follow, recipe)
    rested = count_rested(examples, trained)

    # Drafts have taught the model, but only done images can measure it.
    judged = [
        (image, example, detections)
        for (image, _), example, detections in zip(
            found, examples, trained.held_out or (), strict=False
        )
        if example.measures and detections is not None
    ]
    examples = [example for example in examples if example.measures]
    held_out = {image.id: detections for image, _, detections in judged}
    quality, class_quality = _estimates(
        library,
        [example for _, example, _ in judged],
        list(held_out.values()),
        trained.model.thresholds,
        lesson.class_ids,
    )
    details = {
        "curve": [vars(point) for point in curve],
        "confusion": tally(lesson, held_out, trained.model.thresholds),
    }
    summary = {
        "round": this_round,
        "images": len(examples),
        "boxes": sum(len(example.labels.boxes) for example in examples),
        "seconds": time.perf_counter() - began,
        "warm_started": trained.warm_started,
        "steps": trained.steps,
        "rested": rested,
        "method": trained.method,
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


def _estimates(
    library: Library,
    examples: Sequence[Example],
    held_out: list[Detections],
    thresholds: Floats,
    class_ids: list[int],
) -> tuple[Estimate | None, dict[int, Estimate]]:
    from vilod.learn.metrics import estimate

    if not held_out:
        return None, {}
    labels = [example.labels for example in examples]
    groups = np.array([example.group for example in examples])
    min_score = library.workspace.settings().min_score
    confidence = np.array([mean_confidence(found.scores, min_score) for found in held_out])
    rest = select(PredictionRow.confidence).join(ImageRow)
    with library.workspace.db.read() as session:
        unlabeled = session.scalars(rest.where(library.learnable(), ImageRow.state.in_(OPEN))).all()
    counted = copies(confidence, np.array(unlabeled))
    overall, by_class = estimate(held_out, labels, thresholds, groups, counted)
    return Estimate(**vars(overall)), {
        class_ids[index]: Estimate(**vars(value)) for index, value in by_class.items()
    }
