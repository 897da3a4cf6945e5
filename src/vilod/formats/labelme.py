"""LabelMe: a JSON file beside each image, with shapes as points in pixels."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from vilod.core.errors import VilodError
from vilod.core.vocabulary import Split
from vilod.formats.class_lists import CLASS_LIST, class_order, lines_of, nearest
from vilod.formats.documents import Json, mapping, objects, parse_json
from vilod.formats.embedded import EMBEDDED, embedded_image
from vilod.formats.geometry import Corners, around_ellipse, enclosing, flattened
from vilod.formats.records import BOXLESS, Dataset, Entry, Exported, Label, Labels, counted
from vilod.formats.sidecars import NO_IMAGE, Sidecars
from vilod.formats.source import Source
from vilod.formats.splits import EXPORT_NAMES
from vilod.formats.text import (
    MAX_LISTING_BYTES,
    class_name,
    confidence,
    flag,
    holds,
    read_bytes,
    stated_size,
    write_lines,
    write_text,
)

VERSION = "5.0.0"
WITHOUT_AREA = ("point", "points", "line", "linestrip")
NO_CLASSES = ("__ignore__", "_background_")
"""LabelMe's own examples start their lists of classes with these."""


class LabelMe:
    name = "labelme"
    descriptions: tuple[str, ...] = ()
    keeps_ignore = True
    keeps_difficult = True

    def read(self, source: Source) -> Iterator[Dataset]:
        sidecars = Sidecars(source, ".json", ["annotations", "labels"], _resembles)
        counts: Counter[str] = Counter()
        labels = sidecars.read(lambda _, file: _parse(file, counts))
        remarks = counted(source.path, counts)
        for remark in sidecars.remarks:
            if remark.message == NO_IMAGE and embedded_image(remark.path):
                if not source.images:
                    raise VilodError(f"{remark.path}: {EMBEDDED}")
                remark = replace(remark, message=EMBEDDED)
            remarks.append(remark)
        if labels:
            file = nearest(source, next(iter(labels)).parent, CLASS_LIST, "labels.txt")
            listed = [name for name in lines_of(file, remarks) if name not in NO_CLASSES]
            entries = [Entry(image, None, labels.get(image)) for image in source.images]
            yield Dataset(class_order(listed, labels.values()), entries, remarks)
        elif remarks:
            yield Dataset([], [], remarks)

    def image_folder(self, split: Split) -> str:
        return EXPORT_NAMES[split]

    def write(self, folder: Path, classes: Sequence[str], images: Sequence[Exported]) -> list[str]:
        folders = {split: folder / name for split, name in EXPORT_NAMES.items()}
        for image in images:
            content: Json = {
                "version": VERSION,
                "flags": {},
                "shapes": list(map(_shape, image.boxes)),
                "imagePath": image.name,
                "imageData": None,
                "imageHeight": image.height,
                "imageWidth": image.width,
            }
            write_text(folders[image.split] / f"{image.stem}.json", json.dumps(content))
        write_lines(folder / CLASS_LIST, classes)
        return []


def _resembles(_: Path, head: bytes) -> bool:
    return holds(head, b'"shapes"', b'"imagePath"', b'"imageData"')


def _parse(file: Path, counts: Counter[str]) -> Labels | None:
    content = parse_json(read_bytes(file, MAX_LISTING_BYTES))
    if not isinstance(content, dict) or "shapes" not in content:
        return None
    shapes = objects(content, "shapes", "points")
    boxes: dict[object, Label] = {}
    converted = set()
    for place, shape in enumerate(shapes):
        kind, name = shape.get("shape_type") or "polygon", class_name(shape.get("label"))
        if kind in WITHOUT_AREA or name == "__ignore__":
            counts[BOXLESS] += 1
            continue
        flags = mapping(shape.get("flags"))
        box = Label(
            name,
            *_corners(kind, flattened(shape["points"])),
            score=confidence(shape.get("score")),
            ignore=flag(flags.get("ignore")),
            difficult=flag(flags.get("difficult") or shape.get("difficult")),
        )
        # Polygons of one class and group are the visible parts of one object.
        grouped = kind == "polygon" and shape.get("group_id") is not None
        key = (name, str(shape["group_id"])) if grouped else place
        if other := boxes.get(key):
            x1, y1, x2, y2 = enclosing([v for b in (box, other) for v in (b.x1, b.y1, b.x2, b.y2)])
            box = replace(box, x1=x1, y1=y1, x2=x2, y2=y2)
        boxes[key] = box
        if kind != "rectangle":
            converted.add(key)
    if shapes and not boxes:
        return None
    size = stated_size(content.get("imageWidth"), content.get("imageHeight"))
    return Labels(file, tuple(boxes.values()), stated_size=size, converted=len(converted))


def _corners(kind: object, points: list[float]) -> Corners:
    if kind == "circle" and len(points) == 4:
        radius = math.dist(points[:2], points[2:])
        return around_ellipse(points[0], points[1], radius, radius)
    return enclosing(points)


def _shape(box: Label) -> Json:
    shape: Json = {
        "label": box.name,
        "points": [[box.x1, box.y1], [box.x2, box.y2]],
        "group_id": None,
        "shape_type": "rectangle",
        "flags": dict.fromkeys(box.flags, True),
    }
    return shape if box.score is None else shape | {"score": box.score}
