"""Runs the detector in this folder: python detect.py IMAGE... [--min-score X]

It needs `pip install onnxruntime numpy pillow`, and prints a line of JSON for each image.
"""

import argparse
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Or ONNX Runtime reports usage to its maker.

import onnxruntime


class Detector:
    def __init__(self, folder: Path = Path(__file__).parent) -> None:
        self.about = json.loads((folder / "model.json").read_bytes())
        model = folder / "model.onnx"
        self.session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])

    def __call__(self, image: Image.Image, min_score: float | None = None) -> list[dict[str, Any]]:
        pixels = np.asarray(ImageOps.exif_transpose(image).convert("RGB"))
        outputs = self.session.run(None, {"image": pixels})
        boxes, scores, classes = (np.asarray(output).tolist() for output in outputs)
        return [
            {"class": self.about["classes"][index], "score": score, "box": box}
            for box, score, index in zip(boxes, scores, classes, strict=True)
            if score >= (self.about["thresholds"][index] if min_score is None else min_score)
        ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images", nargs="+")
    parser.add_argument("--min-score", type=float, help="default: each class's own threshold")
    options, detect = parser.parse_args(), Detector()
    for path in options.images:
        with Image.open(path) as opened:
            print(json.dumps({"image": path, "objects": detect(opened, options.min_score)}))
