"""Finding the images that a label file names, however it spells their paths."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from vilod.core.vocabulary import Split
from vilod.formats.records import Remark
from vilod.formats.source import Source, folded, tidy

Match = tuple[Path, Path]
"""An image, and the folder that the name must be relative to for it."""


class Locator:
    """Looks names up among a source's images only, so no name can lead anywhere else."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._images = set(source.images)
        self._by_end: dict[tuple[str, ...], list[Path]] = defaultdict(list)
        for image in source.images:
            parts = tuple(map(folded, image.parts[len(source.root.parts) :]))
            for start in range(len(parts)):
                self._by_end[parts[start:]].append(image)

    def locate(
        self, names: Iterable[str], file: Path, split: Split | None, whole: bool
    ) -> dict[str, Path | Remark]:
        """`whole` says that the source should hold all of the file's images, not just some."""
        paths = {name: PureWindowsPath(name) for name in names}
        matches = {
            name: self._matches(path, file, bool(path.anchor)) for name, path in paths.items()
        }
        if whole and not any(matches.values()):
            # The folders in front are from before the set was moved.
            matches = {name: self._matches(path, file, True) for name, path in paths.items()}
        votes = Counter(base for found in matches.values() for _, base in found)
        split_of = self._source.split_of

        def rank(base: Path) -> tuple[bool, bool, int]:
            return base == file.parent, split is not None and split_of(base) == split, votes[base]

        # A missing image must not be mistaken for its namesake in another split or data set.
        main = max(votes, key=rank, default=file.parent)
        allowed = {
            base: rank(base)
            for base in votes
            if (split is None or split_of(base) == split_of(main))
            and (base.is_relative_to(file.parent) or not main.is_relative_to(file.parent))
        }
        located: dict[str, Path | Remark] = {}
        for name, path in paths.items():
            ranked = sorted(
                ((allowed[base], image.name == path.name), image)
                for image, base in matches[name]
                if base in allowed
            )
            if len(ranked) > 1 and ranked[-1][0] == ranked[-2][0]:
                located[name] = Remark(file, None, f"“{name}” could be any of several images.")
            elif ranked:
                located[name] = ranked[-1][1]
            elif tidy(file.parent / path.as_posix()).is_relative_to(self._source.folder):
                located[name] = Remark(file, None, f"The image “{name}” is missing.")
            else:
                located[name] = Remark(file, None, f"Refused “{name}”: it is outside the data set.")
        return located

    def _matches(self, path: PureWindowsPath, file: Path, shorten: bool) -> list[Match]:
        if ".." in path.parts and not path.anchor:
            image = tidy(file.parent / path.as_posix())
            return [(image, file.parent)] if image in self._images else []
        parts = tuple(map(folded, path.parts))
        for start in range(len(parts) if shorten else 1):
            if images := self._by_end.get(parts[start:]):
                return [(image, image.parents[len(parts) - start - 1]) for image in images]
        return []
