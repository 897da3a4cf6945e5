"""The fast learner's model as an ONNX graph."""

import io
import warnings

import onnx
import torch
from torch import Tensor, nn

from vilod.core.arrays import Ints
from vilod.learn.fast.model import FastModel
from vilod.models.convert import OPSET
from vilod.models.frozen import FrozenModels
from vilod.ship import dense, general, scorer
from vilod.ship.splicing import DOMAIN, splice
from vilod.ship.tensors import shape

OUTPUTS = ["boxes", "scores", "classes"]


class Detector(nn.Module):
    def __init__(self, model: FastModel, frozen: FrozenModels, classes: Ints) -> None:
        super().__init__()
        self._model, self._networks, self._classes = model, frozen.network, torch.tensor(classes)
        self._members = [
            m.frozen(torch.float32) for m in (model.dense.members if model.dense else [])
        ]
        self.heads = nn.ModuleList(self._members)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        model, offered = self._model, {}
        if model.general:
            offered["general"] = general.candidates(model.general, self._networks, pixels)
        if model.dense:
            offered["dense"] = dense.candidates(model.dense, self._members, self._networks, pixels)
        boxes, scores, classes = scorer.detect(model.scorer, offered)
        return boxes * shape(pixels)[:2].flip(0).repeat(2), scores, self._classes[classes]


def graph(
    model: FastModel, frozen: FrozenModels, classes: Ints, usual_size: tuple[int, int]
) -> onnx.ModelProto:
    """`classes` gives the number under which each of the model's outputs is reported."""
    buffer, (width, height) = io.BytesIO(), usual_size
    with torch.no_grad(), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The tracer warns of every constant.
        torch.onnx.export(
            Detector(model, frozen, classes).eval(),
            (torch.zeros(height, width, 3, dtype=torch.uint8),),
            buffer,  # type: ignore[arg-type]
            input_names=["image"],
            output_names=OUTPUTS,
            dynamic_axes={"image": {0: "height", 1: "width"}} | {n: {0: "found"} for n in OUTPUTS},
            opset_version=OPSET,
            custom_opsets={DOMAIN: 1},
            dynamo=False,
        )
    traced = onnx.load_from_string(buffer.getvalue())
    splice(traced, frozen.converted)
    return traced
