"""Starting from a detector that the user already has."""

import hashlib
from pathlib import Path

import numpy as np
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from vilod.core.errors import VilodError
from vilod.core.vocabulary import OPEN
from vilod.learn.own.detector import About, OwnDetector, open_detector
from vilod.learn.own.naming import match_names
from vilod.project.classes import ClassTable
from vilod.project.learning.own_model import OWN, OwnModel
from vilod.project.learning.versions import Versions
from vilod.project.library import Library
from vilod.project.records import Record
from vilod.project.settings import model_named
from vilod.store.schema import ClassRow, ImageRow, ModelRow, PredictionRow

UNUSED = "N/A"
"""What COCO models call the numbers that stand for no class."""


class DetectorClass(Record):
    name: str
    class_id: int | None
    """The project's class of that name. Without one, its boxes are candidates only."""


class ChosenDetector(Record):
    source: str
    kind: str
    classes: list[DetectorClass]


class Detectors:
    def __init__(self, library: Library, versions: Versions) -> None:
        self._library, self._versions = library, versions
        self._workspace = library.workspace

    def chosen(self) -> ChosenDetector | None:
        with self._workspace.db.read() as session:
            if (about := self._about(session)) is None:
                return None
            pairs = dict(zip(about.names, self._matches(session, about), strict=True))
        classes = [DetectorClass(name=n, class_id=c) for n, c in pairs.items() if n != UNUSED]
        return ChosenDetector(source=about.source, kind=about.kind, classes=classes)

    def choose(self, source: str, *, add_classes: bool = False) -> None:
        """Takes a hub id, a `transformers` folder, a vilod export or an Ultralytics `.pt` file.

        `add_classes` gives the project those of its classes that it lacks.
        """
        about = open_detector(self.located(source), self._library.progress).about
        with self._workspace.db.write() as session:
            self._store(session, about)
            table = ClassTable(self._workspace, session)
            for name, class_id in zip(about.names, self._matches(session, about), strict=True):
                if add_classes and class_id is None and name != UNUSED:
                    table.ensure(name)
        self.follow_classes()

    def located(self, source: str) -> str:
        """The hub id, or the absolute path. It loads nothing."""
        if not source.strip():
            raise VilodError("Name the detector by its hub id, its folder or its file.")
        return model_named(source.strip(), self._workspace.fence())

    def drop(self) -> None:
        """Goes back to the built-in detector's candidates."""
        with self._workspace.db.write() as session:
            self._store(session, None)

    def follow_classes(self) -> bool:
        """Until a model is trained, keeps a version that pre-labels with the detector.

        True if the detector or the project's classes called for a new one.
        """
        with self._workspace.db.read() as session:
            about = self._about(session)
            if about is None or self.is_outgrown():
                return False
            matches, this_round = self._matches(session, about), self._workspace.row(session).round
        class_ids = sorted({class_id for class_id in matches if class_id is not None})
        fingerprint = hashlib.sha256(repr((about.key, matches)).encode()).hexdigest()
        current = self._versions.current()
        if not class_ids or (current and current.fingerprint == fingerprint):
            return False

        classes = np.array([-1 if key is None else class_ids.index(key) for key in matches])
        thresholds = np.ones(len(class_ids))
        np.minimum.at(thresholds, classes[classes >= 0], np.array(about.thresholds)[classes >= 0])
        summary = {
            "round": this_round,
            "images": 0,
            "boxes": 0,
            "seconds": 0,
            "warm_started": False,
            "method": f"your detector, {Path(about.source).name}",
            "thresholds": dict(zip(class_ids, thresholds.tolist(), strict=True)),
            "quality": None,
            "class_quality": {},
        }
        row = ModelRow(learner=OWN, fingerprint=fingerprint, class_ids=class_ids, summary=summary)
        detector = OwnDetector(about, self._library.progress)
        self._versions.add(row, OwnModel(detector, classes, thresholds))
        return True

    def is_outgrown(self) -> bool:
        """Whether a model has been trained, from which the pre-labels come instead."""
        mine = select(ModelRow.id).filter_by(project_id=self._workspace.id)
        with self._workspace.db.read() as session:
            return session.scalar(mine.where(ModelRow.learner != OWN).limit(1)) is not None

    def serves_first_round(self) -> bool:
        """Automatic training waits, as a model from the first few labels would be the worse one."""
        current = self._versions.current()
        if current is None or current.learner != OWN:
            return False
        columns = self._workspace.columns()
        waiting = columns.learnable[columns.in_state(*OPEN)].sum()
        done = columns.learnable[columns.in_state("done")].sum()
        return bool(waiting and done < self._workspace.settings().batch_size)

    def _about(self, session: Session) -> About | None:
        stored = self._workspace.row(session).detector
        return About(**stored) if stored else None

    def _matches(self, session: Session, about: About) -> list[int | None]:
        """A class that was renamed or merged still answers to its old name."""
        aliases = ClassTable(self._workspace, session).aliases
        rows = select(ClassRow.name, ClassRow.id).filter_by(project_id=self._workspace.id)
        ours = {name: aliases[key] for name, key in session.execute(rows) if key in aliases}
        return match_names(about.names, ours)

    def _store(self, session: Session, about: About | None) -> None:
        project, mine = self._workspace.row(session), ImageRow.project_id == self._workspace.id
        if project.detector.get("key") != (about and about.key):
            session.execute(update(ImageRow).where(mine).values(indexed_for=None))
            predicted = PredictionRow.image_id.in_(select(ImageRow.id).where(mine))
            session.execute(delete(PredictionRow).where(predicted))
            if (current := self._versions.current()) and current.learner == OWN:
                project.model_version = None
        project.detector = vars(about) if about else {}
        self._workspace.touch(session, "predictions")
        self._workspace.touch(session, "labels")
