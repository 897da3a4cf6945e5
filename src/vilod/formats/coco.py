"""COCO's JSON files."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from vilod.core.arrays import Floats, Ints


def write_predictions(
    path: Path,
    class_names: Sequence[str],
    images: Iterable[tuple[str, int, int, Floats, Ints, Floats]],
) -> None:
    """Writes detections as one COCO file."""
    listed: list[dict[str, Any]] = []
    found: list[dict[str, Any]] = []
    for key, (name, width, height, boxes, classes, scores) in enumerate(images, 1):
        listed.append({"id": key, "file_name": name, "width": width, "height": height})
        for (x, y, x2, y2), c, s in zip(boxes.tolist(), classes, scores, strict=True):
            found.append(
                {"id": len(found) + 1, "image_id": key, "category_id": int(c) + 1, "iscrowd": 0}
                | {"bbox": [x, y, x2 - x, y2 - y], "area": (x2 - x) * (y2 - y), "score": float(s)}
            )
    categories = [{"id": key, "name": name} for key, name in enumerate(class_names, 1)]
    path.write_text(
        json.dumps({"info": {}, "images": listed, "annotations": found, "categories": categories})
    )
