"""Turning a PyTorch module into an ONNX file with eight-bit weights."""

import logging
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import numpy_helper
from onnxruntime import quantization
from PIL import Image, ImageDraw

from vilod.core import seal
from vilod.core.arrays import Pixels

OPSET = 20
CONVOLUTION_OPS = ["Conv", "Add", "Relu", "MaxPool"]
SEVEN_BITS = 64
"""The largest weight with `reduce_range`, which can't overflow on processors without VNNI."""


def convert(module: torch.nn.Module, target: Path) -> None:
    """Quantises a ResNet's convolutions or, without one, the matrix products.

    DETR's own transformer stays in float, as its decoder does not survive eight bits.
    """
    folder = tempfile.TemporaryDirectory(".partial", dir=target.parent)
    with folder as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        file = Path(scratch, "model.onnx")
        with torch.no_grad():
            torch.onnx.export(
                module.eval(),
                (torch.zeros(112, 168, 3, dtype=torch.uint8),),
                str(file),
                input_names=["pixels"],
                dynamic_axes={"pixels": {0: "height", 1: "width"}},
                opset_version=OPSET,
                dynamo=False,
            )
        logging.disable(logging.WARNING)  # The quantiser advises on models that it handles well.
        try:
            if any(type(part).__name__ == "ResNetEmbeddings" for part in module.modules()):
                _quantise_resnet(file)
            else:
                _quantise_products(file)
        finally:
            logging.disable(logging.NOTSET)
        # Protocol buffers that follow one another are read as one.
        blank = onnx.ModelProto(doc_string=seal.BLANK).SerializeToString()
        file.write_bytes(seal.sealed(file.read_bytes() + blank))
        file.replace(target)


def _quantise_products(file: Path) -> None:
    """The quantiser lays out the graph. It would take seconds to scale each column by itself."""
    model = onnx.load(file)
    floats = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
    quantization.quantize_dynamic(model, file, ["MatMul"], reduce_range=True)
    model = onnx.load(file)
    stored = {each.name: each for each in model.graph.initializer}
    for name, weights in floats.items():
        if f"{name}_quantized" in stored:
            peaks = np.abs(weights).max(axis=0)
            scales = np.where(peaks > 0, peaks / SEVEN_BITS, 1)
            parts = {
                "quantized": (weights / scales).round().astype(np.int8),
                "scale": scales,
                "zero_point": np.zeros(len(scales), np.int8),
            }
            for part, values in parts.items():
                key = f"{name}_{part}"
                stored[key].CopyFrom(numpy_helper.from_array(values, key))
    del model.graph.value_info[:]  # It gives each scale the shape of one number.
    onnx.save(model, file)


def _quantise_resnet(file: Path) -> None:
    folded = file.with_name("folded.onnx")
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(folded)  # With batch norms folded into convolutions.
    onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
    nodes = onnx.load(folded).graph.node
    inside = [n.name for n in nodes if "/embedder/" in n.name or "stages." in n.name]
    pictures = iter([{"pixels": _dead_leaves(seed)} for seed in range(4)])

    class Pictures(quantization.CalibrationDataReader):
        def get_next(self) -> dict[str, Pixels] | None:  # ty: ignore[incompatible-method-override]
            return next(pictures, None)

    quantization.quantize_static(
        folded,
        file,
        Pictures(),
        quant_format=quantization.QuantFormat.QOperator,
        op_types_to_quantize=CONVOLUTION_OPS,
        nodes_to_quantize=inside,
        activation_type=quantization.QuantType.QUInt8,
        per_channel=True,
        reduce_range=True,
    )


def _dead_leaves(seed: int, side: int = 256) -> Pixels:
    """Overlapping shapes of all sizes, whose statistics are close to a photograph's.

    Calibrating on these keeps the features the same for every project and every user.
    """
    rng = np.random.default_rng(seed)
    image = Image.new("RGB", (2 * side, 2 * side), "grey")
    draw = ImageDraw.Draw(image)
    for radius in np.sort(3 / np.sqrt(rng.uniform(2e-4, 1, 3000)))[::-1]:
        x, y = rng.uniform(0, 2 * side, 2)
        colour = np.clip(rng.uniform(0, 255) + rng.normal(0, 35, 3), 0, 255).astype(int)
        shape = draw.ellipse if rng.random() < 0.6 else draw.rectangle
        shape((x - radius, y - radius * rng.uniform(0.2, 1), x + radius, y + radius), tuple(colour))
    return np.asarray(image.resize((side, side), Image.Resampling.BICUBIC))
