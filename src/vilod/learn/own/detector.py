"""The user's detector, whichever kind it is. It is loaded when an image first needs it."""

import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from vilod.core.detections import Detections
from vilod.core.errors import VilodError
from vilod.core.progress import Progress
from vilod.models.frozen import MIN_OBJECTNESS, Render

MAX_BOXES = 300


@dataclass(frozen=True)
class About:
    source: str
    """A hub id, or an absolute path."""
    kind: str
    key: str
    """Names the weights by their content."""
    names: list[str]
    thresholds: list[float]


class Opened(Protocol):
    @property
    def about(self) -> About: ...

    def detect(self, render: Render, size: tuple[int, int]) -> Detections: ...


def open_detector(source: str, progress: Progress) -> Opened:
    path = Path(source)
    if (path / "model.onnx").is_file() and not (path / "config.json").is_file():
        path /= "model.onnx"
    if (path.is_absolute() or path.suffix == ".onnx") and not path.exists():
        raise VilodError(f"The detector {source} does not exist.")
    progress("Loading your detector", 0, 0)
    if path.suffix == ".onnx":
        from vilod.learn.own.exported import open_export

        return open_export(source, path)
    from vilod.learn.own.pretrained import open_pretrained

    return open_pretrained(source, progress)


class OwnDetector:
    def __init__(self, about: About, progress: Progress) -> None:
        self.about, self.key = about, about.key
        self._progress = progress
        self._opened: Opened | None = None
        self._lock = threading.Lock()

    def detect(self, render: Render, size: tuple[int, int]) -> Detections:
        """In the image's pixels and the detector's own classes, best first."""
        with self._lock:  # Neither library's models may be called from two threads.
            self._opened = self._opened or self.open()
            found = self._opened.detect(render, size)
        return found[found.scores >= MIN_OBJECTNESS][:MAX_BOXES]

    def open(self) -> Opened:
        again = "Choose it again, or another, with `vilod detector` or on the training page."
        try:
            opened = open_detector(self.about.source, self._progress)
        except VilodError as error:
            raise VilodError(f"{error} {again}") from error
        if opened.about.key != self.key:
            raise VilodError(
                f"The detector {self.about.source} has changed since it was chosen. {again}"
            )
        return opened
