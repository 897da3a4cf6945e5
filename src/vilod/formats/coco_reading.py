"""Reading COCO's JSON files."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from vilod.formats.geometry import Corners, around, enclosing
from vilod.formats.locating import Locator
from vilod.formats.records import Dataset, Entry, Label, Labels, Remark
from vilod.formats.source import Source
from vilod.formats.splits import file_split
from vilod.formats.text import LabelError, flag, number, read_bytes, stated_size

Json = dict[str, Any]
DONE = "vilod_done"
"""Marks an image as checked. Other tools also list images that nobody has looked at."""


def read_coco(source: Source) -> Iterator[Dataset]:
    own = [source.description] if source.description else source.files
    own = [file for file in own if file.suffix.lower() == ".json"]
    locator = cache(lambda: Locator(source))
    for file in dict.fromkeys(own + _files_around(source)):
        whole = file in own
        try:
            content = _load(file, certain=file == source.description)
            dataset = _dataset(source, locator(), file, content, whole) if content else None
        except LabelError as error:
            dataset = Dataset([], [], [error.remark(file)])
        if dataset and (whole or dataset.entries):
            yield dataset


def _files_around(source: Source) -> list[Path]:
    """Where someone who adds one split, or one image, has the rest of the data set."""
    if source.description:
        return []
    near = [folder for folder in source.upward(source.folder) if folder.is_relative_to(source.root)]
    near += [found for folder in near if (found := source.find(folder, "annotations"))]
    split = source.split_of(source.folder)
    files = (file for folder in near for file in source.with_suffix(folder, ".json"))
    return [file for file in files if split is None or file_split(file.stem) in (None, split)]


def _load(file: Path, certain: bool) -> Json | None:
    """None for JSON of another kind."""
    data = read_bytes(file)
    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        named = re.search("annotation|coco|instances", file.name.lower()) or file_split(file.stem)
        if not (certain or named or b'"file_name"' in data or b'"categories"' in data):
            return None
        line = getattr(error, "lineno", None)
        raise LabelError(f"This is not valid JSON in UTF-8: {error}.", line) from error
    return (
        content if isinstance(content, dict) and {"images", "categories"} <= set(content) else None
    )


def _dataset(source: Source, locator: Locator, file: Path, content: Json, whole: bool) -> Dataset:
    images = _objects(content, "images", "id", "file_name")
    annotations = _objects(content, "annotations", "image_id")
    names = _class_names(_objects(content, "categories", "id", "name"), annotations)
    by_image: dict[str, list[Json]] = defaultdict(list)
    for annotation in annotations:
        by_image[_key(annotation["image_id"])].append(annotation)

    split = file_split(file.stem) or source.split_of(file.parent)
    located = locator.locate((str(image["file_name"]) for image in images), file, split, whole)
    remarks = [found for found in located.values() if whole and isinstance(found, Remark)]
    uses = Counter(_key(image["id"]) for image in images)
    if lost := sum(len(found) for key, found in by_image.items() if key not in uses):
        remarks.append(Remark(file, None, f"Annotations for images that are not listed: {lost}."))

    entries = []
    for done, image in enumerate(images, 1):
        source.progress("Reading labels", done, len(images))
        path, key = located[str(image["file_name"])], _key(image["id"])
        if isinstance(path, Path):
            labels: Labels | Remark | None
            try:
                if uses[key] > 1:
                    raise LabelError(f"Several images have the id {key}.")
                labels = _labels(file, image, by_image.get(key, []), names)
            except LabelError as error:
                labels = Remark(file, None, f"{image['file_name']}: {error}")
            entries.append(Entry(path, split, labels))
    return Dataset(list(names.values()), entries, remarks)


def _objects(content: Json, section: str, *keys: str) -> list[Json]:
    items = content.get(section) or []
    if not isinstance(items, list):
        raise LabelError(f"`{section}` must be a list.")
    for place, item in enumerate(items, 1):
        for key in keys:
            if not isinstance(item, dict) or item.get(key) is None:
                raise LabelError(f"Entry {place} of `{section}` has no `{key}`.")
    return items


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
        attributes = annotation.get("attributes")
        attributes = attributes if isinstance(attributes, dict) else {}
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
        return around(x + width / 2, y + height / 2, width, height, math.radians(degrees))
    polygons = annotation.get("segmentation")
    if not (polygons and isinstance(polygons, list) and all(isinstance(p, list) for p in polygons)):
        raise LabelError("An annotation has neither a `bbox` nor a polygon.")
    return enclosing([number(value) for polygon in polygons for value in polygon])
