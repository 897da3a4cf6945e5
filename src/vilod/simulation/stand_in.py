"""A data set's labels, given out the way a person would give them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sqlalchemy import select

from vilod.core.errors import VilodError
from vilod.core.progress import Progress
from vilod.core.vocabulary import Split
from vilod.learn.effort import Effort
from vilod.learn.metrics import NAMES, evaluate
from vilod.project.data.health_records import Shares
from vilod.project.data.splitting import make_splits
from vilod.project.forking import fork
from vilod.project.learning.examples import read_lesson
from vilod.project.project import Project
from vilod.project.records import Edit
from vilod.simulation.volunteers import marking_of
from vilod.store.database import FILE_NAME, Database
from vilod.store.schema import ImageRow

HELD_OUT = 0.2


def copy_labels(source: Path, folder: Path, progress: Progress) -> None:
    """Makes a project in `folder` from a data set, or from another project."""
    if (source / FILE_NAME).is_file():
        with Project(source) as original:
            fork(original.workspace, folder)
    else:
        # Rounds copy this file, and a schema would outlive the simulation's folder.
        folder.mkdir(parents=True, exist_ok=True)
        Database(folder / FILE_NAME, sqlite_only=True).close()
        with Project(folder, progress=progress) as project:
            project.add(source)


class StandIn:
    """`truth` holds every label. Its forks have the same image and class ids."""

    def __init__(self, truth: Project, score_on: Split | None) -> None:
        self.truth = truth
        done = select(ImageRow.split).where(truth.library.readable(), ImageRow.state == "done")
        with truth.workspace.db.read() as session:
            labelled = set(session.scalars(done.distinct()))
        if "pool" not in labelled:
            raise VilodError("The data set has no labelled training images to stand in for you.")
        self.split: Split = score_on or ("val" if labelled == {"pool", "val"} else "test")
        if self.split not in labelled:
            shares = {"val": 0.0, "test": 0.0, self.split: HELD_OUT}
            make_splits(truth.workspace, Shares.model_validate(shares | {"seed": 0}))
        self.exam = read_lesson(truth.library, self.split)
        if not self.exam.boxes:
            raise VilodError("The data set has too few different labelled images to hold some out.")
        self.pool = len({image.digest for image in read_lesson(truth.library).images})

    def label(self, project: Project, image_ids: Sequence[int]) -> None:
        for card in self.truth.labels.cards(image_ids):
            project.labels.save(card.id, Edit(boxes=card.boxes))

    def effort(self, project: Project, image_ids: Sequence[int]) -> Effort:
        """Of labeling these images from the pre-labels that they have now."""
        if project.versions.current():
            project.prelabels.refresh(image_ids)
        limits = {known.id: known.threshold or 1 for known in project.classes.all()}
        total = Effort()
        shown, true = (each.labels.cards(image_ids) for each in (project, self.truth))
        for card, answer in zip(shown, true, strict=True):
            offered = [box for box in card.predictions if (box.score or 0) >= limits[box.class_id]]
            given, right = marking_of(offered), marking_of(answer.boxes)
            total += Effort.of(given.boxes, given.classes, right.boxes, right.classes)
        return total

    def score(self, project: Project) -> tuple[float, float]:
        """mAP50-95 and mAP50 of the model in use on the held-out images; 0 without one."""
        if (loaded := project.versions.load()) is None:
            return 0.0, 0.0
        needs, library = loaded.model.needs, project.library
        visited = library.visit(lambda seen: seen.prepare(needs), self.exam.images, "Scoring")
        found = loaded.model.predict([library.see(image) for image, _ in visited])
        truth = [self.exam.labels[image.id] for image, _ in visited]
        means = np.nanmean(evaluate(found, truth, loaded.model.thresholds), axis=0)
        return float(means[NAMES.index("map")]), float(means[NAMES.index("map50")])
