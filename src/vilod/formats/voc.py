"""Pascal VOC: an XML file an image, with corners as pixel numbers that start at 1."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element

from vilod.core.vocabulary import Split
from vilod.formats.class_lists import CLASS_LIST, class_order, lines_of, nearest
from vilod.formats.documents import parse_xml
from vilod.formats.geometry import Corners, around, enclosing
from vilod.formats.records import Dataset, Entry, Exported, Label, Labels, Remark
from vilod.formats.sidecars import Sidecars
from vilod.formats.source import Source, folded
from vilod.formats.splits import EXPORT_NAMES, WORDS
from vilod.formats.text import (
    LabelError,
    confidence,
    flag,
    holds,
    number,
    read_bytes,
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
        groups: dict[Path, list[Path]] = defaultdict(list)
        for folder, images in source.folders.items():
            mark = nearest(source, folder, "ImageSets", CLASS_LIST)
            groups[mark.parent if mark else source.root] += images
        for root, images in groups.items():
            remarks: list[Remark] = []
            splits: dict[str, Split] = {}
            for word, split in WORDS.items():
                for line in lines_of(
                    source.find(root, "ImageSets", "Main", f"{word}.txt"), remarks
                ):
                    splits.setdefault(folded(line.replace("\\", "/").rpartition("/")[2]), split)
            if not labels and not splits:
                continue
            entries = [
                Entry(i, splits.get(folded(i.stem)) or splits.get(folded(i.name)), labels.get(i))
                for i in images
            ]
            if any(entry.labels or entry.split for entry in entries):
                listed = lines_of(source.find(root, CLASS_LIST), remarks)
                yield Dataset(class_order(listed, (e.labels for e in entries)), entries, remarks)
        if sidecars.remarks:
            yield Dataset([], [], sidecars.remarks)

    def image_folder(self, split: Split) -> str:
        return "JPEGImages"

    def write(self, folder: Path, classes: Sequence[str], images: Sequence[Exported]) -> list[str]:
        annotations = folder / "Annotations"
        for image in images:
            write_lines(annotations / f"{image.stem}.xml", _annotation(image))
        lists = {name: {split} for split, name in EXPORT_NAMES.items()}
        for name, splits in (lists | {"trainval": {"pool", "val"}}).items():
            if stems := [image.stem for image in images if image.split in splits]:
                write_lines(folder / "ImageSets" / "Main" / f"{name}.txt", stems)
        write_lines(folder / CLASS_LIST, classes)
        return []


def _resembles(_: Path, head: bytes) -> bool:
    return holds(head, b"<annotation") and not holds(head, b"<annotations")


def _parse(file: Path) -> Labels:
    root = parse_xml(read_bytes(file))
    if root.tag != "annotation":
        raise LabelError(f"A Pascal VOC file starts with <annotation>, not <{root.tag}>.")
    boxes, converted = [], 0
    for item in root.findall("object"):
        name = item.findtext("name", "").strip()
        if not name:
            raise LabelError("An <object> has no <name>.")
        converted += item.find("bndbox") is None
        score = confidence((item.findtext("confidence") or item.findtext("score", "")).strip())
        boxes.append(Label(name, *_corners(item), score, False, flag(item.findtext("difficult"))))
    sides = root.find("size")
    size = None if sides is None else stated_size(sides.findtext("width"), sides.findtext("height"))
    return Labels(file, tuple(boxes), stated_size=size, converted=converted)


def _corners(item: Element) -> Corners:
    if (box := item.find("bndbox")) is not None:
        x1, y1, x2, y2 = enclosing(_numbers(box, CORNERS))
        # Both corners are pixels of the box. Equal ones are a stray click, and stay without area.
        return x1 - (x1 < x2), y1 - (y1 < y2), x2, y2
    if (box := item.find("robndbox")) is not None:
        return around(*_numbers(box, ("cx", "cy", "w", "h", "angle")))
    if (polygon := item.find("polygon")) is not None:
        points = (part for part in polygon.iter() if part.tag.startswith(("x", "y")))
        return enclosing([number(part.text) for part in points])
    raise LabelError("An <object> has no <bndbox>.")


def _numbers(parent: Element, tags: Sequence[str]) -> list[float]:
    texts = [parent.findtext(tag, "").strip() for tag in tags]
    if "" in texts:
        raise LabelError(f"A box has no <{tags[texts.index('')]}>.")
    return list(map(number, texts))


def _annotation(image: Exported) -> Iterator[str]:
    """As text, because building a tree first takes several times as long."""
    yield f"""<annotation>
  <folder>JPEGImages</folder>
  <filename>{escape(image.name)}</filename>
  <size><width>{image.width}</width><height>{image.height}</height><depth>3</depth></size>"""
    for box in image.boxes:
        x1, x2 = _pixels(box.x1, box.x2, image.width)
        y1, y2 = _pixels(box.y1, box.y2, image.height)
        yield f"""  <object>
    <name>{escape(box.name)}</name>
    <pose>Unspecified</pose>
    <truncated>0</truncated>
    <difficult>{box.difficult:d}</difficult>
    <bndbox><xmin>{x1}</xmin><ymin>{y1}</ymin><xmax>{x2}</xmax><ymax>{y2}</ymax></bndbox>"""
        if box.score is not None:
            yield f"    <confidence>{box.score}</confidence>"
        yield "  </object>"
    yield "</annotation>"


def _pixels(low: float, high: float, limit: int) -> tuple[int, int]:
    """Whole numbers, which many readers insist on; never equal ones, which read as no area."""
    first = max(1, min(round(low) + 1, limit - 1))
    return first, max(round(high), first + 1)
