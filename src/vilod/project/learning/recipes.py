"""From a training's options and the project's settings to what its learner is given."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sqlalchemy import select

from vilod.core.arrays import unit_rows
from vilod.core.errors import VilodError
from vilod.learn import FAST, require_learner
from vilod.learn.base import Example, Needs, Recipe
from vilod.learn.full.kinds import KINDS, MAX_JUDGED
from vilod.project.data.originals import kinship
from vilod.project.learning.examples import Lesson, embedding_if_present, lesson_of
from vilod.project.learning.options import TrainOptions
from vilod.project.library import Library
from vilod.project.records import Settings
from vilod.project.settings import model_named
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow

STUDENT = "transformers"
"""What is distilled into, in a project whose learner is the fast one."""


def resolved(options: TrainOptions, workspace: Workspace) -> TrainOptions:
    """With the learner and the seed named. Refuses what could only fail later."""
    settings = workspace.settings()
    usual = STUDENT if options.distill and settings.learner == FAST else settings.learner
    name = options.learner or usual
    require_learner(name)
    if options.distill and options.semi_supervised:
        raise VilodError("Distillation learns from the unlabeled images already. Choose one.")
    seed = settings.seed if options.seed is None else options.seed
    if name == FAST:
        asked = [key for key in ("weights", "side", "distill") if getattr(options, key)]
        if asked or options.freeze is not None:
            raise VilodError(
                f"“{[*asked, 'freeze'][0]}” is for full detectors. Choose one of them as the "
                f"learner: {', '.join(KINDS)}."
            )
        return options.model_copy(update={"learner": name, "seed": seed})

    kind = KINDS[name]
    own = settings if name == settings.learner else Settings()
    if options.seed is None and kind.seed is not None and "seed" not in settings.model_fields_set:
        seed = kind.seed
    weights = options.weights or own.learner_weights or kind.weights
    chosen = {
        "learner": name,
        "seed": seed,
        "weights": model_named(weights, workspace.fence()),
        "side": options.side or own.learner_side or None,
        "epochs": options.epochs or own.learner_epochs or None,
    }
    return options.model_copy(update=chosen)


def examples_of(library: Library, lesson: Lesson, pixels: bool) -> list[tuple[ImageRow, Example]]:
    """The lesson's readable images. `pixels` is for a learner that decodes them all."""
    from vilod.learn.groups import near_duplicate_groups

    images = _decodable(library, lesson.images) if pixels else lesson.images
    found = library.visit(embedding_if_present, images, "Reading labelled images")
    if not found:
        return []
    kin = kinship([image for image, _ in found], len(found) / 3)
    groups = near_duplicate_groups(unit_rows(np.array([embedding for _, embedding in found])), kin)
    return [
        (i, Example(library.see(i), lesson.labels[i.id], i.digest, int(group), i.state == "done"))
        for (i, _), group in zip(found, groups, strict=True)
    ]


def validation_lesson(library: Library) -> Lesson:
    """The done validation images, less the copies of test images among them."""
    chosen = library.readable() & (ImageRow.split == "val") & ~library.held_out(["test"])
    return lesson_of(library.workspace, chosen)


def ungrouped_examples(
    library: Library, lesson: Lesson, most: int = MAX_JUDGED
) -> list[tuple[ImageRow, Example]]:
    """Of a fair sample of the lesson, for which no embedding is needed."""
    images = _decodable(library, lesson.images[:most])
    return [
        (image, Example(library.see(image), lesson.labels[image.id], image.digest, number))
        for number, image in enumerate(images)
    ]


def recipe_of(
    library: Library,
    options: TrainOptions,
    validation: Sequence[Example] = (),
    folder: Path | None = None,
) -> Recipe:
    if options.learner == FAST:
        return Recipe(epochs=options.epochs)
    mine = select(ImageRow.digest).filter_by(project_id=library.workspace.id)
    with library.workspace.db.read() as session:
        held = set(session.scalars(mine.where(ImageRow.split != "pool")))
    return Recipe(
        epochs=options.epochs,
        weights=options.weights,
        side=options.side,
        freeze=options.freeze,
        validation=validation,
        held=held,
        folder=folder,
    )


def _decodable(library: Library, images: Sequence[ImageRow]) -> list[ImageRow]:
    """A file that has changed is left out now, and does not end the training an hour later."""
    needs = Needs(proposals=False, pixels=True)
    return [row for row, _ in library.visit(lambda i: i.prepare(needs), images, "Checking images")]
