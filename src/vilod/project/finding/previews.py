"""Trying a search on a few images, so that its settings can be chosen by eye."""

from collections.abc import Sequence

import numpy as np

from vilod.core.errors import VilodError
from vilod.models.words.base import Hits
from vilod.project.finding.finders import Finders, asked, fates
from vilod.project.finding.search_records import Hit, Preview, PreviewImage, Search
from vilod.project.history import images_by_id
from vilod.project.library import Library
from vilod.project.reviewing.objects import Objects
from vilod.store.schema import ImageRow, PreviewRow

SHOWN = 6


class Previews:
    def __init__(self, library: Library, objects: Objects, finders: Finders) -> None:
        self._library, self._workspace = library, library.workspace
        self._objects, self._finders = objects, finders

    def make(self, words: Sequence[str], page: int = 0) -> None:
        """Looks at a sample of the images; another one for each `page`. This runs the model."""
        words = Search.of(words, {}).words
        columns = self._workspace.columns()
        searchable = columns.among(self._objects.searchable_ids())
        total = int(searchable.sum()) or 1
        start = min(page * SHOWN % total, max(total - SHOWN, 0))
        sample = columns.id[columns.first(searchable, start + SHOWN)[start:]]
        with self._workspace.db.read() as session:
            images = images_by_id(session, sample.tolist())
        preview = Preview(words=words, finder=self._workspace.settings().finder, page=page)
        try:
            preview.answer = self._finders.answer(words)
            self._library.progress("Trying the words", 0, 0)
            looked = self._finders.look(images, words)
            preview.images = [_shown(image, hits, asked(words)) for image, hits in looked]
        except VilodError as error:
            preview.problem = str(error)
        with self._workspace.db.write() as session:
            session.merge(PreviewRow(project_id=self._workspace.id, content=preview.model_dump()))
            self._workspace.touch(session, "objects")

    def read(self, search: Search) -> Preview | None:
        """The latest sample, with what this search's settings make of each box."""
        with self._workspace.db.read() as session:
            row = session.get(PreviewRow, self._workspace.id)
        preview = Preview(**row.content) if row else None
        if preview and preview.answer:
            for image in preview.images:
                hits = Hits(
                    np.array([(h.x1, h.y1, h.x2, h.y2) for h in image.hits]).reshape(-1, 4),
                    np.array([hit.score for hit in image.hits]),
                    np.array([asked(preview.words).index(hit.word) for hit in image.hits]),
                )
                for hit, fate in zip(image.hits, fates(hits, search, preview.answer), strict=True):
                    hit.fate = fate
        return preview


def _shown(image: ImageRow, hits: Hits, words: Sequence[str]) -> PreviewImage:
    rows = zip(hits.boxes.tolist(), hits.scores.tolist(), hits.words.tolist(), strict=True)
    return PreviewImage(
        id=image.id,
        name=image.name,
        width=image.width,
        height=image.height,
        hits=[Hit(x1=a, y1=b, x2=c, y2=d, score=s, word=words[w]) for (a, b, c, d), s, w in rows],
    )
