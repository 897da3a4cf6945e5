"""A full detector as an ONNX graph."""

import onnx
import torch
from torch import Tensor, nn

from vilod.core.arrays import Ints
from vilod.core.errors import VilodError, cause_of
from vilod.learn.full.model import MAX_BOXES, SUREST, FullModel, candidates
from vilod.learn.full.network import Network
from vilod.ship.tensors import iou, shape, suppress
from vilod.ship.tracing import traced
from vilod.ship.views import stretched


class Detector(nn.Module):
    def __init__(self, model: FullModel, classes: Ints) -> None:
        super().__init__()
        self.network = Network.load(model.stored)
        self._calibration, self._classes = model.calibration.tolist(), torch.tensor(classes)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        network, (shift, slope) = self.network, self._calibration
        view = stretched(pixels, torch.tensor(network.size[::-1])) / 255
        boxes, every_score = candidates(network, network.encode(view))
        scores, classes = every_score.max(dim=1)
        clashes = (iou(boxes, boxes) > network.same_object) & (classes[:, None] == classes)
        kept = suppress(clashes, scores)[:MAX_BOXES]
        chances = (shift + slope * scores[kept].clamp(max=SUREST).logit()).sigmoid()
        in_pixels = boxes[kept] * shape(pixels)[:2].flip(0).repeat(2)
        return in_pixels, chances, self._classes[classes[kept]]


def graph(model: FullModel, classes: Ints) -> onnx.ModelProto:
    """`classes` gives the number under which each of the model's outputs is reported."""
    detector = Detector(model, classes).eval()
    width, height = detector.network.size
    with torch.no_grad():  # What a network sets up on its first image must not be traced.
        detector(torch.zeros(height, width, 3, dtype=torch.uint8))
    try:
        return traced(detector, (width, height))
    except RuntimeError as error:
        cause = cause_of(error)
        weights = detector.network.blueprint.weights
        raise VilodError(f"Can't write {weights} as ONNX. Cause: {cause}.") from error
