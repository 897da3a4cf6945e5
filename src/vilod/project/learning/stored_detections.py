"""The form in which an image's detections are kept."""

from collections.abc import Sequence

import numpy as np
import safetensors.numpy

from vilod.core.arrays import Ints
from vilod.core.detections import Detections
from vilod.project.classes import ClassTable
from vilod.store.cache import pack


def pack_detections(found: Detections, class_ids: Sequence[int]) -> bytes:
    return pack(vars(found) | {"class_ids": np.array(class_ids)})


def unpack_detections(blob: bytes) -> tuple[Detections, Ints]:
    """The detections, and the id of the class behind each of the model's outputs."""
    arrays = safetensors.numpy.load(blob)
    class_ids = arrays.pop("class_ids")
    return Detections(**arrays), class_ids


def in_classes_of_today(blob: bytes, table: ClassTable) -> Detections:
    """With a column for each class in use, whichever classes the model knew."""
    found, class_ids = unpack_detections(blob)
    places = table.positions(class_ids.tolist())
    today = np.equal.outer(places, np.arange(len(table.names)))
    return Detections(found.boxes, places[found.classes], found.scores, found.probabilities @ today)
