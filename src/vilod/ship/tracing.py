"""A module from an image's pixels to its boxes, as an ONNX graph."""

import io
import warnings
from typing import Any

import onnx
import torch
from torch.onnx import register_custom_op_symbolic

from vilod.models.convert import OPSET

OUTPUTS = ["boxes", "scores", "classes"]


def bicubic(graph: Any, image: Any, size: Any) -> Any:
    """Pillow's bicubic filter, which ONNX has and the exporter does not know."""
    none = graph.op("Constant", value_t=torch.empty(0))
    filtering = {"cubic_coeff_a_f": -0.5, "antialias_i": 1, "exclude_outside_i": 1}
    return graph.op("Resize", image, none, none, size, mode_s="cubic", **filtering)


def _interpolation(graph: Any, image: Any, size: Any, *_: Any) -> Any:
    """RF-DETR resizes its position embeddings with that filter."""
    leading = graph.op("Shape", image, end_i=2)
    return bicubic(graph, image, graph.op("Concat", leading, size, axis_i=0))


def traced(detector: torch.nn.Module, usual_size: tuple[int, int]) -> onnx.ModelProto:
    buffer, (width, height) = io.BytesIO(), usual_size
    register_custom_op_symbolic("aten::_upsample_bicubic2d_aa", _interpolation, OPSET)
    with torch.no_grad(), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The tracer warns of every constant.
        torch.onnx.export(
            detector.eval(),
            (torch.zeros(height, width, 3, dtype=torch.uint8),),
            buffer,  # ty: ignore[invalid-argument-type]
            input_names=["image"],
            output_names=OUTPUTS,
            dynamic_axes={"image": {0: "height", 1: "width"}} | {n: {0: "found"} for n in OUTPUTS},
            opset_version=OPSET,
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())
