"""“Label the rest”: model labels for the images that can be vouched for, a queue of the others."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from vilod.core import boxes as geometry
from vilod.core.detections import Detections
from vilod.core.errors import VilodError
from vilod.learn.full.kinds import KINDS
from vilod.learn.vouching import MAX_DOUBT
from vilod.project.assuring.assure_records import Offers, Run
from vilod.project.assuring.rest_report import read_run
from vilod.project.assuring.rest_weighing import (
    Weighed,
    count_left,
    obstacle,
    read_offers,
    weigh,
)
from vilod.project.classes import ClassTable
from vilod.project.history import (
    MODEL_KIND,
    Labelling,
    images_by_id,
    write_labels,
)
from vilod.project.learning.examples import read_lesson
from vilod.project.learning.held_out import train_if_stale
from vilod.project.learning.prelabels import Prelabels
from vilod.project.learning.stored_detections import pack_detections
from vilod.project.learning.versions import Versions
from vilod.project.library import Library
from vilod.project.records import Box
from vilod.project.transfer.imports import one_at_a_time
from vilod.project.turns import in_turns
from vilod.store.schema import ChangeRow, ImageRow, RunImageRow, RunRow

PRECISION = 0.95
SAMPLE = 60
MAX_SAMPLE = 2_000


class Rest:
    """A project has one run at a time. A new one takes the place of what is left of the last."""

    def __init__(self, library: Library, versions: Versions, prelabels: Prelabels) -> None:
        self._library = library
        self._workspace = library.workspace
        self._versions = versions
        self._prelabels = prelabels

    def offers(self) -> Offers:
        """What each of several precisions would give, by the pre-labels that there are."""
        return read_offers(self._library)

    def label(self, precision: float = PRECISION) -> Run:
        """Trains and indexes as needed, then accepts and queues the images that are left."""
        self.require(precision)
        while self.prepare_some():
            pass
        return self.accept(precision)

    def current(self) -> Run | None:
        return read_run(self._workspace)

    def resize_check(self, size: int) -> Run:
        """Sets how many accepted images a person is to check. A larger sample holds a smaller."""
        if not 1 <= size <= MAX_SAMPLE:
            raise VilodError(f"A check takes from 1 to {MAX_SAMPLE:,} images.")
        with self._workspace.db.write() as session:
            session.execute(update(RunRow).values(sample=size))
        return self._standing()

    def undo(self) -> int:
        """Takes back the run, in the images that no person has touched. Returns how many."""
        if not self.stands():
            self._standing()
        with one_at_a_time(self._workspace, self._library.progress):
            return self._take_back()

    def stands(self) -> bool:
        """Whether there is a run to undo, or labels from a search, which come without one."""
        with self._workspace.db.read() as session:
            run = session.get(RunRow, self._workspace.id)
        return bool(run or self._workspace.columns().vouched.any())

    def require_no_run(self) -> None:
        """Unchecked labels must not mix with those of a run, or take its spot check away."""
        with self._workspace.db.read() as session:
            if session.get(RunRow, self._workspace.id):
                raise VilodError(
                    "Unchecked labels would spoil the precision of “Label the rest”. "
                    "Undo that run first, in its tab or with `vilod autolabel --undo`."
                )

    def require(self, precision: float) -> None:
        """Refuses at once what could only fail after the indexing."""
        if not 0.5 <= precision < 1:
            raise VilodError("The precision must be 0.5 or more, and below 1: 0.95, for example.")
        if problem := obstacle(read_lesson(self._library), count_left(self._library)):
            raise VilodError(problem)

    def prepare_some(self) -> bool:
        """Trains and indexes a slice of what `accept` needs. True while more is left."""
        train_if_stale(self._library, self._versions)
        return self._prelabels.label_some()

    def accept(self, precision: float) -> Run:
        model = self._versions.current()
        weighed = weigh(self._library, read_lesson(self._library))
        if model and model.learner in KINDS and weighed is None:
            raise VilodError(
                "The full detector in use was tested on too few images to vouch for any. Train it "
                "with more labels or a validation split, or run `vilod train --learner fast`."
            )
        if model is None or weighed is None:
            raise VilodError(
                "The labelled images are too alike to test the model on. Label some that differ."
            )
        vouched = weighed.vouch(precision)
        run = RunRow(
            project_id=self._workspace.id,
            model_version=model.version,
            precision=precision,
            expected_precision=vouched.precision,
            expected_recall=vouched.recall,
            sample=SAMPLE,
        )
        rng = np.random.default_rng([self._workspace.settings().seed, model.version])
        accepted = rng.permutation(np.flatnonzero(vouched.accepted)).tolist()
        worst = np.argsort(-weighed.risks.mistakes, kind="stable")
        queued = worst[~vouched.accepted[worst]].tolist()
        with one_at_a_time(self._workspace, self._library.progress):
            self._take_back()
            with self._workspace.db.write() as session:
                session.add(run)
            # Stopped midway, it leaves a smaller run, whose accepted images are a random part.
            for order, is_accepted in ((accepted, True), (queued, False)):
                entered = 0
                for batch in in_turns(order):
                    with self._workspace.db.write() as session:
                        entered += self._enter(session, weighed, batch, is_accepted, entered)
        return self._standing()

    def _standing(self) -> Run:
        if run := self.current():
            return run
        raise VilodError("“Label the rest” has not been run, or was undone.")

    def _enter(
        self, session: Session, weighed: Weighed, order: Sequence[int], accepted: bool, first: int
    ) -> int:
        """Makes these images part of the run, from the place `first` on. Returns how many."""
        indices = {weighed.ids[index]: index for index in order}
        images = images_by_id(session, indices)
        if accepted:
            # A person may have begun an image while the others were weighed.
            images = [image for image in images if image.state == "unlabeled"]
            aliases = ClassTable(self._workspace, session).aliases
            class_ids = [aliases[key] for key in weighed.class_ids]
            changes = [
                (image, Labelling("draft", None, None, boxes, vouched=True))
                for image in images
                for boxes in [self._boxes(image, weighed.shown[indices[image.id]], class_ids)]
            ]
            write_labels(self._workspace, session, changes, MODEL_KIND)
        rows = [
            _entry(weighed, indices[image.id], accepted) | {"place": place}
            for place, image in enumerate(images, first)
        ]
        if rows:
            session.connection().execute(insert(RunImageRow), rows)
        self._workspace.touch(session, "labels")
        return len(rows)

    def _boxes(
        self, image: ImageRow, found: Detections, class_ids: Sequence[int]
    ) -> list[dict[str, Any]]:
        inside = geometry.clip(found.boxes, image.width, image.height).tolist()
        rows = zip(inside, found.classes.tolist(), found.scores.tolist(), strict=True)
        return [
            Box(
                class_id=class_ids[c], x1=x1, y1=y1, x2=x2, y2=y2, origin="model", score=score
            ).model_dump()
            | {"author_id": self._workspace.author_id}
            for (x1, y1, x2, y2), c, score in rows
            if x1 < x2 and y1 < y2
        ]

    def _take_back(self) -> int:
        columns = self._workspace.columns()
        with self._workspace.db.read() as session:
            entered = sorted(session.scalars(select(RunImageRow.image_id)))
        blank, count = Labelling("unlabeled", None, None, []), 0
        for batch in in_turns(columns.id[columns.vouched].tolist()):
            with self._workspace.db.write() as session:
                images = [image for image in images_by_id(session, batch) if image.vouched]
                write_labels(self._workspace, session, [(i, blank) for i in images], MODEL_KIND)
                chosen = ChangeRow.image_id.in_(image.id for image in images)
                ours = update(ChangeRow).filter_by(kind=MODEL_KIND).where(chosen)
                session.execute(ours.values(undone=True))
            count += len(images)
        for batch in in_turns(entered):
            with self._workspace.db.write() as session:
                session.execute(delete(RunImageRow).where(RunImageRow.image_id.in_(batch)))
        with self._workspace.db.write() as session:
            session.execute(delete(RunRow))
            for part in ("labels", "suggestions"):
                self._workspace.touch(session, part)
        return count


def _entry(weighed: Weighed, index: int, accepted: bool) -> dict[str, object]:
    risks, shown = weighed.risks, weighed.shown[index]
    return {
        "image_id": weighed.ids[index],
        "accepted": accepted,
        "boxes": int(risks.boxes[index]),
        "wrong": float(risks.wrong[index]),
        "missed": float(risks.missed[index]),
        "reason": "" if accepted else _reason(weighed, index),
        "detections": pack_detections(shown, weighed.class_ids) if accepted else None,
    }


def _reason(weighed: Weighed, index: int) -> str:
    risks = weighed.risks
    if not weighed.free[index]:
        return "A draft to finish"
    if not risks.boxes[index]:
        return "Nothing found"
    shakiest, overlooked = risks.shakiest[index], risks.overlooked[index]
    if max(shakiest, overlooked) <= MAX_DOUBT:
        return "Not sure enough"
    return "A doubtful box" if shakiest >= overlooked else "An object may be missing"
