"""What formats share whose files each list many images by name."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from vilod.core.vocabulary import Split
from vilod.formats.class_lists import class_order
from vilod.formats.locating import Locator
from vilod.formats.records import Dataset, Entry, Labels, Remark
from vilod.formats.source import Source
from vilod.formats.splits import file_split, folder_split
from vilod.formats.text import LabelError, read_bytes


@dataclass(frozen=True, slots=True)
class Item:
    """An image, as a file names it."""

    name: str
    labels: Labels | Remark | None
    split: Split | None = None


@dataclass(frozen=True)
class Listing:
    items: list[Item]
    classes: Sequence[str]
    """Those that are declared. Any others in use follow them."""
    remarks: list[Remark] = field(default_factory=list)
    foreign: bool = False
    """The folders at the start of each name are a server's."""


def read_listings(
    source: Source, suffixes: tuple[str, ...], parse: Callable[[Path], Listing | None]
) -> Iterator[Dataset]:
    """`parse` gives None for a file of another kind."""
    own = [source.description] if source.description else source.files_with(*suffixes)
    wholes = dict.fromkeys(_files_around(source, suffixes), False) | dict.fromkeys(own, True)
    locator = cache(lambda: Locator(source))
    # Files that declare no classes, such as one for each split, were labelled for them all.
    by_classes: dict[tuple[str, ...], tuple[list[Entry], list[Remark]]]
    by_classes = defaultdict(lambda: ([], []))
    for file in sorted(wholes, key=wholes.__getitem__, reverse=True):
        try:
            if named_like_labels(file) and not read_bytes(file, 1, head=True):
                raise LabelError("The file is empty.")
            listing = parse(file)
        except LabelError as error:
            listing = Listing([], [], [error.remark(file)])
        if listing is not None:
            found, missing = _entries(source, locator(), file, listing, wholes[file])
            if found or wholes[file]:
                entries, remarks = by_classes[tuple(listing.classes)]
                entries += found
                remarks += (missing if wholes[file] else []) + listing.remarks
    for classes, (entries, remarks) in by_classes.items():
        yield Dataset(class_order(classes, (entry.labels for entry in entries)), entries, remarks)


def named_like_labels(file: Path) -> bool:
    """A broken file is reported only where it looks like labels."""
    words = "annotation|coco|instances|labels|^tasks|^project-"
    return bool(re.search(words, file.name.lower()) or folder_split(file.stem))


def _files_around(source: Source, suffixes: tuple[str, ...]) -> list[Path]:
    """Where someone who adds one split, or one image, has the rest of the data set."""
    if source.description or source.path == source.root:
        return []
    near = [folder for folder in source.upward(source.folder) if folder.is_relative_to(source.root)]
    near += [found for folder in near if (found := source.find(folder, "annotations"))]
    split = source.split_of(source.folder)
    files = (file for folder in near for file in source.with_suffix(folder, *suffixes))
    return [file for file in files if split is None or file_split(file.stem) in (None, split)]


def _entries(
    source: Source, locator: Locator, file: Path, listing: Listing, whole: bool
) -> tuple[list[Entry], list[Remark]]:
    overall = file_split(file.stem) or source.split_of(file.parent)
    by_split: dict[Split | None, list[Item]] = defaultdict(list)
    for item in listing.items:
        by_split[item.split or overall].append(item)
    located = locator.locate(
        {split: [item.name for item in items] for split, items in by_split.items()},
        file,
        whole=whole,
        foreign=listing.foreign,
    )
    entries, missing = [], []
    for split, items in by_split.items():
        for item in items:
            found = located[split, item.name]
            if isinstance(found, Remark):
                missing.append(found)
            else:
                entries.append(Entry(found, split, item.labels))
    source.progress("Reading labels", len(listing.items), len(listing.items))
    return entries, missing
