"""A model that `vilod export-model` wrote."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vilod.core.boxes import at_most
from vilod.core.detections import Detections
from vilod.core.errors import VilodError
from vilod.learn.own.detector import About
from vilod.models.frozen import Render
from vilod.models.runtime import cores, session_of

LONGEST_SIDE = 4_096


@dataclass(frozen=True)
class Exported:
    about: About
    file: Path
    session: Any

    def detect(self, render: Render, size: tuple[int, int]) -> Detections:
        width, height = at_most(size, LONGEST_SIDE)
        boxes, scores, classes = self.session.run(None, {"image": render((width, height))})
        boxes = boxes * np.tile(np.divide(size, (width, height)), 2).astype(np.float32)
        certain = np.equal.outer(classes, np.arange(len(self.about.names))).astype(np.float32)
        return Detections(boxes, classes, scores, certain)


def open_export(source: str, file: Path) -> Exported:
    try:
        session = session_of(file, threads=cores())
    except Exception as error:  # ONNX Runtime's errors share no base class.
        raise VilodError(f"{file} is not a readable ONNX model.") from error
    notes = session.get_modelmeta().custom_metadata_map
    if not {"classes", "thresholds"} <= notes.keys():
        raise VilodError(
            f"{file} was not written by `vilod export-model`, so its outputs are unknown. "
            "Name the model that it was made from instead."
        )
    names, thresholds = json.loads(notes["classes"]), json.loads(notes["thresholds"])
    with file.open("rb") as opened:
        key = hashlib.file_digest(opened, "sha256").hexdigest()[:16]
    return Exported(About(source, "vilod export", key, names, thresholds), file, session)
