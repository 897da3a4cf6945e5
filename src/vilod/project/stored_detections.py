"""Reading the detections that are kept for an image."""

import safetensors.numpy

from vilod.core.arrays import Ints
from vilod.core.detections import Detections


def unpack_detections(blob: bytes) -> tuple[Detections, Ints]:
    """The detections, and the id of the class behind each of the model's outputs."""
    arrays = safetensors.numpy.load(blob)
    class_ids = arrays.pop("class_ids")
    return Detections(**arrays), class_ids
