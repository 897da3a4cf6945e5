"""Keeping the project's classer in step with what people have taught."""

import io
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import safetensors.numpy
from PIL import Image
from sqlalchemy import delete

from vilod.core.arrays import Arrays, Floats, Ints
from vilod.learn.classing import classer as classing
from vilod.learn.classing.classer import METHODS, Classer
from vilod.learn.classing.projector import fit_projector
from vilod.project.finding.cutouts import Cutouts
from vilod.project.finding.example_images import ExampleImages
from vilod.project.finding.search_records import ClassingReport
from vilod.project.finding.taught import Cut, Picture, Taught, read_taught
from vilod.project.library import Library
from vilod.project.records import Record
from vilod.project.reviewing.objects import OTHER
from vilod.store.cache import pack
from vilod.store.schema import ClasserRow

GROWTH = 1.3
"""The methods are compared again, which takes seconds, when the examples change by this factor."""


class Fitted(Record):
    fingerprint: str
    kind: str
    """Names the model whose embeddings it takes."""
    report: ClassingReport
    compared: int
    """How many examples there were when the methods were compared."""

    @property
    def class_ids(self) -> list[int]:
        return sorted(self.report.examples)


class Lesson(NamedTuple):
    taught: Taught
    embeddings: Floats
    classes: Ints
    groups: Ints


class Classers:
    def __init__(self, library: Library, cutouts: Cutouts) -> None:
        self._library, self._workspace, self._cutouts = library, library.workspace, cutouts
        self._known: dict[tuple[str, Cut | Picture], Floats] = {}

    def stored(self) -> tuple[Fitted, Classer] | None:
        """The latest one. This runs no model."""
        with self._workspace.db.read() as session:
            row = session.get(ClasserRow, self._workspace.id)
        if row is None:
            return None
        classer = Classer.load(safetensors.numpy.load(row.arrays), row.details["classer"])
        return Fitted(**row.details["fitted"]), classer

    def current(self) -> tuple[Fitted, Classer] | None:
        """Learns anew if anything has changed. None while no class has an example."""
        taught, earlier = read_taught(self._library), self.stored()
        kind, settings = self._cutouts.model.kind, self._workspace.settings()
        fingerprint = taught.fingerprint(kind, settings.similarity, settings.seed)
        if earlier and earlier[0].fingerprint == fingerprint:
            return earlier
        lesson = self._lesson(taught, kind)
        new = lesson and self._fit(lesson, fingerprint, kind, earlier and earlier[0])
        if new or earlier:
            self._store(new)
        return new

    def projector(self) -> Arrays | None:
        """One that is trained on all examples, whether or not it would class them best."""
        lesson = self._lesson(read_taught(self._library), self._cutouts.model.kind)
        if lesson is None or len(lesson.taught.counts) < 2:
            return None
        targets = np.unique(lesson.classes, return_inverse=True)[1]
        seed = self._workspace.settings().seed
        return fit_projector(lesson.embeddings, targets, lesson.groups, seed)

    def _fit(
        self, lesson: Lesson, fingerprint: str, kind: str, old: Fitted | None
    ) -> tuple[Fitted, Classer]:
        settings, (taught, embeddings, classes, groups) = self._workspace.settings(), lesson
        if old and not (
            (old.kind, old.class_ids) == (kind, taught.class_ids)
            and old.report.held_out
            and old.compared / GROWTH < len(classes) < old.compared * GROWTH
        ):
            old = None
        self._library.progress("Learning the classes", 0, 0)
        classer = Classer.fit(
            embeddings,
            classes,
            len(taught.class_ids),
            groups,
            metric=settings.similarity,
            choices=[old.report.method] if old else METHODS,
            seed=settings.seed,
        )
        report = ClassingReport(
            method=classer.method,
            held_out=old.report.held_out if old and classer.held_out else classer.held_out,
            examples={class_id: taught.counts[class_id] for class_id in taught.class_ids},
            rejected=taught.counts[OTHER],
            min_similarity=classer.least_similarity,
        )
        compared = old.compared if old else len(classes)
        return Fitted(fingerprint=fingerprint, kind=kind, report=report, compared=compared), classer

    def _lesson(self, taught: Taught, kind: str) -> Lesson | None:
        from vilod.learn.groups import near_duplicate_groups

        taught, embeddings = self._embed(taught, kind)
        index = {class_id: i for i, class_id in enumerate(taught.class_ids)}
        if not index:
            return None
        given = [c.class_id for c in taught.cuts] + [p.class_id for p in taught.pictures]
        classes = np.array([index.get(class_id, classing.OTHER) for class_id in given])
        sources = [c.image_id for c in taught.cuts] + [-p.id for p in taught.pictures]
        groups = near_duplicate_groups(embeddings, np.unique(sources, return_inverse=True)[1])
        return Lesson(taught, embeddings, classes, groups)

    def _embed(self, taught: Taught, kind: str) -> tuple[Taught, Floats]:
        """Without the boxes of images that can't be read any more."""
        keys: Sequence[Cut | Picture] = [*taught.cuts, *taught.pictures]
        known = {key: self._known[kind, key] for key in keys if (kind, key) in self._known}
        cuts = [cut for cut in taught.cuts if cut not in known]
        places = [(cut.image_id, cut[2:]) for cut in cuts]
        found = self._cutouts.embed_places(places, "Embedding the examples")
        known |= {cuts[i]: embedding for i, embedding in found.items()}
        known |= {p: self._embed_picture(p, kind) for p in taught.pictures if p not in known}
        self._known = {(kind, key): embedding for key, embedding in known.items()}
        kept = Taught([cut for cut in taught.cuts if cut in known], taught.pictures)
        return kept, np.array([known[key] for key in keys if key in known], np.float32)

    def _embed_picture(self, picture: Picture, kind: str) -> Floats:
        cache, name = self._workspace.cache, f"whole-{kind}"
        stored = cache.read(name, picture.digest)
        if stored is None:
            image = Image.open(io.BytesIO(ExampleImages(self._workspace).picture(picture.id)))
            stored = {"embedding": self._cutouts.model.embed(image)}
            cache.write(name, picture.digest, stored)
        return stored["embedding"]

    def _store(self, new: tuple[Fitted, Classer] | None) -> None:
        mine = {"project_id": self._workspace.id}
        with self._workspace.db.write() as session:
            session.execute(delete(ClasserRow).filter_by(**mine))
            if new:
                arrays, rest = new[1].arrays()
                details = {"classer": rest, "fitted": new[0].model_dump()}
                session.add(ClasserRow(**mine, arrays=pack(arrays), details=details))
            self._workspace.touch(session, "objects")
