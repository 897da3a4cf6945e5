"""The back end that answers a search. This runs models: not for the server."""

from collections.abc import Sequence
from functools import partial
from weakref import WeakValueDictionary

from vilod.core.progress import silent
from vilod.jobs.cluster.node import Carried
from vilod.models.words import load_finder
from vilod.models.words.base import Finder, Hits
from vilod.models.words.sieve import Fate, sieve
from vilod.models.words.vocabulary import ANYTHING
from vilod.project.batches import for_each
from vilod.project.finding.search_records import FinderAnswer, Search
from vilod.project.library import Library
from vilod.project.seen import SeenImage
from vilod.store.schema import ImageRow

_shared: WeakValueDictionary[tuple[str, str], Finder] = WeakValueDictionary()
"""Among the projects of one worker."""


class Finders:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._loaded: dict[tuple[str, str], Finder] = {}

    def answer(self, words: Sequence[str]) -> FinderAnswer:
        finder = self._finder(words).value
        meanings = {word: finder.meaning(word) for word in asked(words)}
        return FinderAnswer(back_end=finder.name, confidence=finder.confidence, meanings=meanings)

    def look(
        self, images: Sequence[ImageRow], words: Sequence[str], bulk: bool = False
    ) -> list[tuple[ImageRow, Hits]]:
        task = for_each(partial(_find, self._finder(words), asked(words)))
        return self._library.run(task, images, bulk)

    def _finder(self, words: Sequence[str]) -> Carried[Finder]:
        settings = self._library.workspace.settings()
        key = settings.finder if words else "", settings.proposer
        if key not in self._loaded:
            self._loaded.clear()  # Two of these may not fit in memory.
            self._loaded[key] = _shared.get(key) or load_finder(*key, self._library.progress)
            _shared[key] = self._loaded[key]
        return Carried(self._loaded[key], repr(key), partial(load_finder, *key, silent))


def _find(finder: Carried[Finder], words: Sequence[str], image: SeenImage) -> Hits:
    return finder.value.find(image, words)


def asked(words: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(words)) or [ANYTHING]


def fates(hits: Hits, search: Search, answer: FinderAnswer) -> list[Fate]:
    confidence = search.confidence or answer.confidence
    return sieve(hits, confidence, search.overlap, search.drop_parts, search.min_area)
