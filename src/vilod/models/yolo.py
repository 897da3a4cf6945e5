"""Importing Ultralytics so that it stays off the network, and reading its models."""

import os
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch
from PIL import Image

from vilod.core.errors import VilodError, cause_of, needs_extra
from vilod.core.progress import Progress
from vilod.models.hub import fetch_file

SWITCHES = {
    "YOLO_OFFLINE": "true",  # No analytics, no crash reports, no look for updates.
    "YOLO_AUTOINSTALL": "false",
    "YOLO_VERBOSE": "false",  # It logs to standard output.
    "ULTRALYTICS_SAFE_LOAD": "true",  # A model's file can't run code.
}


@cache
def ultralytics() -> Any:
    if not find_spec("ultralytics"):
        raise VilodError(needs_extra("YOLO", "yolo"))
    os.environ.update(SWITCHES)
    # On import it replaces both, the first with a version that installs packages.
    originals = Image.open, torch.save
    try:
        for part in ("cfg", "nn.tasks"):
            import_module(f"ultralytics.{part}")
    finally:
        Image.open, torch.save = originals
    return import_module("ultralytics")


def load_yolo(weights: str, progress: Progress) -> Any:
    """From an absolute path, from `OWNER/REPOSITORY/FILE.pt` on the hub, or from a layout's name.

    A layout, such as `yolo11n.yaml`, gives random weights.
    """
    tasks, file = ultralytics().nn.tasks, Path(weights)
    if file.suffix == ".pt" and not file.is_absolute() and len(file.parts) == 3:
        file = fetch_file(file.parent.as_posix(), file.name, progress)
    # Ultralytics would go and download a file that is not there.
    if not (file.suffix == ".pt" and file.is_file()) and not _is_layout(weights):
        raise VilodError(f"{weights} is neither a .pt file nor a layout such as yolo11n.yaml.")
    try:
        if file.suffix == ".yaml":
            return tasks.DetectionModel(weights, verbose=False)
        stored, _ = tasks.torch_safe_load(file.absolute(), safe_only=True)
        return (stored.get("ema") or stored["model"]).float()
    except Exception as error:  # A foreign file can fail in any way.
        cause = cause_of(error)
        raise VilodError(f"Can't load {weights} as a YOLO model. Cause: {cause}.") from error


def _is_layout(name: str) -> bool:
    return name.endswith(".yaml") and (Path(name).name == name or Path(name).is_file())
