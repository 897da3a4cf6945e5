"""The fast learner's model as an ONNX graph."""

import onnx
import torch
from torch import Tensor, nn

from vilod.core.arrays import Ints
from vilod.learn.fast.model import FastModel
from vilod.learn.own.detector import OwnDetector
from vilod.models.frozen import FrozenModels
from vilod.ship import dense, general, own, scorer
from vilod.ship.splicing import OWN, splice
from vilod.ship.tensors import shape
from vilod.ship.tracing import traced


class Detector(nn.Module):
    def __init__(self, model: FastModel, frozen: FrozenModels, classes: Ints) -> None:
        super().__init__()
        self._model, self._networks, self._classes = model, frozen.network, torch.tensor(classes)
        self._own = frozen.own is not None
        self._members = [
            m.frozen(torch.float32) for m in (model.dense.members if model.dense else [])
        ]
        self.heads = nn.ModuleList(self._members)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        model, offered = self._model, {}
        if model.general:
            found = own.proposals(pixels) if self._own else general.queries(self._networks, pixels)
            offered["general"] = general.candidates(model.general, self._networks, pixels, *found)
        if model.dense:
            offered["dense"] = dense.candidates(model.dense, self._members, self._networks, pixels)
        boxes, scores, classes = scorer.detect(model.scorer, offered)
        return boxes * shape(pixels)[:2].flip(0).repeat(2), scores, self._classes[classes]


def graph(
    model: FastModel, frozen: FrozenModels, classes: Ints, usual_size: tuple[int, int]
) -> onnx.ModelProto:
    """`classes` gives the number under which each of the model's outputs is reported."""

    def network_of(name: str) -> onnx.ModelProto:
        if name == OWN and isinstance(frozen.own, OwnDetector):
            return own.graph(frozen.own.open())
        return onnx.load(frozen.converted(name))

    whole = traced(Detector(model, frozen, classes), usual_size)
    splice(whole, network_of)
    return whole
