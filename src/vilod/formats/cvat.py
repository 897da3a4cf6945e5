"""CVAT for images 1.1: one XML file, with corners in pixels."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element

from vilod.core.vocabulary import Split
from vilod.formats.documents import parse_xml
from vilod.formats.geometry import Corners, around, around_ellipse, enclosing
from vilod.formats.listings import Item, Listing, read_listings
from vilod.formats.records import (
    BOXLESS,
    UNSCORED,
    Dataset,
    Exported,
    Label,
    Labels,
    Remark,
    counted,
)
from vilod.formats.source import Source, folded
from vilod.formats.splits import EXPORT_NAMES, folder_split
from vilod.formats.text import (
    DONE,
    MAX_LISTING_BYTES,
    LabelError,
    class_name,
    confidence,
    flag,
    holds,
    number,
    read_bytes,
    stated_size,
    write_lines,
)

WITH_AREA = frozenset({"box", "polygon", "ellipse", "mask", "cuboid"})


class Cvat:
    name = "cvat"
    descriptions: tuple[str, ...] = (".xml",)
    keeps_ignore = True
    keeps_difficult = True

    def read(self, source: Source) -> Iterator[Dataset]:
        return read_listings(source, self.descriptions, partial(_listing, source))

    def image_folder(self, split: Split) -> str:
        return f"images/{EXPORT_NAMES[split]}"

    def write(self, folder: Path, classes: Sequence[str], images: Sequence[Exported]) -> list[str]:
        write_lines(folder / "annotations.xml", _document(classes, images))
        return []


def _listing(source: Source, file: Path) -> Listing | None:
    if not holds(read_bytes(file, 4096, head=True), b"<annotations"):
        return None
    root = parse_xml(read_bytes(file, MAX_LISTING_BYTES))
    if root.tag != "annotations":
        return None
    if root.find("track") is not None:
        raise LabelError("This is “CVAT for video”. Export it as “CVAT for images”.")
    # The points of a skeleton are labels too, with a parent.
    labels = root.iterfind("meta/*/labels/label")
    declared = [label.findtext("name", "").strip() for label in labels if _is_class(label)]
    overall = root.findtext("meta/*/subset", "")
    folders = {folded(part) for f in source.folders for part in f.parts[len(source.root.parts) :]}
    items, others = [], 0
    for image in root.findall("image"):
        name, subset = image.get("name", ""), image.get("subset", overall)
        shapes = [shape for shape in image if shape.tag in WITH_AREA]
        others += len(image) - len(shapes)
        found: Labels | Remark | None = None
        try:
            if shapes or flag(image.get(DONE)):
                size = stated_size(image.get("width"), image.get("height"))
                converted = sum(s.tag != "box" or bool(_radians(s)) for s in shapes)
                found = Labels(file, tuple(map(_label, shapes)), False, size, converted)
        except LabelError as error:
            found = Remark(file, None, f"{name}: {error}")
        # A project's export has a folder for each subset, which the names leave out.
        if "subset" in image.attrib and folded(subset) in folders:
            name = f"{subset}/{name.removeprefix(f'{subset}/')}"
        items.append(Item(name, found, folder_split(subset)))
    return Listing(items, declared, counted(file, {BOXLESS: others}))


def _is_class(label: Element) -> bool:
    named = bool(label.findtext("name", "").strip())
    return named and not label.findtext("parent") and label.findtext("type") != "tag"


def _label(shape: Element) -> Label:
    attributes = {found.get("name"): found.text for found in shape}
    # `semi-auto` is a model's shape that a person has changed, and `file` an uploaded one.
    origin, score = shape.get("source", "file"), None
    if origin in ("auto", "file"):
        score = confidence(attributes.get("score") or attributes.get("confidence"))
    return Label(
        class_name(shape.get("label")),
        *_corners(shape),
        score=UNSCORED if score is None and origin == "auto" else score,
        ignore=flag(attributes.get("ignore") or attributes.get("iscrowd")),
        difficult=flag(attributes.get("difficult")),
    )


def _corners(shape: Element) -> Corners:
    if shape.tag == "box":
        x1, y1, x2, y2 = _numbers(shape, "xtl", "ytl", "xbr", "ybr")
        if radians := _radians(shape):
            return around((x1 + x2) / 2, (y1 + y2) / 2, abs(x2 - x1), abs(y2 - y1), radians)
        return x1, y1, x2, y2
    if shape.tag == "polygon":
        return enclosing([number(value) for value in re.split("[,;]", shape.get("points", ""))])
    if shape.tag == "ellipse":
        x, y, across, down = _numbers(shape, "cx", "cy", "rx", "ry")
        return around_ellipse(x, y, across, down, _radians(shape))
    if shape.tag == "mask":
        x, y, width, height = _numbers(shape, "left", "top", "width", "height")
        return x, y, x + width, y + height
    corners = (f"{corner}{face}" for face in "12" for corner in ("tl", "bl", "tr", "br"))
    return enclosing(_numbers(shape, *(axis + corner for corner in corners for axis in "xy")))


def _numbers(shape: Element, *keys: str) -> list[float]:
    try:
        return [number(shape.attrib[key]) for key in keys]
    except KeyError as error:
        raise LabelError(f"A <{shape.tag}> has no {error}.") from error


def _radians(shape: Element) -> float:
    return math.radians(number(shape.get("rotation") or 0))


def _document(classes: Sequence[str], images: Sequence[Exported]) -> Iterator[str]:
    used = {key for image in images for box in image.boxes for key in _attributes(box)}
    declared = "".join(map(_declaration, sorted(used)))
    subsets = "\n".join(dict.fromkeys(EXPORT_NAMES[image.split] for image in images))
    yield '<?xml version="1.0" encoding="utf-8"?>\n<annotations>\n  <version>1.1</version>'
    yield "  <meta>\n    <project>\n      <name>vilod</name>\n      <labels>"
    for name in classes:
        parts = f"<name>{escape(name)}</name><type>any</type><attributes>{declared}</attributes>"
        yield f"        <label>{parts}</label>"
    yield f"      </labels>\n      <subsets>{subsets}</subsets>\n    </project>\n  </meta>"
    for key, image in enumerate(images):
        yield (
            f'  <image id="{key}" name="{escape(image.name)}" subset="{EXPORT_NAMES[image.split]}"'
            f' width="{image.width}" height="{image.height}" {DONE}="1">'
        )
        yield from map(_box, image.boxes)
        yield "  </image>"
    yield "</annotations>"


def _box(box: Label) -> str:
    origin = "manual" if box.score is None else "auto"
    corners = f'xtl="{box.x1:.3f}" ytl="{box.y1:.3f}" xbr="{box.x2:.3f}" ybr="{box.y2:.3f}"'
    inside = "".join(f'<attribute name="{k}">{v}</attribute>' for k, v in _attributes(box).items())
    start = f'label="{escape(box.name)}" source="{origin}" occluded="0" {corners} z_order="0"'
    return f"    <box {start}>{inside}</box>"


def _attributes(box: Label) -> dict[str, str]:
    found = dict.fromkeys(box.flags, "true")
    return found if box.score is None else found | {"score": str(box.score)}


def _declaration(name: str) -> str:
    kind, default = ("text", "") if name == "score" else ("checkbox", "false")
    return (
        f"<attribute><name>{name}</name><mutable>False</mutable><input_type>{kind}</input_type>"
        f"<default_value>{default}</default_value><values>{default}</values></attribute>"
    )
