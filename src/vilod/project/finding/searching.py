"""Searching the pool by words, a slice at a time. What it finds become objects."""

import numpy as np
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from vilod.core.errors import VilodError
from vilod.core.vocabulary import ObjectSource
from vilod.models.words.vocabulary import spellings
from vilod.project.classes import ClassTable
from vilod.project.finding.finders import Finders, asked, fates
from vilod.project.finding.search_records import FinderAnswer, Search, SearchState
from vilod.project.finding.taught import read_taught
from vilod.project.library import Library
from vilod.project.reviewing.objects import OTHER, Found, Objects
from vilod.store.schema import ImageRow, WordSearchRow

SLICE = 8


class Searching:
    def __init__(self, library: Library, objects: Objects, finders: Finders) -> None:
        self._library, self._workspace = library, library.workspace
        self._objects, self._finders = objects, finders

    def state(self) -> SearchState:
        with self._workspace.db.read() as session:
            row, searchable = self._row(session), self._left(0)
        if row is None:
            return SearchState(searchable=searchable)
        told = {name: getattr(row, name) for name in SearchState.model_fields.keys() & vars(row)}
        return SearchState(searchable=searchable, **told)

    def ask(self, search: Search) -> None:
        """Makes this the search that `find_some` works on."""
        if not self.state().searchable:
            raise VilodError("The pool has no image that is still to be labelled. Add some.")
        self._require_a_lead(search)
        with self._workspace.db.write() as session:
            row = self._row(session) or WordSearchRow(project_id=self._workspace.id, run=0)
            row.run, row.search, row.running = row.run + 1, search.model_dump(), True
            row.answer = row.problem = None
            row.after = row.images = row.objects = 0
            session.add(row)
            self._workspace.touch(session, "objects")

    def rehearse(self, search: Search) -> None:
        """Raises what the search would, and changes nothing. This loads its model."""
        self._require_a_lead(search)
        self._finders.answer(search.words)

    def stop(self) -> None:
        """What was found so far stays."""
        with self._workspace.db.write() as session:
            if row := self._row(session):
                row.running = False
                self._workspace.touch(session, "objects")

    def find_some(self) -> bool:
        """True while more is left. A word or model that fails ends it, as the state's `problem`."""
        with self._workspace.db.read() as session:
            row = self._row(session)
        if row is None or not row.running:
            return False
        most = self._library.slice(SLICE)
        with self._workspace.db.read() as session:
            query = select(ImageRow).where(self._objects.searchable(), ImageRow.id > row.after)
            images = session.scalars(query.order_by(ImageRow.id).limit(most)).all()
            left = self._left(row.after)
        search = Search(**row.search)
        try:
            answer = self._finders.answer(search.words)
            self._library.progress("Finding objects", row.images, row.images + left)
            looked = self._finders.look(images, search.words, bulk=True)
            if row.answer is None:
                self._begin(row, search, answer)
        except VilodError as error:
            self._note(row, running=False, problem=str(error))
            return False
        words, found = np.array(asked(search.words)), {}
        class_ids = np.array([row.class_ids.get(word, OTHER) for word in words])
        for image, hits in looked:
            kept = np.array(fates(hits, search, answer), str) == "kept"
            named = hits.words[kept]
            found[image.id] = Found(
                hits.boxes[kept], hits.scores[kept], class_ids[named], words=words[named].tolist()
            )
        added = self._objects.add(found, _source(search), replace=True)
        done = {"images": row.images + len(images), "objects": row.objects + added}
        self._note(row, running=left > most, after=images[-1].id if images else 0, **done)
        return left > most

    def _require_a_lead(self, search: Search) -> None:
        if not (search.words or search.by_examples):
            raise VilodError("Give a word, such as “car”, or examples of your classes.")
        if search.by_examples and not read_taught(self._library).class_ids:
            raise VilodError("There is no example yet. Add an image of a class, or draw a box.")

    def _begin(self, row: WordSearchRow, search: Search, answer: FinderAnswer) -> None:
        """Only now that the words are known to work does the earlier search give way."""
        for source in {_source(search), row.source or "words"}:
            self._objects.clear(source)
        with self._workspace.db.write() as session:
            table = ClassTable(self._workspace, session)
            words = [] if search.by_examples else search.words
            row.class_ids = {word: _class_for(word, table) for word in words}
            self._workspace.touch(session, "labels")
        self._note(row, answer=answer.model_dump(), class_ids=row.class_ids, source=_source(search))

    def _note(self, row: WordSearchRow, **values: object) -> None:
        """Unless the search was stopped or replaced meanwhile."""
        same = {"project_id": row.project_id, "run": row.run, "running": True}
        with self._workspace.db.write() as session:
            session.execute(update(WordSearchRow).filter_by(**same).values(values))
            self._workspace.touch(session, "objects")

    def _row(self, session: Session) -> WordSearchRow | None:
        return session.get(WordSearchRow, self._workspace.id)

    def _left(self, after: int) -> int:
        return int((self._objects.searchable_ids() > after).sum())


def _source(search: Search) -> ObjectSource:
    return "words" if search.words else "examples"


def _class_for(word: str, table: ClassTable) -> int:
    """“Cars” finds the class “car”."""
    forms = set(spellings(word))
    alike = (key for key, name in table.names.items() if forms & set(spellings(name)))
    return table.ensure(word) if table.named(word) else next(alike, 0) or table.ensure(word)
