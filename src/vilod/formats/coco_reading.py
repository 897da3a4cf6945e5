"""Reading COCO's JSON files."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from vilod.formats.documents import Json, mapping, objects, parse_json
from vilod.formats.geometry import Corners, around, enclosing
from vilod.formats.listings import Item, Listing, named_like_labels, read_listings
from vilod.formats.records import Dataset, Label, Labels, Remark, counted
from vilod.formats.source import Source
from vilod.formats.text import (
    DONE,
    MAX_LISTING_BYTES,
    LabelError,
    flag,
    holds,
    number,
    read_bytes,
    stated_size,
)


def read_coco(source: Source) -> Iterator[Dataset]:
    return read_listings(source, (".json",), partial(_listing, source))


def _listing(source: Source, file: Path) -> Listing | None:
    data = read_bytes(file, MAX_LISTING_BYTES)
    certain = named_like_labels(file) or file == source.description
    if not (certain or holds(data, b'"file_name"', b'"categories"')):
        return None
    content = parse_json(data)
    if not isinstance(content, dict) or not {"images", "categories"} <= content.keys():
        return None

    images = objects(content, "images", "id", "file_name")
    annotations = objects(content, "annotations", "image_id")
    names = _class_names(objects(content, "categories", "id", "name"), annotations)
    by_image: dict[str, list[Json]] = defaultdict(list)
    for annotation in annotations:
        by_image[_key(annotation["image_id"])].append(annotation)
    uses = Counter(_key(image["id"]) for image in images)
    lost = sum(len(found) for key, found in by_image.items() if key not in uses)

    items = []
    for done, image in enumerate(images, 1):
        source.progress("Reading labels", done, len(images))
        name, key = str(image["file_name"]), _key(image["id"])
        labels: Labels | Remark | None
        try:
            if uses[key] > 1:
                raise LabelError(f"Several images have the id {key}.")
            labels = _labels(file, image, by_image.get(key, []), names)
        except LabelError as error:
            labels = Remark(file, None, f"{name}: {error}")
        items.append(Item(name, labels))
    remarks = counted(file, {"Annotations for images that are not listed": lost})
    return Listing(items, list(names.values()), remarks)


def _key(value: object) -> str:
    """One id, whether it is written 7, 7.0 or "7"."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _class_names(categories: list[Json], annotations: list[Json]) -> dict[str, str]:
    """By id, in the order of the ids."""
    used = {_key(annotation.get("category_id")) for annotation in annotations}
    if all(_key(category["id"]).isdecimal() for category in categories):
        categories = sorted(categories, key=lambda category: number(category["id"]))
    children: dict[str, set[str]] = defaultdict(set)
    for category in categories:
        children[str(category.get("supercategory") or "")].add(_key(category["id"]))
    names: dict[str, str] = {}
    for category in categories:
        key, name = _key(category["id"]), str(category["name"])
        # Many tools fill `supercategory` with the class's own name. That makes no parent.
        is_parent = children[name] - {key} and category.get("supercategory") != name
        if (key in used or not is_parent) and names.setdefault(key, name) != name:
            raise LabelError(f"Both “{names[key]}” and “{name}” have the category id {key}.")
    return names


def _labels(
    file: Path, image: Json, annotations: list[Json], names: dict[str, str]
) -> Labels | None:
    if not annotations and not image.get(DONE):
        return None
    boxes, converted = [], 0
    for annotation in annotations:
        category = _key(annotation.get("category_id"))
        if category not in names:
            raise LabelError(f"The category id {category} is not in `categories`.")
        attributes = mapping(annotation.get("attributes"))
        degrees = number(attributes.get("rotation") or 0)
        converted += bool(degrees or not annotation.get("bbox"))
        score = annotation.get("score")
        boxes.append(
            Label(
                names[category],
                *_corners(annotation, degrees),
                score=None if score is None else number(score),
                ignore=flag(annotation.get("iscrowd")),
                difficult=flag(attributes.get("difficult")),
            )
        )
    size = stated_size(image.get("width"), image.get("height"))
    return Labels(file, tuple(boxes), stated_size=size, converted=converted)


def _corners(annotation: Json, degrees: float) -> Corners:
    if box := annotation.get("bbox"):
        if not isinstance(box, list) or len(box) != 4:
            raise LabelError("A `bbox` needs four numbers: x, y, width and height.")
        x, y, width, height = map(number, box)
        if not degrees:
            return x, y, x + width, y + height
        return around(x + width / 2, y + height / 2, width, height, math.radians(degrees))
    polygons = annotation.get("segmentation")
    if not (polygons and isinstance(polygons, list) and all(isinstance(p, list) for p in polygons)):
        raise LabelError("An annotation has neither a `bbox` nor a polygon.")
    return enclosing([number(value) for polygon in polygons for value in polygon])
