"""The file from which an interrupted training goes on. This file needs no PyTorch."""

from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save_file

from vilod.core.arrays import Arrays, contiguous
from vilod.disk.replacing import replacing

STATE = "state.safetensors"
VIEWS = "views"
"""The folder beside it, with a frozen trunk's outputs."""


def write(folder: Path, arrays: Arrays, step: int, steps: int) -> None:
    with replacing(folder / STATE, durable=False) as partial:
        save_file(contiguous(arrays), partial, {"step": str(step), "steps": str(steps)})


def read(folder: Path) -> Arrays | None:
    """A damaged file counts as none."""
    try:
        return load_file(folder / STATE)
    except FileNotFoundError, SafetensorError:
        return None


def reached(folder: Path) -> tuple[int, int]:
    """The steps taken and planned; zeros without a state."""
    try:
        with safe_open(folder / STATE, "numpy") as file:
            return int(file.metadata()["step"]), int(file.metadata()["steps"])
    except FileNotFoundError, SafetensorError:
        return 0, 0
