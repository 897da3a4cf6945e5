"""The formats, and recognising them in a source."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from vilod.core.errors import VilodError
from vilod.core.fence import UNFENCED, Fence
from vilod.core.progress import Progress, silent
from vilod.core.vocabulary import Split
from vilod.formats.coco import Coco
from vilod.formats.csv_table import Csv
from vilod.formats.cvat import Cvat
from vilod.formats.label_studio import LabelStudio
from vilod.formats.labelme import LabelMe
from vilod.formats.records import Dataset, Entry, Format, Labels, Remark, caution
from vilod.formats.source import Source
from vilod.formats.voc import Voc
from vilod.formats.yolo import Yolo
from vilod.media.video import is_video

_ALL: tuple[Format, ...] = (Coco(), Yolo(), Voc(), Cvat(), LabelStudio(), LabelMe(), Csv())
FORMATS = {format.name: format for format in _ALL}
FENCED = "It leads outside the folders that this server may use."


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
    videos: list[Path]


def read_source(path: Path, progress: Progress = silent, fence: Fence = UNFENCED) -> Reading:
    """Asks every format, so that one folder can hold several data sets."""
    source = Source(path, [suffix for f in _ALL for suffix in f.descriptions], progress, fence)
    asked = [f for f in _ALL if not source.description or path.suffix.lower() in f.descriptions]
    datasets = [(format.name, dataset) for format in asked for dataset in format.read(source)]
    # Formats that share a suffix find the same fault in a file.
    remarks = list(dict.fromkeys(remark for _, found in datasets for remark in found.remarks))
    remarks += [Remark(path, None, FENCED) for path in sorted(source.refused)]
    claims: dict[Path, list[Found]] = defaultdict(list)
    for name, dataset in datasets:
        for entry in dataset.entries:
            claims[entry.image].append(Found(entry, name, dataset))
    if source.description and not claims:
        if not remarks:
            names = " or ".join(format.name for format in asked)
            message = f"{source.path} is not a {names} data set with any images."
            raise VilodError(f"{message} If it labels one image, add its folder.")
        line = f", line {remarks[0].line}" if remarks[0].line else ""
        raise VilodError(f"{remarks[0].path}{line}: {remarks[0].message} Nothing was added.")

    by_folder: dict[Path, Split | None] = {}
    for folder, some in source.folders.items():
        # In a plain folder, a sub-folder called `test` is just a sub-folder.
        by_folder |= dict.fromkeys(some, source.split_of(folder) if datasets else None)
    images = []
    for image in source.images:
        if image in claims:
            images.append(_settle(claims[image], by_folder[image], remarks))
        elif not (source.description or is_video(image)):
            images.append(Found(Entry(image, by_folder[image], None)))
    videos = [] if source.description else list(filter(is_video, source.files))
    used = sorted({found.format for found in images if found.format})
    return Reading("+".join(used) or "images", source.folder, images, remarks, videos)


def _settle(claims: list[Found], by_folder: Split | None, remarks: list[Remark]) -> Found:
    """Of several files that speak of one image, the one that knows most."""
    if len(claims) == 1 and (claims[0].entry.split or not by_folder):
        return claims[0]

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
            remarks.append(caution(best.entry.image, message))
    stated = (found.entry.split for found in (best, *others))
    entry = Entry(best.entry.image, next(filter(None, stated), by_folder), kept)
    return Found(entry, best.format, best.dataset)
