"""The formats, and recognising them in a source."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from vilod.core.errors import VilodError
from vilod.core.progress import Progress, silent
from vilod.formats.coco import Coco
from vilod.formats.records import Dataset, Entry, Format, Labels, Remark
from vilod.formats.source import Source
from vilod.formats.voc import Voc
from vilod.formats.yolo import Yolo

_ALL: tuple[Format, ...] = (Coco(), Yolo(), Voc())
FORMATS = {format.name: format for format in _ALL}


@dataclass(frozen=True, slots=True)
class Found:
    """An image, with the data set that speaks for it, if any does."""

    entry: Entry
    format: str | None = None
    dataset: Dataset | None = None


@dataclass(frozen=True)
class Reading:
    format: str
    """`images` for a plain folder, and several names joined by `+` for a mixed one."""
    folder: Path
    """All the images lie below it."""
    images: list[Found]
    remarks: list[Remark]


def read_source(path: Path, progress: Progress = silent) -> Reading:
    """Asks every format, so that one folder can hold several data sets."""
    source = Source(path, [suffix for f in _ALL for suffix in f.descriptions], progress)
    asked = [f for f in _ALL if not source.description or path.suffix.lower() in f.descriptions]
    datasets = [(format.name, dataset) for format in asked for dataset in format.read(source)]
    remarks = [remark for _, dataset in datasets for remark in dataset.remarks]
    claims: dict[Path, list[Found]] = defaultdict(list)
    for name, dataset in datasets:
        for entry in dataset.entries:
            claims[entry.image].append(Found(entry, name, dataset))
    if source.description and not claims:
        if not remarks:
            raise VilodError(f"{source.path} is not a COCO or YOLO data set with any images.")
        line = f", line {remarks[0].line}" if remarks[0].line else ""
        raise VilodError(f"{remarks[0].path}{line}: {remarks[0].message} Nothing was added.")

    images = []
    for image in source.images:
        if image in claims:
            images.append(_settle(source, claims[image], remarks))
        elif not source.description:
            # In a plain folder, a sub-folder called `test` is just a sub-folder.
            split = source.split_of(image.parent) if datasets else None
            images.append(Found(Entry(image, split, None)))
    names = sorted({found.format for found in images if found.format})
    return Reading("+".join(names) or "images", source.folder, images, remarks)


def _settle(source: Source, claims: list[Found], remarks: list[Remark]) -> Found:
    """Of several files that speak of one image, the one that knows most."""
    by_folder = source.split_of(claims[0].entry.image.parent)

    def worth(found: Found) -> tuple[bool, bool, bool, int]:
        labels, at_home = found.entry.labels, found.entry.split in (None, by_folder)
        if isinstance(labels, Labels):
            return True, not labels.by_model, at_home or by_folder is None, len(labels.boxes)
        return False, labels is not None, at_home, 0

    best, *others = sorted(claims, key=worth, reverse=True)
    kept = best.entry.labels
    for labels in (other.entry.labels for other in others):
        if isinstance(labels, Remark):
            remarks.append(labels)
        elif labels and isinstance(kept, Labels) and labels.boxes != kept.boxes:
            message = f"Both {kept.file.name} and {labels.file.name} label it. The first is used."
            remarks.append(Remark(best.entry.image, None, message))
    stated = (found.entry.split for found in (best, *others))
    return replace(best, entry=replace(best.entry, split=next(filter(None, stated), by_folder)))
