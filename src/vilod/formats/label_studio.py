"""Label Studio: a JSON list of tasks, with each box in percent of the image's sides."""

import json
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

from vilod.core.vocabulary import Split
from vilod.formats.documents import Json
from vilod.formats.label_studio_reading import Tasks
from vilod.formats.listings import read_listings
from vilod.formats.records import Dataset, Exported, Label
from vilod.formats.source import Source
from vilod.formats.splits import EXPORT_NAMES
from vilod.formats.text import write_lines, write_text


class LabelStudio:
    name = "labelstudio"
    descriptions: tuple[str, ...] = (".json",)
    keeps_ignore = True
    keeps_difficult = True

    def read(self, source: Source) -> Iterator[Dataset]:
        return read_listings(source, self.descriptions, Tasks(source).listing)

    def image_folder(self, split: Split) -> str:
        return f"images/{EXPORT_NAMES[split]}"

    def write(self, folder: Path, classes: Sequence[str], images: Sequence[Exported]) -> list[str]:
        tasks = ",\n".join(json.dumps(self._task(image)) for image in images)
        write_text(folder / "tasks.json", f"[\n{tasks}\n]\n")
        config = [
            "<View>",
            '  <Image name="image" value="$image"/>',
            '  <RectangleLabels name="label" toName="image">',
            *(f'    <Label value="{escape(name)}"/>' for name in classes),
            "  </RectangleLabels>",
            "</View>",
        ]
        write_lines(folder / "label_config.xml", config)
        return []

    def _task(self, image: Exported) -> Json:
        path = quote(f"{self.image_folder(image.split)}/{image.name}")
        data = {"image": f"/data/local-files/?d={path}", "split": EXPORT_NAMES[image.split]}
        result = [_region(key, box, image) for key, box in enumerate(image.boxes, 1)]
        if any(box.score is not None for box in image.boxes):
            return {"data": data, "predictions": [{"model_version": "vilod", "result": result}]}
        return {"data": data, "annotations": [{"result": result}]}


def _region(key: int, box: Label, image: Exported) -> Json:
    across, down = 100 / image.width, 100 / image.height
    region: Json = {
        "id": f"box{key}",
        "type": "rectanglelabels",
        "from_name": "label",
        "to_name": "image",
        "original_width": image.width,
        "original_height": image.height,
        "image_rotation": 0,
        "value": {
            "x": box.x1 * across,
            "y": box.y1 * down,
            "width": (box.x2 - box.x1) * across,
            "height": (box.y2 - box.y1) * down,
            "rotation": 0,
            "rectanglelabels": [box.name],
        },
    }
    if box.score is not None:
        region["score"] = box.score
    if box.flags:
        region["meta"] = {"text": box.flags}
    return region
