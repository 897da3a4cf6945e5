"""The fixed words that every layer shares."""

from typing import Literal

Split = Literal["pool", "val", "test"]
State = Literal["unlabeled", "draft", "done", "skipped"]
Origin = Literal["drawn", "accepted", "import", "crowd", "model"]

MAX_BOXES = 10_000
"""Most boxes in one image."""
