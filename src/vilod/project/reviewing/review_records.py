"""What reviewing takes and returns."""

from typing import Literal

from pydantic import Field

from vilod.core.vocabulary import ObjectSource, ObjectVerdict
from vilod.project.records import Box, Id, Record

MAX_PAGE = 500
MAX_AT_ONCE = 20_000
"""Most objects in one selection, or in one verdict."""

Order = Literal["doubt", "certainty", "similarity"]


class ObjectCard(Record):
    id: int
    image_id: int
    image: str
    """The image's name."""
    x1: float
    y1: float
    x2: float
    y2: float
    class_id: int | None
    """None is “other”."""
    score: float
    doubt: float
    similarity: float | None
    source: ObjectSource
    word: str | None
    verdict: ObjectVerdict


class ObjectQuery(Record):
    """By default, the open objects that have a class, the most doubtful first."""

    verdict: ObjectVerdict = "open"
    class_id: Id | None = None
    other: bool = False
    """The objects that match no class instead."""
    ids: list[Id] | None = Field(default=None, max_length=MAX_AT_ONCE)
    """Only these, in this order, whatever their class."""
    order: Order = "doubt"
    offset: Id = 0
    limit: int = Field(default=60, ge=1, le=MAX_PAGE)


class ObjectPage(Record):
    total: int
    objects: list[ObjectCard]


class ReviewSummary(Record):
    open: dict[int, int]
    """By class."""
    other: int
    accepted: int
    rejected: int
    unsure: int
    """These three count in images that are not finished yet."""
    ready: int
    """Images that wait for “anything missed?”."""
    held_back: int


class Judged(Record):
    step: int | None
    """What `undo` takes. None if nothing changed."""
    changed: list[int]
    left: list[int]
    """Objects that are gone, whose image is finished, or that a person's own box covers."""


class Collected(Record):
    objects: int
    images: int
    waiting: int
    """Images that the model has not seen yet."""
    left: int
    """Images beyond the limit. Their turn comes as these are finished."""


class WholeImage(Record):
    """An image as “anything missed?” shows it."""

    id: int
    revision: int
    name: str
    width: int
    height: int
    boxes: list[Box]
    other: int
    """Its open objects that match no class. Finishing the image takes them for background."""


class WholePage(Record):
    total: int
    images: list[WholeImage]


class Example(Record):
    """A box of which to find more."""

    image_id: Id
    x1: float
    y1: float
    x2: float
    y2: float
    class_id: Id | None = None


class Lookalikes(Record):
    example: Example
    ids: list[int] | None = None
    """Objects: those in the example's image first, then the most alike. None during the search."""
    in_image: int = 0


class Places(Record):
    x: list[float]
    y: list[float]


class ObjectMap(Record):
    """One entry for each object."""

    id: list[int]
    image_id: list[int]
    box: list[list[float]]
    """`x1 y1 x2 y2`."""
    class_id: list[int | None]
    verdict: list[ObjectVerdict]
    before: Places
    """By the cut-outs' embeddings."""
    after: Places | None
    """By what the projector makes of them. None until there are labels to train one."""
    unplaced: int
    """Objects that came after the map was drawn."""
