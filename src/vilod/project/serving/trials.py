"""Trying a model version against the served one, on labels that neither has learned from."""

from dataclasses import replace
from itertools import compress

import numpy as np
from sqlalchemy import select

from vilod.core.errors import VilodError
from vilod.project.classes import ClassTable
from vilod.project.learning.bounded import among
from vilod.project.learning.examples import Lesson
from vilod.project.learning.recipes import validation_lesson
from vilod.project.learning.stored_detections import in_classes_of_today, pack_detections
from vilod.project.learning.versions import Loaded
from vilod.project.library import Library
from vilod.project.seen import SeenImage
from vilod.store.schema import ModelRow, TrialRow

LEAST_IMAGES = 10


def unseen_labels(library: Library, versions: tuple[int, int]) -> Lesson:
    """The done validation images, less copies of test images and any that these have learned."""
    lesson = validation_lesson(library)
    # An image may have been in the pool when a version was trained, and held out since.
    query = select(ModelRow.roll_call).where(ModelRow.version.in_(versions))
    with library.workspace.db.read() as session:
        known = among(b"".join(roll or b"" for roll in session.scalars(query)), lesson.images)
    return replace(lesson, images=list(compress(lesson.images, ~known)))


def is_enough(lesson: Lesson) -> bool:
    return len(lesson.images) >= LEAST_IMAGES and lesson.boxes > 0


def require_enough(lesson: Lesson) -> None:
    if not is_enough(lesson):
        raise VilodError(
            f"To compare two versions takes {LEAST_IMAGES} done validation images that neither has "
            f"learned from, with a box among them, and there are {len(lesson.images)}. "
            "Label more, or serve the version without a trial."
        )


def hold_trial(library: Library, lesson: Lesson, new: Loaded, served: Loaded) -> TrialRow:
    from vilod.learn.metrics import evaluate

    def prepare(image: SeenImage) -> None:
        for loaded in (new, served):
            image.prepare(loaded.model.needs)

    visited = library.visit(prepare, lesson.images, "Trying the new version")
    images = [image for image, _ in visited]
    require_enough(replace(lesson, images=images))
    truth = [lesson.labels[image.id] for image in images]
    with library.workspace.db.read() as session:
        table = ClassTable(library.workspace, session)

    def score(loaded: Loaded) -> float:
        found = []
        for done, image in enumerate(images):
            library.progress(f"Scoring version {loaded.row.version}", done, len(images))
            (own,) = loaded.model.predict([library.see(image)])
            found.append(in_classes_of_today(pack_detections(own, loaded.row.class_ids), table))
        return float(np.nanmean(evaluate(found, truth, np.zeros(len(lesson.class_ids)))[:, 0]))

    new_map, served_map = score(new), score(served)
    return TrialRow(
        version=new.row.version,
        served=served.row.version,
        images=len(images),
        fingerprint=lesson.fingerprint,
        map=new_map,
        served_map=served_map,
        promoted=new_map >= served_map,
    )
