"""What the Python API tells about duplicates, splits and source files."""

from typing import Literal

from pydantic import Field

from vilod.core.vocabulary import Split
from vilod.project.records import Record


class Copy(Record):
    id: int
    """Of an image in tiles, its first tile."""
    name: str
    path: str
    split: Split


class Duplicates(Record):
    """Images that show the same picture."""

    exact: bool
    """They all have the same bytes."""
    leak: bool
    """They are in different splits."""
    size: int
    images: list[Copy]
    """By split. In a page of groups, only the first and the last of a large one."""


class DuplicateReport(Record):
    groups: list[Duplicates]
    """Leaks come first."""
    total: int = 0
    exact: int = 0
    """How many groups there are in all, and how many of those are exact."""
    leaked: dict[Split, int]
    """Validation images with a copy in the pool, and test images with one in either."""
    waiting: int
    """Images that are not yet compared for near duplicates."""


class Shares(Record):
    val: float = Field(default=0.1, ge=0, lt=1)
    test: float = Field(default=0.1, ge=0, lt=1)
    seed: int | None = Field(default=None, ge=0, lt=2**31)
    anew: bool = False
    """Deals the images that are held out already too."""


class SplitSize(Record):
    images: int
    labeled: int
    boxes: dict[str, int]
    """In the done images, by class."""


class SplitReport(Record):
    sizes: dict[Split, SplitSize]
    moved: int
    notes: list[str]


class FileProblem(Record):
    id: int
    """The image; for a video or an image in tiles, its first piece."""
    kind: Literal["image", "video", "tiled image"]
    name: str
    path: str
    problem: str


class RelinkReport(Record):
    found: int
    missing: int
