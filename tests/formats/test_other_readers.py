"""Other people's readers accept what vilod writes."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from globox import AnnotationSet
from pycocotools.coco import COCO

from tests.formats.files import annotation, coco, picture

CLASSES = ["zebra", "unused", "no", "<斑马>"]
BOXES = {"a.jpg": [("zebra", 10, 10, 30, 40), ("no", 0, 0, 100, 50)], "empty.jpg": []}
BOXES["é #1.2.jpg"] = [("<斑马>", 50, 5, 70, 45)]
ULTRALYTICS = """
import json, sys
from ultralytics.data.dataset import YOLODataset
from ultralytics.data import utils
utils.check_font = lambda *_: None  # It would download one.
data = utils.check_det_dataset(sys.argv[1], autodownload=False)
rows = {
    split: {
        one["im_file"]: [[*c, *b] for c, b in zip(one["cls"].tolist(), one["bboxes"].tolist())]
        for one in YOLODataset(data[split], data=data, augment=False).labels
    }
    for split in ("train", "val")
}
print(json.dumps([list(data["names"].values()), rows]))
"""


@pytest.fixture
def export(empty_project, tmp_path):
    for name in BOXES:
        picture(tmp_path / "set" / name)
    annotations = [
        annotation(key, CLASSES.index(name), (x1, y1, x2 - x1, y2 - y1))
        for key, boxes in enumerate(BOXES.values(), 1)
        for name, x1, y1, x2, y2 in boxes
    ]
    categories = [{"id": key, "name": name} for key, name in enumerate(CLASSES)]
    file = coco(tmp_path / "set/x.json", list(BOXES), annotations, categories)
    empty_project.add(file, empty_is_done=True)
    return lambda format: Path(empty_project.export(format, tmp_path / format).folder)


READERS = {
    "coco": lambda out: AnnotationSet.from_coco(out / "train/_annotations.coco.json"),
    "cvat": lambda out: AnnotationSet.from_cvat(out / "annotations.xml"),
    "labelme": lambda out: AnnotationSet.from_labelme(out / "train"),
    "voc": lambda out: AnnotationSet.from_pascal_voc(out / "Annotations"),
    "yolo": lambda out: AnnotationSet.from_yolo_v5(
        out / "labels/train", image_folder=out / "images/train"
    ).map_labels({str(key): name for key, name in enumerate(CLASSES)}),
}


@pytest.mark.parametrize("format", READERS)
def test_globox(export, format):
    start = format == "voc"  # globox keeps VOC's pixel numbers, which start at 1.
    read = {
        image.image_id: [
            (b.label, *(round(v, 2) for v in (b.xmin - start, b.ymin - start, b.xmax, b.ymax)))
            for b in image.boxes
        ]
        for image in READERS[format](export(format))
    }
    assert read == BOXES


def test_pycocotools(export):
    loaded = COCO(export("coco") / "train/_annotations.coco.json")
    assert [category["name"] for category in loaded.cats.values()] == CLASSES
    for key, image in loaded.imgs.items():
        found = [(loaded.cats[a["category_id"]]["name"], *a["bbox"]) for a in loaded.imgToAnns[key]]
        assert [(n, x, y, x + w, y + h) for n, x, y, w, h in found] == BOXES[image["file_name"]]
    assert len(loaded.imgs) == len(BOXES)


def test_ultralytics(export, tmp_path):
    python = os.environ.get("VILOD_TEST_ULTRALYTICS")
    if not python:
        pytest.skip(
            "needs Ultralytics: set VILOD_TEST_ULTRALYTICS (see docs/architecture/development.md)"
        )
    command = [python, "-c", ULTRALYTICS, export("yolo") / "data.yaml"]
    quiet = {"YOLO_OFFLINE": "true", "YOLO_AUTOINSTALL": "false", "YOLO_CONFIG_DIR": str(tmp_path)}
    output = subprocess.check_output(command, cwd=tmp_path, env=os.environ | quiet, text=True)
    names, splits = json.loads(output.splitlines()[-1])
    assert names == CLASSES
    for images in splits.values():
        read = {Path(path).name: rows for path, rows in images.items()}
        assert read == {
            image: [
                pytest.approx(
                    [CLASSES.index(n), (a + c) / 200, (b + d) / 100, (c - a) / 100, (d - b) / 50]
                )
                for n, a, b, c, d in boxes
            ]
            for image, boxes in BOXES.items()
        }
