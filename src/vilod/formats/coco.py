"""COCO: one JSON file a split, with each box as x, y, width and height in pixels."""

import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from vilod.core.arrays import Floats, Ints
from vilod.core.errors import VilodError
from vilod.core.vocabulary import Split
from vilod.disk.replacing import replacing
from vilod.formats.coco_reading import read_coco
from vilod.formats.documents import Json
from vilod.formats.records import Dataset, Exported, Label
from vilod.formats.source import Source
from vilod.formats.splits import EXPORT_NAMES
from vilod.formats.text import DONE

PREDICTED = "Predicted by vilod"


class Coco:
    name = "coco"
    descriptions: tuple[str, ...] = (".json",)
    keeps_ignore = True
    keeps_difficult = True

    def read(self, source: Source) -> Iterator[Dataset]:
        return read_coco(source)

    def image_folder(self, split: Split) -> str:
        return EXPORT_NAMES[split]

    def write(self, folder: Path, classes: Sequence[str], images: Sequence[Exported]) -> list[str]:
        for split, name in EXPORT_NAMES.items():
            if chosen := [image for image in images if image.split == split]:
                file = folder / name / "_annotations.coco.json"
                _write(file, classes, chosen, "Written by vilod", {DONE: True})
        return []


def write_predictions(
    path: Path,
    class_names: Sequence[str],
    images: Iterable[tuple[str, int, int, Floats, Ints, Floats]],
) -> None:
    """Each image is its file name, width, height, boxes (xyxy), class indices and scores."""

    def predicted() -> Iterator[Exported]:
        for name, width, height, boxes, classes, scores in images:
            rows = zip(boxes.tolist(), classes.tolist(), scores.tolist(), strict=True)
            labels = [Label(class_names[c], x1, y1, x2, y2, s) for (x1, y1, x2, y2), c, s in rows]
            yield Exported(name, width, height, "pool", labels)

    try:
        with replacing(path, durable=False) as partial:
            _write(partial, class_names, predicted(), PREDICTED, {})
    except OSError as error:
        raise VilodError(f"Can't write {path}: {error.strerror}.") from error


def holds_predictions(path: Path) -> bool:
    """Whether `write_predictions` wrote the file, and no label was added to it since."""
    try:
        content = json.loads(path.read_bytes())
        scored = all("score" in found for found in content["annotations"])
        return scored and content["info"] == {"description": PREDICTED}
    except ValueError, KeyError, TypeError:
        return False


def _write(
    path: Path, classes: Sequence[str], images: Iterable[Exported], about: str, mark: Json
) -> None:
    """Holds one image at a time. The two lists grow in nameless files until the last has come."""
    # Ids start at 1, because pycocotools takes an id of 0 for "no match".
    ids, box_ids = {name: key for key, name in enumerate(classes, 1)}, count(1)
    head = {
        "info": {"description": about},
        "licenses": [],
        "categories": [{"id": key, "name": name, "supercategory": ""} for name, key in ids.items()],
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryFile(dir=path.parent) as listed, TemporaryFile(dir=path.parent) as boxes:
        for key, image in enumerate(images, 1):
            size = {"width": image.width, "height": image.height}
            _extend(listed, [{"id": key, "file_name": image.name} | size | mark])
            entries = [
                {"id": next(box_ids), "image_id": key, "category_id": ids[box.name]} | _shape(box)
                for box in image.boxes
            ]
            _extend(boxes, entries)
        with path.open("wb") as file:
            file.write(b"{" + _inside(head))
            for name, spool in (("images", listed), ("annotations", boxes)):
                file.write(f', "{name}": ['.encode())
                spool.seek(0)
                shutil.copyfileobj(spool, file)
                file.write(b"]")
            file.write(b"}")


def _extend(spool: IO[bytes], entries: list[Json]) -> None:
    if entries:
        spool.write((b", " if spool.tell() else b"") + _inside(entries))


def _inside(content: object) -> bytes:
    # ASCII with escapes, because pycocotools opens files in the system's encoding.
    return json.dumps(content, allow_nan=False)[1:-1].encode("ascii")


def _shape(box: Label) -> Json:
    x, y, x2, y2 = (round(value, 3) for value in (box.x1, box.y1, box.x2, box.y2))
    width, height = round(x2 - x, 3), round(y2 - y, 3)
    shape: Json = {
        "bbox": [x, y, width, height],
        "area": round(width * height, 3),
        "iscrowd": int(box.ignore),
    }
    if box.score is not None:
        shape["score"] = box.score
    if box.difficult:
        shape["attributes"] = {"difficult": True}
    return shape
