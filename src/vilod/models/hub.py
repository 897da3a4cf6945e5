"""Finding a model's files: in a local folder, in the hub's cache, or by download."""

import hashlib
import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from vilod.core.errors import VilodError, cause_of
from vilod.core.progress import Progress

FILES = ("config.json", "model.safetensors")
LONGEST_TIMEOUT = 86_400


@dataclass(frozen=True)
class Weights:
    folder: Path
    key: str
    """Names the weights by their content, for the cache."""


def fetch(model: str, progress: Progress) -> Weights:
    """The files of a hub id or a folder. The hub is asked only for files that are not here."""
    folder = Path(model).expanduser()
    if not folder.is_dir():
        folder = [_from_hub(model, name, progress) for name in FILES][-1].parent
    digest = hashlib.sha256()
    for name in FILES:
        if not (folder / name).is_file():
            raise VilodError(f"The model folder {folder} has no {name}.")
        status = (folder / name).stat()
        digest.update(_digest(folder / name, status.st_size, status.st_ctime_ns))
    return Weights(folder, digest.hexdigest()[:16])


@lru_cache
def _digest(path: Path, size: int, changed_ns: int) -> bytes:
    """Read once for all of a worker's projects, unless the file changes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def downloaded(model: str, name: str) -> Path | None:
    """A file of a hub id or a folder, if it is on this machine."""
    if (path := Path(model).expanduser() / name).is_file():
        return path
    from huggingface_hub import try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(model, name)
    except ValueError:  # It is no hub id.
        return None
    return Path(cached) if isinstance(cached, str) else None


def fetch_file(model: str, name: str, progress: Progress) -> Path:
    """One further file of a hub id or a folder."""
    folder = Path(model).expanduser()
    if not folder.is_dir():
        return _from_hub(model, name, progress)
    if not (folder / name).is_file():
        raise VilodError(f"The model folder {folder} has no {name}.")
    return folder / name


def _from_hub(model: str, name: str, progress: Progress) -> Path:
    if (path := Path(model).expanduser()).is_file():
        raise VilodError(f"{model} is a file. Name the model's folder. A zip must be unpacked.")
    if path.is_absolute() or model.startswith("."):
        raise VilodError(f"The model folder {model} does not exist.")
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub
    from huggingface_hub.errors import GatedRepoError
    from huggingface_hub.utils.tqdm import tqdm

    # A timeout that is set to years, to mean “never”, overflows in the hub's HTTP client.
    limits = huggingface_hub.constants
    limits.HF_HUB_ETAG_TIMEOUT = min(limits.HF_HUB_ETAG_TIMEOUT, LONGEST_TIMEOUT)

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(f"Downloading {model} (MB)", int(self.n) >> 20, int(self.total or 0) >> 20)

    try:
        if cached := downloaded(model, name):
            return cached
        progress(f"Downloading {model} (MB)", 0, 0)
        return Path(huggingface_hub.hf_hub_download(model, name, tqdm_class=Bar))
    except GatedRepoError as error:
        raise VilodError(
            f"The model {model} is gated. Accept its licence on its page at huggingface.co, sign "
            "in with `hf auth login` or set HF_TOKEN, then try again."
        ) from error
    except Exception as error:  # The hub's errors and its HTTP client's share no base class.
        cause = cause_of(error)
        needed, place = list(dict.fromkeys([*FILES, name])), "folder"
        if name.endswith(".pt"):
            needed, place = [name], "file"
        raise VilodError(
            f"Could not download the model {model}. Check the connection and the name, then try "
            f"again. To work offline, put its {' and '.join(needed)} in a folder and name "
            f"that {place} with `vilod config`. Cause: {cause}."
        ) from error
