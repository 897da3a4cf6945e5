"""Loading a pretrained detection model of `transformers`, with or without timm and torchvision."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import transformers

from vilod.core.errors import VilodError, cause_of
from vilod.core.progress import Progress
from vilod.models.hub import Weights, fetch, fetch_file
from vilod.models.modules import load_detr

PREPROCESSING = "preprocessor_config.json"
IMAGENET_MEAN, IMAGENET_DEVIATION = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]


@dataclass(frozen=True)
class Preprocessing:
    """For pixels from 0 to 1."""

    mean: list[float]
    deviation: list[float]
    fixed_size: tuple[int, int] | None
    """The width and height that every image is stretched to, if the model has one."""


def load_transformers(source: str, progress: Progress) -> tuple[Any, Preprocessing, Weights]:
    weights = fetch(source, progress)
    try:
        model = _model(weights.folder)
        return model, _preprocessing(fetch_file(source, PREPROCESSING, progress)), weights
    except VilodError:
        raise
    except Exception as error:  # A foreign folder can fail in any way.
        cause = cause_of(error)
        raise VilodError(f"Can't load {source} as a detection model. Cause: {cause}.") from error


def _model(folder: Path) -> Any:
    config = json.loads((folder / "config.json").read_bytes())
    if config.get("model_type") == "detr" and not config.get("backbone_config"):
        return load_detr(folder)
    model, report = transformers.AutoModelForObjectDetection.from_pretrained(
        folder, trust_remote_code=False, use_safetensors=True, output_loading_info=True
    )
    if missing := sorted(report["missing_keys"]):
        raise ValueError(f"Its weights lack {missing[0]}")
    return model


def _preprocessing(file: Path) -> Preprocessing:
    given = json.loads(file.read_bytes())
    size = given["size"] if isinstance(given.get("size"), dict) else {}
    fixed = (size["width"], size["height"]) if size.get("width") else None
    if not given.get("do_normalize", True):
        return Preprocessing([0.0] * 3, [1.0] * 3, fixed)
    mean = np.array(given.get("image_mean") or IMAGENET_MEAN, float)
    deviation = np.array(given.get("image_std") or IMAGENET_DEVIATION, float)
    if not np.isfinite(mean + deviation).all() or not deviation.all():
        raise ValueError(f"{file.name} needs numbers in image_mean and image_std")
    return Preprocessing(mean.tolist(), deviation.tolist(), fixed)
