"""The user's own detector inside the fast learner's graph, where it gives the candidates."""

from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from vilod.core.distortion import GREY
from vilod.learn.own.detector import MAX_BOXES, Opened
from vilod.learn.own.exported import Exported
from vilod.learn.own.pretrained import Pretrained
from vilod.models.frozen import MIN_OBJECTNESS
from vilod.ship import full
from vilod.ship.splicing import DOMAIN, OWN
from vilod.ship.tensors import areas, shape
from vilod.ship.tracing import traced


class _Call(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """Only the tracer sees these."""
        return torch.tensor([[0.0, 0, 50, 50], [20, 20, 90, 90]]), torch.tensor([0.9, 0.5])

    @staticmethod
    def symbolic(graph: Any, pixels: Any) -> Any:
        boxes, scores = graph.op(f"{DOMAIN}::{OWN}", pixels, outputs=2)
        floats = pixels.type().with_dtype(torch.float32)
        return boxes.setType(floats.with_sizes([None, 4])), scores.setType(
            floats.with_sizes([None])
        )


class _Padded(nn.Module):
    def __init__(self, detector: nn.Module) -> None:
        super().__init__()
        self.detector = detector

    def forward(self, pixels: Tensor) -> Any:
        height, width = shape(pixels)[:2]
        side, grey = torch.maximum(height, width), torch.tensor(GREY, dtype=torch.uint8)
        pixels = torch.cat([pixels, grey.expand(side - height, width, 3)])
        return self.detector(torch.cat([pixels, grey.expand(side, side - width, 3)], dim=1))  # ty: ignore[invalid-argument-type]


def proposals(pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Boxes as shares of the image, their objectness, and the log of their familiarity."""
    boxes, scores = (part[:MAX_BOXES] for part in _Call.apply(pixels))
    boxes = (boxes / shape(pixels)[:2].flip(0).repeat(2)).clamp(0, 1)
    scores = torch.where((scores >= MIN_OBJECTNESS) & (areas(boxes) > 0), scores, -1)
    # The whole image stands in where it finds nothing.
    boxes = torch.cat([boxes, torch.tensor([[0.0, 0, 1, 1]])])
    scores = torch.cat([scores, torch.zeros(1)])
    return boxes, scores, torch.zeros_like(scores)


def graph(opened: Opened) -> onnx.ModelProto:
    if isinstance(opened, Exported):
        return onnx.load(opened.file)
    assert isinstance(opened, Pretrained)
    detector: nn.Module = full.Detector(opened.as_model(), np.arange(len(opened.about.names)))
    detector, (width, height) = (
        _Padded(detector) if opened.padded else detector,
        opened.network.size,
    )
    with torch.no_grad():  # What a network sets up on its first image must not be traced.
        detector.eval()(torch.zeros(height, width, 3, dtype=torch.uint8))
    return traced(detector, (width, height))
