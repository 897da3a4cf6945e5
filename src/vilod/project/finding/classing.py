"""Giving the open objects their classes and doubts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import Row, Select, func, select

from vilod.core.arrays import Floats, Ints
from vilod.learn.classing import classer as classing
from vilod.learn.classing.classer import Classer
from vilod.learn.classing.projector import project
from vilod.learn.classing.similarity import FAR
from vilod.project.classes import ClassTable
from vilod.project.finding.classers import Classers, Fitted
from vilod.project.finding.cutouts import Cutouts
from vilod.project.finding.search_records import ClassingReport, Histogram
from vilod.project.finding.similarity import read_histogram
from vilod.project.finding.taught import read_taught
from vilod.project.library import Library
from vilod.project.reviewing.object_embeddings import embeddings_of
from vilod.project.reviewing.objects import CORNERS, OTHER, Objects
from vilod.store.schema import CutoutRow, ImageRow, ObjectRow, WordSearchRow

SLICE = 48
ENOUGH = 3
"""With fewer examples of the class that an object came with, the classer can't overrule it."""
CLEAR = 0.2
"""The most doubt with which the classer overrules the trained model, which sees the whole image."""
COLUMNS = ObjectRow.id, ObjectRow.class_id, ObjectRow.score, ObjectRow.word, ObjectRow.source
AnyRow = Row[*tuple[Any, ...]]


@dataclass(frozen=True)
class Spaces:
    """The standing objects that have an embedding, in the order of their ids."""

    ids: Ints
    before: Floats
    after: Floats | None
    """Through the projector. None until two classes, or one and “other”, have examples."""


class Classing:
    def __init__(self, library: Library, objects: Objects, cutouts: Cutouts) -> None:
        self._library, self._workspace = library, library.workspace
        self._objects, self._cutouts = objects, cutouts
        self._classers = Classers(library, cutouts)
        self._decided_for: object = None

    def report(self) -> ClassingReport | None:
        stored = self._classers.stored()
        return stored[0].report if stored else None

    def histogram(self, threshold: float | None = None) -> Histogram | None:
        """By default around the threshold in use."""
        if (report := self.report()) is None:
            return None
        choices = threshold, self._workspace.settings().min_similarity, report.min_similarity
        threshold = next(choice for choice in choices if choice is not None)
        return read_histogram(self._workspace, self._objects, threshold)

    def spaces(self, newest: int | None = None) -> Spaces:
        """The objects' embeddings, and what a projector trained on all examples makes of them."""
        listed = self._objects.read(newest=newest)
        every = np.ones(len(listed), bool)
        has, before = embeddings_of(self._library, self._objects, self._cutouts, listed, every)
        weights = self._classers.projector() if has.any() else None
        return Spaces(listed.ids[has], before, project(weights, before) if weights else None)

    def update(self) -> None:
        """Learns from the latest verdicts, and decides every open object anew."""
        if not (read_taught(self._library).class_ids or self._classers.stored()):
            return  # Nothing could change, so no cut-out needs embedding.
        while self.update_some():
            pass

    def update_some(self, most: int = SLICE) -> bool:
        """The same, but it embeds only so many new objects. True while more are left."""
        standing = select(*COLUMNS).join(ImageRow).where(self._objects.standing())
        standing = standing.where(ObjectRow.verdict == "open")
        with self._workspace.db.read() as session:
            if not session.scalar(standing.limit(1)):
                return False
        kind, current = self._cutouts.model.kind, self._classers.current()
        embedded = (CutoutRow.object_id == ObjectRow.id) & (CutoutRow.kind == kind)
        basis = current and current[0].fingerprint, self._workspace.settings().min_similarity
        more = self._embed_some(standing.outerjoin(CutoutRow, embedded), kind, most)
        if current or basis != self._decided_for:
            query = standing.add_columns(CutoutRow.embedding).join(CutoutRow, embedded)
            if basis == self._decided_for:
                query = query.where(ObjectRow.similarity.is_(None))
            with self._workspace.db.read() as session:
                rows = session.execute(query).all()
            self._decide(rows, current)
            self._decided_for = basis
        return more

    def _embed_some(self, query: Select[*tuple[Any, ...]], kind: str, most: int) -> bool:
        most = most and self._library.slice(most)
        with self._workspace.db.read() as session:
            counts = query.with_only_columns(
                func.count(CutoutRow.object_id), func.count(ObjectRow.id)
            )
            done, total = session.execute(counts).one()
            query = query.add_columns(ObjectRow.image_id, *CORNERS).where(CutoutRow.kind.is_(None))
            rows = session.execute(query.order_by(ObjectRow.id).limit(most)).all()
        if rows:
            self._library.progress("Embedding cut-outs", done, total)
            found = self._cutouts.embed_places([(row.image_id, row[-4:]) for row in rows], "")
            embeddings = np.array(list(found.values()))
            self._objects.keep_embeddings([rows[i].id for i in found], embeddings, kind)
        return bool(total - done > most)

    def _decide(self, rows: Sequence[AnyRow], current: tuple[Fitted, Classer] | None) -> None:
        if not rows:
            return
        with self._workspace.db.read() as session:
            aliases = ClassTable(self._workspace, session).aliases
            search = session.get(WordSearchRow, self._workspace.id)
        by_word = {word: aliases.get(c) for word, c in (search.class_ids if search else {}).items()}
        # An object without a word has its class from the trained model or from a person's box.
        own = np.array([(by_word.get(r.word) if r.word else r.class_id) or OTHER for r in rows])
        ids, scores = np.array([r.id for r in rows]), np.array([r.score for r in rows])
        if current is None:
            worded = np.array([bool(row.word) for row in rows])
            nothing = np.full(worded.sum(), None)
            return self._objects.decide(ids[worded], own[worded], 1 - scores[worded], nothing)
        fitted, classer = current
        chosen = self._workspace.settings().min_similarity
        # A word vouches for its object, however unlike the first few examples that is.
        least = np.where(own == OTHER, classer.least_similarity, FAR)
        decided = classer.decide(_embeddings(rows), least if chosen is None else chosen)
        classed = np.where(
            decided.classes == classing.OTHER, OTHER, np.take(fitted.class_ids, decided.nearest)
        )
        examples = np.array([fitted.report.examples.get(class_id, 0) for class_id in own.tolist()])
        trusted = (examples >= ENOUGH) & bool(fitted.report.held_out or chosen is not None)
        # The model's objects are never hidden: finishing their image would make them background.
        clear = (classed != OTHER) & (decided.doubt <= CLEAR)
        overrules = (own == OTHER) | (trusted & (clear | [row.source != "model" for row in rows]))
        class_ids = np.where(overrules, classed, own)
        sure = np.select(
            [class_ids == classed, examples > 0], [1 - decided.doubt, decided.doubt], 1
        )
        sure = sure * np.where(class_ids == OTHER, 1, scores)
        self._objects.decide(ids, class_ids, 1 - sure, decided.similarity)


def _embeddings(rows: Sequence[AnyRow]) -> Floats:
    joined = np.frombuffer(b"".join(row.embedding for row in rows), np.float16)
    return joined.reshape(len(rows), -1 if rows else 0).astype(np.float32)
