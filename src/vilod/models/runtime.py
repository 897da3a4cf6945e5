"""Running a frozen network: with PyTorch on a GPU, with ONNX Runtime on a CPU."""

import os
import re
import sys
from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from vilod.core import seal
from vilod.core.arrays import Floats, Pixels
from vilod.core.errors import VilodError, cause_of
from vilod.core.parallel import THREADS

if TYPE_CHECKING:
    from torch import nn

Network = Callable[[Pixels], list[Floats]]
"""Takes one RGB image (height, width, 3). Safe to call from several threads."""

GPU_DRIVERS = ("/proc/driver/nvidia", "/dev/nvidiactl", "/dev/nvmap", "/dev/dxg", "/dev/kfd")
"""Linux has one of these with NVIDIA's driver, on a Jetson, under WSL, or with AMD's."""

_loaded: WeakValueDictionary[tuple[Path, str], Network] = WeakValueDictionary()
"""So that a worker holds each network once, however many projects use it."""
_FULL = re.compile("out of memory|_ALLOC_FAILED|_ALLOCATION_FAILED")
"""Only PyTorch's allocator has an error class for it. The driver, cuBLAS and cuDNN have words."""


def cores() -> int:
    """`VILOD_CORES`, which a Ray worker sets to its share of the node, or else all of them."""
    if share := os.environ.get("VILOD_CORES"):
        return int(share)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def device() -> str:
    """`VILOD_DEVICE`, or else the best device here."""
    chosen = os.environ.get("VILOD_DEVICE")
    if chosen == "cpu" or not (chosen or _may_have_gpu()):
        return "cpu"
    import torch

    here = ["mps"] * torch.backends.mps.is_available() + ["cpu"]
    if torch.cuda.is_available():
        here = ["cuda", *(f"cuda:{index}" for index in range(torch.cuda.device_count())), *here]
    if not chosen:
        return here[0]
    if chosen not in [*here, "cpu:0"]:  # That one is PyTorch on the CPU, in place of ONNX Runtime.
        raise VilodError(
            f"VILOD_DEVICE is “{chosen}”, but PyTorch {torch.__version__} finds only: "
            f"{', '.join(here)}."
        )
    return chosen


def _may_have_gpu() -> bool:
    """Asking PyTorch means importing it, which takes seconds and which a CPU can do without."""
    return sys.platform != "linux" or any(Path(path).exists() for path in GPU_DRIVERS)


@contextmanager
def within_memory(remedy: str = "Close other programs that use it") -> Generator[None]:
    """Explains a full GPU. It serves as a decorator too."""
    try:
        yield
    except RuntimeError as error:
        if not _FULL.search(cause_of(error)):
            raise
        raise VilodError(f"The GPU's memory is full. {remedy}, or set VILOD_DEVICE=cpu.") from error


def converted(build: Callable[[], nn.Module], file: Path) -> Path:
    if not _is_whole(file):
        _without_telemetry()
        from filelock import FileLock

        from vilod.models.convert import convert

        file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(file.with_suffix(".lock")):  # Another process may be at it.
            if not _is_whole(file):
                convert(build(), file)
    return file


def _is_whole(file: Path) -> bool:
    return file.exists() and not seal.is_broken(file.read_bytes())


def load_network(build: Callable[[], nn.Module], file: Path) -> Network:
    """Makes a module callable on arrays. Its ONNX form is made once and kept in `file`."""
    key = file, device()
    return _loaded.get(key) or _loaded.setdefault(key, _load(build, *key))


def _load(build: Callable[[], nn.Module], file: Path, chosen: str) -> Network:
    if chosen != "cpu":
        return on_torch(build(), chosen)

    threads, file = max(1, cores() // THREADS), converted(build, file)
    try:
        session = session_of(file, threads)
    except Exception:  # ONNX Runtime's errors share no base class.
        file.unlink(missing_ok=True)  # It may be cut short, and so have lost its seal.
        session = session_of(converted(build, file), threads)
    return lambda pixels: session.run(None, {"pixels": pixels})


def session_of(file: Path, threads: int) -> Any:
    _without_telemetry()
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Idle threads that spin would take the cores from training and from the server.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Image sizes vary, and a memory plan kept for each of them adds up.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])


@within_memory()
def on_torch(module: nn.Module, device_name: str) -> Network:
    import torch

    module = module.eval().to(device_name)

    @within_memory()
    @torch.inference_mode()
    def run(pixels: Pixels) -> list[Floats]:
        outputs = module(torch.tensor(pixels, device=device_name))
        return [output.float().cpu().numpy() for output in outputs]

    return run


def _without_telemetry() -> None:
    """ONNX Runtime's official builds report usage to their maker unless told not to."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
