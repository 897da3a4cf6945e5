"""Running a frozen network: with PyTorch on a GPU, with ONNX Runtime on a CPU."""

import logging
import os
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from vilod.core.arrays import Floats, Pixels

if TYPE_CHECKING:
    from torch import nn

Network = Callable[[Pixels], list[Floats]]
"""Takes one RGB image (height, width, 3). Safe to call from several threads."""


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def device() -> str:
    """`VILOD_DEVICE`, or else the best device here."""
    if chosen := os.environ.get("VILOD_DEVICE"):
        return chosen
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def load_network(build: Callable[[], "nn.Module"], converted: Path, *, int8: bool) -> Network:
    """Makes a module callable on arrays. Its ONNX form is made once and kept in `converted`."""
    if (chosen := device()) != "cpu":
        return on_torch(build(), chosen)

    # ONNX Runtime's official builds report usage to their maker unless told not to.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    if not converted.exists():
        _convert(build(), converted, int8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores()
    options.log_severity_level = 3
    # Idle threads that spin would take the cores from training and from the server.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Image sizes vary, and a memory plan kept for each of them adds up.
    options.enable_mem_pattern = False
    session = onnxruntime.InferenceSession(converted, options, ["CPUExecutionProvider"])
    return lambda pixels: session.run(None, {"pixels": pixels})


def on_torch(module: "nn.Module", device_name: str) -> Network:
    import torch

    module = module.eval().to(device_name)

    @torch.inference_mode()
    def run(pixels: Pixels) -> list[Floats]:
        outputs = module(torch.tensor(pixels, device=device_name))
        return [output.float().cpu().numpy() for output in outputs]

    return run


def _convert(module: "nn.Module", target: Path, int8: bool) -> None:
    import torch
    from onnxruntime.quantization import quantize_dynamic

    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        file = Path(scratch, "model.onnx")
        with torch.no_grad():
            torch.onnx.export(
                module.eval(),
                (torch.zeros(112, 168, 3, dtype=torch.uint8),),
                str(file),
                input_names=["pixels"],
                dynamic_axes={"pixels": {0: "height", 1: "width"}},
                opset_version=20,
                dynamo=False,
            )
        if int8:
            logging.disable(logging.WARNING)  # It advises on models that it has no trouble with.
            try:
                # Seven-bit weights can't overflow on processors without VNNI.
                quantize_dynamic(
                    file, file, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True
                )
            finally:
                logging.disable(logging.NOTSET)
        file.replace(target)
