"""What the map and the lists of images take and return."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from vilod.core.arrays import Bools, Floats, Ints
from vilod.core.vocabulary import Split, Stage, State
from vilod.project.records import Id, Record

HeatMode = Literal["density", "mean"]
Layer = Literal["unlabeled", "kept", "skipped", "empty", "vouched", "done", "suggested"]
"""The kinds of point. `kept` came from the prediction endpoint, and `vouched` has model labels."""
Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
MAX_CLUSTERS = 20
MAX_CORNERS = 1_000
MAX_STEPS = 100
PAGE = 2_000


class Layout(Record):
    method: Literal["tsne", "umap", "pca"] = "tsne"
    source: Literal["images", "model", "yolo"] = "images"
    """What makes images alike: their embeddings, the model's detections, or a YOLO's embeddings."""
    perplexity: float = Field(default=30, ge=2, le=200)
    """For t-SNE."""
    neighbours: int = Field(default=15, ge=2, le=200)
    """For UMAP, as is `min_distance`."""
    min_distance: float = Field(default=0.1, ge=0, le=1)


class Window(Record):
    """A rectangle on the map."""

    x1: Coordinate
    y1: Coordinate
    x2: Coordinate
    y2: Coordinate


class MapSummary(Record):
    """The totals of all images on the map, and how it was drawn."""

    images: int
    bounds: Window
    layers: dict[Layer, int]
    predicted: dict[int, int]
    """By the commonest class of their pre-labels."""
    clusters: dict[int, int]
    scored: int
    """Those that a model has seen."""
    kept: int
    layout: Layout
    outgrown: bool
    """So many images have joined that a new layout would show them better."""


@dataclass(frozen=True)
class MapPoints:
    """Arrays with one row for each point, in the order of their ids."""

    id: Ints
    x: Floats
    y: Floats
    layer: Ints
    """A place among the values of `Layer`."""
    class_id: Ints
    """The commonest class of a done image's boxes, or of its model labels. 0 without any."""
    predicted_id: Ints
    """The commonest class of the pre-labels. 0 without any."""
    confidence: Floats
    """NaN where no model has seen the image."""
    cluster: Ints
    """-1 in none."""
    matches: Bools
    selected: Bools
    in_view: int
    """How many images the points are a sample of."""


class Heat(Record):
    """A grid of values from 0 to 1, row by row. Its first and last nodes lie at the corners."""

    x1: float
    y1: float
    x2: float
    y2: float
    columns: int
    values: list[float]
    images: int
    """How many it rests on, of the `pool`'s that are not skipped."""
    pool: int


class CampaignStage(Record):
    id: Id
    stage: Stage


class Conditions(Record):
    """Images must meet every condition that is given."""

    split: Split | None = "pool"
    state: State | None = None
    class_id: Id | None = None
    """The class of a box; in an unlabeled image, of a pre-label."""
    label_id: Id | None = None
    """The class of a box that is neither a pre-label nor ignored."""
    this_round: bool | None = None
    """Whether it was finished in this round."""
    campaign: CampaignStage | None = None
    name: str = Field(default="", max_length=1_000)
    """A part of the name, in any case."""
    kept: bool | None = None
    """Whether the prediction endpoint kept it."""
    min_confidence: float | None = Field(default=None, ge=0, le=1)
    max_confidence: float | None = Field(default=None, ge=0, le=1)
    predicted_id: Id | None = None
    """The commonest class of its pre-labels."""
    cluster: int | None = Field(default=None, ge=0, lt=MAX_CLUSTERS)
    ids: list[Id] | None = None
    polygon: list[tuple[Coordinate, Coordinate]] | None = Field(
        default=None, min_length=3, max_length=MAX_CORNERS
    )
    """A lasso on the map."""
    hidden: list[Layer] = Field(default=[])
    """Layers that it must not be in."""


class SelectionStep(Conditions):
    remove: bool = False
    """Takes these images out of the selection so far, where others add theirs."""


class ImageFilter(Conditions):
    steps: list[SelectionStep] | None = Field(default=None, max_length=MAX_STEPS)
    """It must be in the selection that these make."""


class MapView(Record):
    """Which points to send. A crowded window gives a fair sample, and some of each rare kind."""

    window: Window | None = None
    most: int = Field(default=20_000, ge=1, le=200_000)
    """The size of the fair sample."""
    hidden: list[Layer] = Field(default=[])
    filter: ImageFilter | None = None
    selection: ImageFilter | None = None
    """These two decide the points' `matches` and `selected`."""
    scored: bool = False
    """Add as many again of the images that a model has seen."""


class Listing(Record):
    """A page of a list."""

    id: list[int]
    state: list[State]
    place: list[tuple[float, float] | None]
    total: int
    waiting: int
    """How many of the whole list are still to be labelled."""


class Revision(Record):
    id: Id
    revision: Id


class BulkChange(Record):
    changed: list[Revision]
    left: int
    """How many images were left as they are."""


class Span(Record):
    """The changes after one id, up to another."""

    after: Id
    last: Id


class BulkPart(Record):
    """What one request did of a long bulk action."""

    changed: int
    left: int
    """How many images were left as they are."""
    span: Span
    """What to undo it by."""
    after: int | None
    """What to go on with, while images remain."""
