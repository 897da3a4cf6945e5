"""The project's model versions, and which of them is in use."""

import functools
import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vilod.core.arrays import Arrays
from vilod.core.errors import NotFoundError, VilodError
from vilod.disk.replacing import replacing
from vilod.jobs.cluster.node import Carried
from vilod.learn import FAST, learner_named
from vilod.learn.base import Model
from vilod.learn.full.kinds import KINDS
from vilod.project.classes import ClassTable
from vilod.project.learning.examples import Lesson
from vilod.project.learning.own_model import OWN, OwnModel
from vilod.project.learning.thinning import model_file, thin_out
from vilod.project.records import ModelVersion
from vilod.project.status import describe
from vilod.project.workspace import Workspace
from vilod.store.cache import pack, unpack
from vilod.store.schema import ModelRow


@dataclass(frozen=True)
class Loaded:
    row: ModelRow
    model: Model

    @functools.cached_property
    def carried(self) -> Carried[Model]:
        name = repr((self.row.version, self.row.created, self.row.fingerprint))
        make = functools.partial(_load_model, self.row.learner, self.model.arrays())
        return Carried(self.model, hashlib.sha256(name.encode()).hexdigest()[:16], make)


def _load_model(learner: str, arrays: Arrays) -> Model:
    return OwnModel.load(arrays) if learner == OWN else learner_named(learner).load(arrays)


class Versions:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._query = select(ModelRow).filter_by(project_id=workspace.id)
        self._loaded: Loaded | None = None

    def all(self) -> list[ModelVersion]:
        with self._workspace.db.read() as session:
            return [
                describe(row) for row in session.scalars(self._query.order_by(ModelRow.version))
            ]

    def use(self, version: int) -> None:
        """Goes back, or forward, to a version. The next training starts from it."""
        self.keep(version)
        with self._workspace.db.write() as session:
            self._workspace.row(session).model_version = version
            self._workspace.touch(session, "predictions")

    def keep(self, version: int) -> None:
        """For a version that someone wants: its file is never thinned out."""
        with self._workspace.db.write() as session:
            row = self._row(session, version)
            if row.summary.get("automatic"):
                row.summary = row.summary | {"automatic": False}

    def current(self) -> ModelRow | None:
        with self._workspace.db.read() as session:
            version = self._workspace.row(session).model_version
            return session.scalar(self._query.filter_by(version=version))

    def to_build_on(self, learner: str) -> ModelRow | None:
        """The version in use if it is this learner's, and no image was held out after it.

        An older one may have learned from that image, with or without its labels. While a full
        detector is in use, the fast learner goes on from its own last version before it.
        """
        row = self.current()
        with self._workspace.db.read() as session:
            split_after = self._workspace.row(session).split_after_model
            known = ClassTable(self._workspace, session).aliases.keys()
            if row and learner == FAST and row.learner in KINDS:
                before = self._query.filter_by(learner=FAST).where(ModelRow.version < row.version)
                row = session.scalar(before.order_by(ModelRow.version.desc()).limit(1))
        if row is None or row.summary.get("thinned") or not known >= set(row.class_ids):
            return None
        return row if row.learner == learner and row.version > split_after else None

    def is_up_to_date(self, lesson: Lesson) -> bool:
        """Whether the version in use is the fast learner's, of this lesson and today's splits."""
        row, in_use = self.to_build_on(FAST), self.current()
        if not (row and in_use and row.id == in_use.id and row.fingerprint == lesson.fingerprint):
            return False
        return self.arrays(row.version) is not None

    def newest(self) -> ModelRow | None:
        with self._workspace.db.read() as session:
            return session.scalar(self._query.order_by(ModelRow.version.desc()).limit(1))

    def load(self) -> Loaded | None:
        """The model in use, if one is trained."""
        row = self.current()
        if row is None:
            return None
        if self._loaded is None or self._loaded.row.version != row.version:
            self._loaded = self.read(row.version)
        return self._loaded

    def row(self, version: int) -> ModelRow:
        with self._workspace.db.read() as session:
            return self._row(session, version)

    def model_of(self, row: ModelRow) -> Model:
        in_use = self.current()
        return (self.require() if in_use and in_use.id == row.id else self.read(row.version)).model

    def read(self, version: int) -> Loaded:
        """Any version, from its file."""
        row = self.row(version)
        if (arrays := self.arrays(version)) is None:
            raise VilodError(
                f"The file of model version {version}, {self._file(version)}, is damaged or gone. "
                "No label is lost. Train again, or go back to another version."
            )
        return Loaded(row, _load_model(row.learner, arrays))

    def arrays(self, version: int) -> Arrays | None:
        """None if the version's file is damaged or gone."""
        with suppress(OSError):
            return unpack(self._file(version).read_bytes())
        return None

    def require(self) -> Loaded:
        if (loaded := self.load()) is None:
            raise VilodError("The project has no model yet. Run `vilod train` first.")
        return loaded

    def add(self, row: ModelRow, model: Model) -> ModelVersion:
        """Stores a model as the next version, and puts it to use."""
        with self._workspace.db.write() as session:
            last = select(func.max(ModelRow.version)).filter_by(project_id=self._workspace.id)
            row.project_id, row.version = self._workspace.id, (session.scalar(last) or 0) + 1
            ClassTable(self._workspace, session).require_model(row.version, row.class_ids)
            with replacing(self._file(row.version)) as partial:
                partial.write_bytes(pack(model.arrays()))
            session.add(row)
            project = self._workspace.row(session)
            project.model_version, project.cancelled_fingerprint = row.version, None
            self._workspace.touch(session, "predictions")
        thin_out(self._workspace)
        return describe(row)

    def _row(self, session: Session, version: int) -> ModelRow:
        if (row := session.scalar(self._query.filter_by(version=version))) is None:
            raise NotFoundError(f"There is no model version {version}.")
        if row.summary.get("thinned"):
            raise VilodError(
                f"Version {version} was trained automatically, and only its figures are kept. "
                "Choose a later one, or the last of its round."
            )
        ClassTable(self._workspace, session).require_model(version, row.class_ids)
        return row

    def _file(self, version: int) -> Path:
        return model_file(self._workspace, version)
