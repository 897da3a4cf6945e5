"""Finding the images that a label file names, however it spells their paths."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from vilod.core.vocabulary import Split
from vilod.formats.records import Remark
from vilod.formats.source import Source, folded, tidy

Parts = tuple[str, ...]
Key = tuple[Split | None, str]
_ANCHOR = re.compile(r"/|\w+:/")


class Match(NamedTuple):
    image: Path
    base: Parts
    """The folder that the name must be relative to for this image."""
    dropped: int = 0
    """How many folders at the start of the name don't fit."""


class Locator:
    """Looks names up among a source's images only, so no name can lead anywhere else."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._by_end = self._index(stems=False)
        self._folder = cache(lambda parts: type(source.path)(*parts))

    def locate(
        self, names: Mapping[Split | None, Sequence[str]], file: Path, *, whole: bool, foreign: bool
    ) -> dict[Key, Path | Remark]:
        """`whole` says that the source should hold all of the file's images, not just some."""
        keys = [(split, name) for split, some in names.items() for name in some]
        matches = {key: self._matches(key[1], file, foreign) for key in keys}
        if whole and not any(matches.values()):
            # The folders in front are from before the set was moved.
            matches = {key: self._matches(key[1], file, True) for key in keys}
        best: dict[Key, list[Match]] = {}
        for split, some in names.items():
            ranks = self._ranks([matches[split, name] for name in some], file.parent, split)
            for name in some:
                best[split, name] = _best(name, matches[split, name], ranks)
        self._settle_namesakes(best)
        return {
            key: found[0].image if len(found) == 1 else self._failure(key[1], found, file, foreign)
            for key, found in best.items()
        }

    def _settle_namesakes(self, best: dict[Key, list[Match]]) -> None:
        """Of the names that lead to one image, only those that fit it best are its own."""
        rivals: dict[Parts, list[Key]] = defaultdict(list)
        for key, found in best.items():
            if len(found) == 1:
                rivals[found[0].image.parts].append(key)
        for parts, keys in rivals.items():
            if len(keys) == 1:
                continue
            home = self._source.split_of(self._folder(parts[:-1]))
            fits = {key: (-len(best[key][0].base), key[0] == home) for key in keys}
            most = max(fits.values())
            tied = sum(fit == most for fit in fits.values()) > 1
            for key, fit in fits.items():
                if fit < most and (best[key][0].dropped or fit[1] < most[1]):
                    best[key] = []
                elif tied and best[key][0].dropped:
                    best[key] *= 2

    def _ranks(
        self, matches: list[list[Match]], folder: Path, split: Split | None
    ) -> dict[Parts, tuple[bool, bool, int]]:
        """The folders that the names may be relative to, each with how well it fits."""
        votes = Counter(match.base for found in matches for match in found)
        splits = {base: self._source.split_of(self._folder(base)) for base in votes}
        ranks = {
            base: (base == folder.parts, split is not None and splits[base] == split, count)
            for base, count in votes.items()
        }
        # A missing image must not be mistaken for its namesake in another split or data set.
        main = max(ranks, key=ranks.__getitem__, default=())
        depth = len(folder.parts)
        return {
            base: rank
            for base, rank in ranks.items()
            if (split is None or splits[base] == splits[main])
            and (base[:depth] == folder.parts or main[:depth] != folder.parts)
        }

    def _failure(self, name: str, found: list[Match], file: Path, foreign: bool) -> Remark:
        if found:
            return Remark(file, None, f"“{name}” can't be told from its namesakes.")
        path = tidy(file.parent / name.replace("\\", "/"))
        if foreign or path.is_relative_to(self._source.folder):
            return Remark(file, None, f"The image “{name}” is missing.")
        return Remark(file, None, f"Refused “{name}”: it is outside the data set.")

    def _matches(self, name: str, file: Path, shorten: bool) -> list[Match]:
        name = name.replace("\\", "/")
        parts = tuple([part for part in folded(name).split("/") if part not in ("", ".")])
        anchored = _ANCHOR.match(name)
        if ".." in parts and not anchored:
            image = tidy(file.parent / name)
            return [Match(image, file.parent.parts)] if image in self._images else []
        starts = range(len(parts) if shorten or anchored else 1)
        for stems in (False, True):
            index = self._by_stem if stems else self._by_end
            for start in starts:
                if images := index.get(parts[start:]):
                    return [Match(i, i.parts[: start - len(parts)], start) for i in images]
        return []

    @cached_property
    def _images(self) -> set[Path]:
        return set(self._source.images)

    @cached_property
    def _by_stem(self) -> dict[Parts, list[Path]]:
        """CVAT names a video's frames without a suffix, as many tables do their images."""
        return self._index(stems=True)

    def _index(self, stems: bool) -> dict[Parts, list[Path]]:
        """The images under every end of their paths."""
        index: dict[Parts, list[Path]] = defaultdict(list)
        for folder, images in self._source.folders.items():
            parts = tuple(map(folded, folder.parts[len(self._source.root.parts) :]))
            ends = [parts[start:] for start in range(len(parts) + 1)]
            for image in images:
                name = folded(image.stem if stems else image.name)
                for end in ends:
                    index[*end, name].append(image)
        return index


def _best(
    name: str, matches: list[Match], ranks: dict[Parts, tuple[bool, bool, int]]
) -> list[Match]:
    """Several if nothing tells them apart."""
    allowed = [match for match in matches if match.base in ranks]
    if len(allowed) < 2:
        return allowed
    fits = [(ranks[match.base], name.endswith(match.image.name)) for match in allowed]
    most = max(fits)
    return [match for match, fit in zip(allowed, fits, strict=True) if fit == most]
