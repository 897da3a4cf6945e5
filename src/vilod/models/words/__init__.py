"""Finding general objects by words. Each back end is a `Finder`."""

import json
from importlib import import_module

from vilod.core.errors import VilodError
from vilod.core.progress import Progress
from vilod.models.hub import fetch
from vilod.models.words.base import Finder
from vilod.models.words.detector import DetectorFinder

BACK_ENDS = {
    "sam3": "sam3",
    "sam3_video": "sam3",
    "owlv2": "owlv2",
    "grounding-dino": "grounding_dino",
}
"""By a model's type, its module here. That has a `FINDER`, and needs PyTorch."""


def load_finder(model: str, proposer: str, progress: Progress) -> Finder:
    """`model` is a hub id or a folder. Without one, the general detector answers."""
    if not model:
        return DetectorFinder(proposer, fetch(proposer, progress))
    try:
        weights = fetch(model, progress)
    except VilodError as error:
        raise VilodError(
            f"{error} A folder needs the model's tokenizer and processor files too. "
            "The built-in detector needs no further download."
        ) from error
    kind = json.loads((weights.folder / "config.json").read_bytes()).get("model_type")
    if kind not in BACK_ENDS:
        raise VilodError(f"{model} is a {kind} model. Words need SAM 3, OWLv2 or Grounding DINO.")
    try:
        finder: Finder = import_module(f"{__name__}.{BACK_ENDS[kind]}").FINDER(model, weights)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise VilodError(f"Can't load {model}. Are all of its files there? {cause}") from error
    return finder
