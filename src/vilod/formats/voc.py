"""Pascal VOC: an XML file an image, with corners as pixel numbers that start at 1."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path, PureWindowsPath
from xml.etree.ElementTree import Element, ElementTree, ParseError, SubElement, indent

from defusedxml.ElementTree import fromstring

from vilod.core.vocabulary import Split
from vilod.formats.geometry import Corners, around, enclosing
from vilod.formats.records import Dataset, Entry, Exported, Label, Labels, Remark
from vilod.formats.sidecars import Sidecars
from vilod.formats.source import Source, folded
from vilod.formats.splits import EXPORT_NAMES, WORDS
from vilod.formats.text import (
    LabelError,
    flag,
    number,
    read_bytes,
    read_lines,
    stated_size,
    write_lines,
)

CORNERS = ("xmin", "ymin", "xmax", "ymax")


class Voc:
    name = "voc"
    descriptions: tuple[str, ...] = ()
    keeps_ignore = False
    keeps_difficult = True

    def read(self, source: Source) -> Iterator[Dataset]:
        sidecars = Sidecars(source, ".xml", ["Annotations", "labels"], _resembles)
        labels = sidecars.read(lambda _, file: _parse(file))

        @cache
        def root_of(folder: Path) -> Path:
            near = (f for f in source.upward(folder) if f.is_relative_to(source.root))
            marked = (
                f for f in near if source.find(f, "ImageSets") or source.find(f, "classes.txt")
            )
            return next(marked, source.root)

        groups: dict[Path, list[Path]] = defaultdict(list)
        for image in source.images:
            groups[root_of(image.parent)].append(image)
        for root, images in groups.items():
            remarks: list[Remark] = []
            splits: dict[str, Split] = {}
            for word, split in WORDS.items():
                for line in _lines(source.find(root, "ImageSets", "Main", f"{word}.txt"), remarks):
                    splits.setdefault(folded(PureWindowsPath(line).name), split)
            entries = [
                Entry(i, splits.get(folded(i.stem)) or splits.get(folded(i.name)), labels.get(i))
                for i in images
            ]
            if any(entry.labels or entry.split for entry in entries):
                read = [entry.labels for entry in entries if isinstance(entry.labels, Labels)]
                used = sorted({box.name for found in read for box in found.boxes})
                listed = _lines(source.find(root, "classes.txt"), remarks)
                yield Dataset(list(dict.fromkeys(listed + used)), entries, remarks)
        if sidecars.remarks:
            yield Dataset([], [], sidecars.remarks)

    def image_folder(self, split: Split) -> str:
        return "JPEGImages"

    def write(self, folder: Path, classes: Sequence[str], images: Sequence[Exported]) -> list[str]:
        (folder / "Annotations").mkdir()
        for image in images:
            file = folder / "Annotations" / f"{Path(image.name).stem}.xml"
            ElementTree(_annotation(image)).write(file, encoding="utf-8")
        lists = {name: {split} for split, name in EXPORT_NAMES.items()}
        for name, splits in (lists | {"trainval": {"pool", "val"}}).items():
            if stems := [Path(image.name).stem for image in images if image.split in splits]:
                write_lines(folder / "ImageSets" / "Main" / f"{name}.txt", stems)
        write_lines(folder / "classes.txt", list(classes))
        return []


def _resembles(_: Path, data: bytes) -> bool:
    data = data.replace(b"\0", b"")  # XML may be UTF-16.
    return b"<annotation" in data and b"<annotations" not in data


def _lines(file: Path | None, remarks: list[Remark]) -> list[str]:
    if file is not None:
        try:
            return [line for _, line in read_lines(file)]
        except LabelError as error:
            remarks.append(error.remark(file))
    return []


def _parse(file: Path) -> Labels:
    try:
        root = fromstring(read_bytes(file))
    except (ParseError, ValueError, LookupError) as error:
        line = error.position[0] if isinstance(error, ParseError) else None
        raise LabelError(f"This is not valid XML in UTF-8: {error}.", line) from error
    if root.tag.rpartition("}")[2] != "annotation":
        raise LabelError(f"A Pascal VOC file starts with <annotation>, not <{root.tag}>.")
    boxes, converted = [], 0
    for item in root.findall("{*}object"):
        name = item.findtext("{*}name", "").strip()
        if not name:
            raise LabelError("An <object> has no <name>.")
        converted += item.find("{*}bndbox") is None
        boxes.append(Label(name, *_corners(item), difficult=flag(item.findtext("{*}difficult"))))
    size = stated_size(root.findtext("{*}size/{*}width"), root.findtext("{*}size/{*}height"))
    return Labels(file, tuple(boxes), stated_size=size, converted=converted)


def _corners(item: Element) -> Corners:
    if (box := item.find("{*}bndbox")) is not None:
        x1, y1, x2, y2 = enclosing(_numbers(box, CORNERS))
        # Both corners are pixels of the box. Equal ones are a stray click, and stay without area.
        return x1 - (x1 < x2), y1 - (y1 < y2), x2, y2
    if (box := item.find("{*}robndbox")) is not None:
        return around(*_numbers(box, ("cx", "cy", "w", "h", "angle")))
    if (polygon := item.find("{*}polygon")) is not None:
        points = (part for part in polygon.iter() if part.tag.startswith(("x", "y")))
        return enclosing([number(part.text) for part in points])
    raise LabelError("An <object> has no <bndbox>.")


def _numbers(parent: Element, tags: Sequence[str]) -> list[float]:
    texts = {tag: parent.findtext("{*}" + tag, "").strip() for tag in tags}
    if missing := [tag for tag, text in texts.items() if not text]:
        raise LabelError(f"A box has no <{missing[0]}>.")
    return [number(text) for text in texts.values()]


def _annotation(image: Exported) -> Element:
    root = Element("annotation")
    _add(root, folder="JPEGImages", filename=image.name)
    _add(SubElement(root, "size"), width=image.width, height=image.height, depth=3)
    for box in image.boxes:
        item = SubElement(root, "object")
        _add(item, name=box.name, pose="Unspecified", truncated=0, difficult=int(box.difficult))
        xmin, xmax = _pixels(box.x1, box.x2, image.width)
        ymin, ymax = _pixels(box.y1, box.y2, image.height)
        _add(SubElement(item, "bndbox"), xmin=xmin, ymin=ymin, xmax=xmax, ymax=ymax)
    indent(root)
    return root


def _pixels(low: float, high: float, limit: int) -> tuple[int, int]:
    """Whole numbers, which many readers insist on; never equal ones, which read as no area."""
    first = max(1, min(round(low) + 1, limit - 1))
    return first, max(round(high), first + 1)


def _add(parent: Element, **children: object) -> None:
    for tag, value in children.items():
        SubElement(parent, tag).text = str(value)
