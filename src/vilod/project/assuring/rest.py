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
from vilod.learn.vouching import MAX_DOUBT, Risks
from vilod.project.assuring.assure_records import Offers, Run
from vilod.project.assuring.rest_report import read_run
from vilod.project.assuring.rest_weighing import (
    Weighed,
    left_to_label,
    obstacle,
    read_offers,
    weigh,
)
from vilod.project.classes import ClassTable
from vilod.project.history import MODEL_KIND, Labelling, chunks, write_labels
from vilod.project.learning.examples import read_lesson
from vilod.project.learning.held_out import train_if_stale
from vilod.project.learning.prelabels import Prelabels
from vilod.project.learning.stored_detections import pack_detections
from vilod.project.learning.versions import Versions
from vilod.project.library import Library
from vilod.project.records import Box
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
        with self._workspace.db.write() as session:
            return self._take_back(session)

    def stands(self) -> bool:
        """Whether there is a run to undo, or labels from a search, which come without one."""
        with self._workspace.db.read() as session:
            vouched = session.scalar(select(ImageRow.id).filter_by(vouched=True).limit(1))
            return bool(vouched or session.get(RunRow, self._workspace.id))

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
        if problem := obstacle(read_lesson(self._library), len(left_to_label(self._library))):
            raise VilodError(problem)

    def prepare_some(self) -> bool:
        """Trains and indexes a slice of what `accept` needs. True while more is left."""
        train_if_stale(self._library, self._versions)
        return self._prelabels.rescore_some() or self._prelabels.index_some(pool_only=True)

    def accept(self, precision: float) -> Run:
        model = self._versions.current()
        weighed = weigh(self._library, read_lesson(self._library), left_to_label(self._library))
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
        with self._workspace.db.write() as session:
            self._take_back(session)
            session.add(run)
            now = {i.id: i for i in session.scalars(select(ImageRow).filter_by(state="unlabeled"))}
            # A person may have begun an image while the others were weighed.
            accepted = [index for index in accepted if weighed.images[index].id in now]
            self._write(session, weighed, accepted, now)
            self._enter(session, weighed, accepted, accepted=True)
            self._enter(session, weighed, worst[~vouched.accepted[worst]].tolist(), accepted=False)
        return self._standing()

    def _standing(self) -> Run:
        if run := self.current():
            return run
        raise VilodError("“Label the rest” has not been run, or was undone.")

    def _write(
        self, session: Session, weighed: Weighed, chosen: list[int], images: dict[int, ImageRow]
    ) -> None:
        aliases = ClassTable(self._workspace, session).aliases
        class_ids = [aliases[key] for key in weighed.class_ids]
        changes = []
        for index in chosen:
            image = images[weighed.images[index].id]
            boxes = self._boxes(image, _shown(weighed, index), class_ids)
            changes.append((image, Labelling("draft", None, None, boxes, vouched=True)))
        write_labels(self._workspace, session, changes, MODEL_KIND)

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

    def _enter(self, session: Session, weighed: Weighed, order: list[int], accepted: bool) -> None:
        risks = weighed.risks
        rows = [
            {
                "image_id": weighed.images[index].id,
                "accepted": accepted,
                "place": place,
                "boxes": int(risks.boxes[index]),
                "wrong": float(risks.wrong[index]),
                "missed": float(risks.missed[index]),
                "reason": "" if accepted else _reason(weighed.images[index], risks, index),
                "detections": (
                    pack_detections(_shown(weighed, index), weighed.class_ids) if accepted else None
                ),
            }
            for place, index in enumerate(order)
        ]
        if rows:
            session.connection().execute(insert(RunImageRow), rows)

    def _take_back(self, session: Session) -> int:
        untouched = select(ImageRow).filter_by(project_id=self._workspace.id, vouched=True)
        images = session.scalars(untouched).all()
        blank = Labelling("unlabeled", None, None, [])
        write_labels(self._workspace, session, [(image, blank) for image in images], MODEL_KIND)
        for ids in chunks([image.id for image in images]):
            chosen = ChangeRow.image_id.in_(ids)
            ours = update(ChangeRow).filter_by(kind=MODEL_KIND).where(chosen)
            session.execute(ours.values(undone=True))
        session.execute(delete(RunImageRow))
        session.execute(delete(RunRow))
        for part in ("labels", "suggestions"):
            self._workspace.touch(session, part)
        return len(images)


def _shown(weighed: Weighed, index: int) -> Detections:
    return weighed.found[index].above(weighed.record.thresholds)


def _reason(image: ImageRow, risks: Risks, index: int) -> str:
    if image.state == "draft" and not image.vouched:
        return "A draft to finish"
    if not risks.boxes[index]:
        return "Nothing found"
    shakiest, overlooked = risks.shakiest[index], risks.overlooked[index]
    if max(shakiest, overlooked) <= MAX_DOUBT:
        return "Not sure enough"
    return "A doubtful box" if shakiest >= overlooked else "An object may be missing"
