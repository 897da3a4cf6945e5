"""Times FiftyOne's import and export. It runs in FiftyOne's own environment, without vilod."""

import json
import sys
import time
from pathlib import Path

import fiftyone as fo

format, source, out, result = sys.argv[1:]
fo.Dataset().delete()  # Connecting to its database is start-up, which is not timed.

start = time.perf_counter()
if format == "coco":
    kind = fo.types.COCODetectionDataset
    place = {
        "data_path": f"{source}/train",
        "labels_path": f"{source}/train/_annotations.coco.json",
    }
    dataset = fo.Dataset.from_dir(dataset_type=kind, label_types=["detections"], **place)
else:
    kind = fo.types.YOLOv5Dataset
    dataset = fo.Dataset.from_dir(dataset_type=kind, dataset_dir=source, split="train")
labels_read = time.perf_counter()
dataset.compute_metadata()  # The images' sizes. It skips those that a COCO file has stated.
imported = time.perf_counter()
dataset.export(export_dir=out, dataset_type=kind, export_media=True)
exported = time.perf_counter()

(field,) = dataset.get_field_schema(embedded_doc_type=fo.Detections)
seconds = {"import": imported - start, "export": exported - imported}
seconds["sizes"] = imported - labels_read
counts = {"images": len(dataset), "boxes": dataset.count(f"{field}.detections")}
Path(result).write_text(json.dumps(seconds | counts | {"version": fo.__version__}))
dataset.delete()
