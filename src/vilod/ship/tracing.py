"""A module from an image's pixels to its boxes, as an ONNX graph."""

import io
import warnings

import onnx
import torch

from vilod.models.convert import OPSET
from vilod.ship.splicing import DOMAIN

OUTPUTS = ["boxes", "scores", "classes"]


def traced(detector: torch.nn.Module, usual_size: tuple[int, int]) -> onnx.ModelProto:
    buffer, (width, height) = io.BytesIO(), usual_size
    with torch.no_grad(), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The tracer warns of every constant.
        torch.onnx.export(
            detector.eval(),
            (torch.zeros(height, width, 3, dtype=torch.uint8),),
            buffer,  # type: ignore[arg-type]
            input_names=["image"],
            output_names=OUTPUTS,
            dynamic_axes={"image": {0: "height", 1: "width"}} | {n: {0: "found"} for n in OUTPUTS},
            opset_version=OPSET,
            custom_opsets={DOMAIN: 1},
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())
