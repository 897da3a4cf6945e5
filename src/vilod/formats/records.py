"""What formats read and write, and what each of them provides."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from vilod.core.vocabulary import Split
from vilod.formats.source import Source

UNSCORED = 1.0
"""The score of a model's box whose file gives none."""
BOXLESS = "Points, lines, tags and other marks that make no box, left out"


@dataclass(frozen=True, slots=True)
class Label:
    """One box. Only a model's has a score."""

    name: str
    x1: float
    y1: float
    x2: float
    y2: float
    score: float | None = None
    ignore: bool = False
    difficult: bool = False
    line: int | None = field(default=None, compare=False)

    @property
    def flags(self) -> list[str]:
        return ["ignore"] * self.ignore + ["difficult"] * self.difficult


@dataclass(frozen=True, slots=True)
class Labels:
    """All that one label file says of one image. No boxes means "nothing here"."""

    file: Path
    boxes: tuple[Label, ...]
    relative: bool = False
    """Corners are fractions of the image's sides, not pixels."""
    stated_size: tuple[float, float] | None = None
    converted: int = 0
    """How many of the boxes enclose a polygon or a rotated box."""

    @property
    def by_model(self) -> bool:
        return any(box.score is not None for box in self.boxes)


@dataclass(frozen=True, slots=True)
class Remark:
    """Something that the user should know about a file."""

    path: Path
    line: int | None
    message: str
    left_out: bool = True
    """False where all was taken, and only needs a look."""


def caution(path: Path, message: str) -> Remark:
    return Remark(path, None, message, left_out=False)


def counted(path: Path, counts: Mapping[str, int]) -> list[Remark]:
    return [Remark(path, None, f"{what}: {count:,}.") for what, count in counts.items() if count]


@dataclass(frozen=True, slots=True)
class Entry:
    """An image of a data set."""

    image: Path
    split: Split | None
    labels: Labels | Remark | None
    """A remark says why the image's labels can't be used."""


@dataclass(frozen=True)
class Dataset:
    """Images that were labelled for one list of classes."""

    classes: Sequence[str]
    entries: Sequence[Entry]
    remarks: Sequence[Remark] = ()


@dataclass(frozen=True, slots=True)
class Exported:
    """A done image. Its name, without the suffix, is unique in the export."""

    name: str
    width: int
    height: int
    split: Split
    boxes: Sequence[Label]

    @property
    def stem(self) -> str:
        return self.name.rpartition(".")[0]


class Format(Protocol):
    name: str
    descriptions: tuple[str, ...]
    """Suffixes of the files that describe a whole data set."""
    keeps_ignore: bool
    keeps_difficult: bool

    def read(self, source: Source) -> Iterator[Dataset]:
        """The data sets of this format in a source; none if there are none."""

    def image_folder(self, split: Split) -> str:
        """Where an export's images go."""

    def write(self, folder: Path, classes: Sequence[str], images: Sequence[Exported]) -> list[str]:
        """Writes the labels, and returns what the user should know about them."""
