"""What the map and the lists of images take and return."""

from typing import Literal

from pydantic import Field

from vilod.core.vocabulary import Split, State
from vilod.project.records import Id, Record

HeatMode = Literal["density", "mean"]
MAX_CLUSTERS = 20


class Layout(Record):
    method: Literal["tsne", "umap", "pca"] = "tsne"
    source: Literal["images", "model", "yolo"] = "images"
    """What makes images alike: their embeddings, the model's detections, or a YOLO's embeddings."""
    perplexity: float = Field(default=30, ge=2, le=200)
    """For t-SNE."""
    neighbours: int = Field(default=15, ge=2, le=200)
    """For UMAP, as is `min_distance`."""
    min_distance: float = Field(default=0.1, ge=0, le=1)


class MapPoints(Record):
    """The map, as columns of equal length, and how it was drawn."""

    id: list[int]
    x: list[float]
    y: list[float]
    state: list[State]
    suggested: list[bool]
    vouched: list[bool]
    """Labelled by the model."""
    kept: list[bool]
    """Kept by the prediction endpoint."""
    class_id: list[int | None]
    """The majority class of a done image's boxes, or of its model labels."""
    predicted_id: list[int | None]
    """The majority class of the pre-labels."""
    confidence: list[float | None]
    cluster: list[int | None]
    layout: Layout
    outgrown: bool
    """So many images have joined that a new layout would show them better."""


class Heat(Record):
    """A grid of values from 0 to 1, row by row. Its first and last nodes lie at the corners."""

    x1: float
    y1: float
    x2: float
    y2: float
    columns: int
    values: list[float]


class ImageFilter(Record):
    """Images must meet every condition that is given."""

    split: Split = "pool"
    state: State | None = None
    class_id: Id | None = None
    """The class of a box; in an unlabeled image, of a pre-label."""
    name: str = Field(default="", max_length=1_000)
    """A part of the name, in any case."""
    kept: bool | None = None
    """Whether the prediction endpoint kept it."""
    min_confidence: float | None = Field(default=None, ge=0, le=1)
    max_confidence: float | None = Field(default=None, ge=0, le=1)


class Listing(Record):
    id: list[int]
    state: list[State]


class Revision(Record):
    id: Id
    revision: Id


class BulkChange(Record):
    changed: list[Revision]
    left: int
    """How many images were left as they are."""
