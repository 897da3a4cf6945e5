"""Serving a model version, and replacing it by a better one."""

import os
from pathlib import Path

import numpy as np
from sqlalchemy import select

from vilod.core.errors import ConflictError
from vilod.media.images import probe
from vilod.project.background import Background
from vilod.project.classes import ClassTable
from vilod.project.learning.versions import Loaded, Versions
from vilod.project.library import Library
from vilod.project.seen import Passing
from vilod.project.serving import questions, trials
from vilod.project.serving.endpoint import change_endpoint, endpoint, read_endpoint, require_served
from vilod.project.serving.keeping import Keeping
from vilod.project.serving.keys import Keys
from vilod.project.serving.records import Found, ServedAnswer, ServingState, Trial
from vilod.store.schema import TrialRow

LISTED_TRIALS = 20


class Serving:
    def __init__(self, library: Library, versions: Versions) -> None:
        self._library = library
        self._workspace = library.workspace
        self._versions = versions
        self._served: Loaded | None = None
        self.keys = Keys(self._workspace)
        self.kept = Keeping(library)

    def state(self) -> ServingState:
        version, settings = read_endpoint(self._workspace)
        newest = row.version if (row := self._versions.newest()) else 0
        latest = select(TrialRow).order_by(TrialRow.id.desc()).limit(LISTED_TRIALS)
        with self._workspace.db.read() as session:
            held = [Trial.model_validate(t, from_attributes=True) for t in session.scalars(latest)]
        return ServingState(
            version=version,
            settings=settings,
            limits=questions.LIMITS,
            keys=self.keys.all(),
            kept=self.kept.summary(),
            held_out=len(trials.unseen_labels(self._library, (newest, version or newest)).images),
            held_out_needed=trials.LEAST_IMAGES,
            trials=held,
        )

    def configure(self, **changes: object) -> None:
        """Changes the named fields of `ServingSettings`. `keep` turns bounded rounds on too."""
        change_endpoint(self._workspace, changes)

    def serve(self, version: int, *, force: bool = False) -> Trial | None:
        """Serves a version. In place of another, only if it is no worse in a trial, or by force."""
        served = self._rival(version, force)
        if served is None:
            self._set(version)
            return None
        lesson = trials.unseen_labels(self._library, (version, served))
        row = trials.hold_trial(
            self._library, lesson, self._versions.read(version), self._load(served)
        )
        with self._workspace.db.write() as session:
            now = endpoint(self._workspace, session)
            if now.version != served:
                raise ConflictError("The served version was changed during the trial.")
            now.version = version if row.promoted else served
            session.add(row)
        if row.promoted:
            self._versions.keep(version)
        return Trial.model_validate(row, from_attributes=True)

    def ask_to_serve(self, version: int, *, force: bool = False) -> None:
        """As `serve`, but a trial is left to the worker."""
        self._versions.keep(version)
        if self._rival(version, force) is None:
            self._set(version)
        else:
            Background(self._workspace).submit("trial", asked=True, version=version)

    def stop(self) -> None:
        self._set(None)

    def due(self) -> int | None:
        """The newest version, if it is to be tried by itself and has not been on these labels."""
        served, settings = read_endpoint(self._workspace)
        newest = self._versions.newest() if settings.auto_promote else None
        if served is None or newest is None or newest.version == served:
            return None
        lesson = trials.unseen_labels(self._library, (newest.version, served))
        tried = select(TrialRow.id).filter_by(version=newest.version)
        # An owner who went back from a version that had passed does not want it again.
        tried = tried.where(TrialRow.promoted | (TrialRow.fingerprint == lesson.fingerprint))
        with self._workspace.db.read() as session:
            fresh = session.scalar(tried.limit(1)) is None
        return newest.version if fresh and trials.is_enough(lesson) else None

    def predict(self, file: str | os.PathLike[str], min_score: float | None = None) -> ServedAnswer:
        """What the endpoint answers for an image, worked out in this process. It may keep it."""
        version, settings = read_endpoint(self._workspace)
        loaded = self._load(require_served(version))
        image = Passing(probe(Path(file)), self._workspace.cache, self._library.models)
        (every,) = loaded.model.predict([image])
        with self._workspace.db.read() as session:
            table = ClassTable(self._workspace, session)
        usual = table.output_thresholds(loaded.row.class_ids, loaded.model.thresholds)
        found = every.above(usual if min_score is None else np.full_like(usual, min_score))
        names = [table.row(loaded.row.class_ids[index]).name for index in found.classes]
        rows = zip(names, found.scores.tolist(), found.boxes.tolist(), strict=True)
        return ServedAnswer(
            model_version=loaded.row.version,
            width=image.file.width,
            height=image.file.height,
            objects=[Found(name=n, score=s, x1=a, y1=b, x2=c, y2=d) for n, s, (a, b, c, d) in rows],
            kept=self.kept.consider(image, every.scores, settings),
        )

    def ask(self, data: bytes, min_score: float | None = None) -> ServedAnswer:
        """As `predict`, for a file's bytes, by a server's worker."""
        return questions.ask(self._workspace, data, min_score)

    def answer_waiting(self) -> None:
        questions.answer_waiting(self._workspace, self.predict)

    def _rival(self, version: int, force: bool) -> int | None:
        """The served version that this one has to be tried against, if any."""
        self._versions.row(version)
        served = read_endpoint(self._workspace)[0]
        if force or served is None or served == version:
            return None
        trials.require_enough(trials.unseen_labels(self._library, (version, served)))
        return served

    def _set(self, version: int | None) -> None:
        if version is not None:
            self._versions.keep(version)
        with self._workspace.db.write() as session:
            row = endpoint(self._workspace, session)
            row.version = version
            session.add(row)

    def _load(self, version: int) -> Loaded:
        if self._served is None or self._served.row.version != version:
            self._served = self._versions.read(version)
        return self._served
