"""What finding and classing objects take and return."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Self

from pydantic import Field, StringConstraints

from vilod.learn.classing.methods import Method
from vilod.models.words.base import FLOOR
from vilod.models.words.sieve import Fate
from vilod.project.records import Record

Word = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80, pattern=r"^\P{C}*$")
]


class Search(Record):
    words: list[Word] = Field(default=[], max_length=20)
    """Without any, whatever the built-in detector takes for an object."""
    by_examples: bool = False
    """Examples decide each object's class. Otherwise its word is its class."""
    confidence: float | None = Field(default=None, ge=FLOOR, le=1)
    """By default the back end's own."""
    overlap: float = Field(default=0.6, ge=0, le=1)
    """Of two boxes with a higher IoU, the weaker is dropped."""
    drop_parts: bool = False
    """Drops a box that lies inside a larger one of the same word."""
    min_area: float = Field(default=0, ge=0)
    """In square pixels."""

    @classmethod
    def of(cls, words: Sequence[str], options: Mapping[str, object]) -> Self:
        """Without words, examples decide the classes."""
        values = {"words": words, "by_examples": not words, **options}
        return cls.parsed({k: v for k, v in values.items() if v is not None}, "search with")


class FinderAnswer(Record):
    """Who answered, and how it understood the words."""

    back_end: str
    confidence: float
    """The back end's default."""
    meanings: dict[str, list[str]]


class SearchState(Record):
    """The latest search."""

    search: Search | None = None
    running: bool = False
    answer: FinderAnswer | None = None
    problem: str | None = None
    images: int = 0
    """Searched so far."""
    objects: int = 0
    searchable: int
    """The images that a search covers: those of the pool that are still to be labelled."""


class ObjectLabels(Record):
    """The model labels that were made of a search's objects."""

    images: int
    boxes: int


class Hit(Record):
    x1: float
    y1: float
    x2: float
    y2: float
    score: float
    word: str
    fate: Fate = "kept"


class PreviewImage(Record):
    id: int
    name: str
    width: int
    height: int
    hits: list[Hit]


class Preview(Record):
    words: list[str]
    finder: str
    page: int
    answer: FinderAnswer | None = None
    problem: str | None = None
    images: list[PreviewImage] = Field(default=[])


class ExampleImage(Record):
    id: int
    class_id: int
    name: str


class ClassingReport(Record):
    method: Method
    held_out: dict[Method, float]
    """Each method's macro-F1 when they were last compared. Empty while labels are too few."""
    examples: dict[int, int]
    """How many cut-outs each class was learned from."""
    rejected: int
    min_similarity: float
    """The threshold that holds unless the setting of that name does."""


class Neighbour(Record):
    id: int
    image_id: int
    x1: float
    y1: float
    x2: float
    y2: float
    similarity: float


class Histogram(Record):
    """The open objects by their similarity to the nearest class's examples."""

    threshold: float
    edges: list[float]
    counts: list[int]
    above: int
    just_below: list[Neighbour]
    just_above: list[Neighbour]
    """Both in rising order."""
