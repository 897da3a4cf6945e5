"""What the Python API takes and returns. HTTP and `--json` send the same records."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from vilod.core.errors import VilodError
from vilod.core.vocabulary import MAX_BOXES, KeptFor, Origin, Split, State

Id = Annotated[int, Field(ge=0, lt=2**31)]


class Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, extra="forbid")

    @classmethod
    def parsed(cls, values: Mapping[str, object], doing: str = "set") -> Self:
        """From what a user gave. A mistake is told as “Can't `doing` NAME”, with its cause."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problem = error.errors()[0]
            names = [part for part in problem["loc"] if isinstance(part, str)]
            cause = problem["msg"].removeprefix("Value error, ")
            if names and names[0] not in cls.model_fields:
                cause = f"Use {', '.join(cls.model_fields)}"
            raise VilodError(
                f"Can't {doing} {names[-1]}. {cause}." if names else f"{cause}."
            ) from error


class Box(Record):
    """A box in pixels of the upright image."""

    class_id: Id
    x1: float
    y1: float
    x2: float
    y2: float
    origin: Origin = "drawn"
    score: float | None = None
    """The model's confidence, for a prediction and for a box accepted from one."""
    ignore: bool = False
    """A region that is neither object nor background, such as COCO's `iscrowd`."""
    difficult: bool = False

    @classmethod
    def stored(cls, row: Mapping[str, Any]) -> Self:
        """From a box as the database holds it."""
        return cls(**{name: row[name] for name in cls.model_fields})


class Edit(Record):
    """An image's whole new labelling."""

    state: State = "done"
    boxes: list[Box] = Field(default=[], max_length=MAX_BOXES)
    revision: int | None = None
    """The revision that was edited. If another edit came between, the save is refused."""


class FrameSource(Record):
    video: str
    """The video's path."""
    seconds: float


class TileSource(Record):
    image: str
    """The whole image's path."""
    x: int
    y: int
    """The tile's top left corner in it."""


class Remark(Record):
    """What a reviewer sent an image back with."""

    reviewer: str
    comment: str
    at: float


class ImageCard(Record):
    """An image with its labels and the model's detections."""

    id: int
    name: str
    path: str
    width: int
    height: int
    split: Split
    state: State
    revision: int
    problem: str | None
    boxes: list[Box]
    unchecked: list[int]
    """For a done image, the classes that were added after it was finished."""
    predictions: list[Box]
    """Best first. Those at or above their class's threshold are the pre-labels."""
    model_version: int | None
    """The model that made the predictions; none if no model has seen the image yet."""
    pending: list[Box] = []
    """For a draft that verdicts alone have made, its open objects: they are its pre-labels."""
    vouched: bool = False
    """Its boxes are model labels that “Label the rest” accepted. It is a draft."""
    frame: FrameSource | None = None
    tile: TileSource | None = None
    sent_back: Remark | None = None
    """Until the image is finished again."""
    kept: KeptFor | None = None
    """Why the prediction endpoint kept the image, if that is how it came."""


class LabelClass(Record):
    id: int
    name: str
    boxes: int
    threshold: float | None
    """The score from which a detection is a pre-label; none until a model knows the class."""
    merged: dict[int, str] = {}
    """The names of the classes that were merged into this one, by id."""


class Proposal(Record):
    """A box around anything that the general detector takes for an object."""

    x1: float
    y1: float
    x2: float
    y2: float
    score: float


class Suggestion(Record):
    id: int
    path: str
    reason: str
    strategy: str
    random: bool
    """Drawn at random, so that quality can be estimated without the strategy's bias."""
    state: State


class StrategyInfo(Record):
    name: str
    summary: str
    needs_model: bool


class Utility(Record):
    """How much a strategy wanted each image, as its rank from 0 to 1."""

    strategy: str
    id: list[int]
    value: list[float]


class Metrics(Record):
    """COCO metrics. Precision and recall are at IoU 0.5 and the classes' thresholds."""

    map: float
    map50: float
    map75: float
    precision: float
    recall: float
    ar1: float
    ar10: float


class Estimate(Record):
    """Metrics on images that the predicting model had not learned from."""

    metrics: Metrics
    spread: Metrics
    """The standard deviation of each metric over resampled images."""
    boxes: int


class SemiSupervision(Record):
    """What came of a model's own labels for unlabeled images."""

    images: int
    supervised_map: float
    semi_map: float
    """mAP50-95 without and with them, on the same held-out labels."""
    kept: bool
    """If false, the version is the supervised model."""


class ModelVersion(Record):
    version: int
    learner: str
    round: int
    """The round in which its training began."""
    created: float
    images: int
    boxes: int
    seconds: float
    warm_started: bool
    steps: int = 0
    """The gradient steps taken."""
    rested: int = 0
    """How many earlier images sat out, if the round was bounded."""
    semi: SemiSupervision | None = None
    method: str
    """In words, what the labels led the learner to use."""
    thresholds: dict[int, float]
    quality: Estimate | None
    """None while there are too few labels to hold some out."""
    class_quality: dict[int, Estimate]
    automatic: bool = False
    """Nobody asked for it, chose it or served it, so its file is not kept for ever."""
    thinned: bool = False
    """Its file is gone. Its figures stay."""


class Checkpoint(Record):
    """A point of a training's curve. The losses are means since the point before."""

    step: int
    steps: int
    class_loss: float
    box_loss: float
    map50: float | None
    """On a few held-out images, at a few of the points."""


class Job(Record):
    kind: str
    asked: bool
    """A person asked for it, and waits."""
    state: Literal["queued", "running", "failed"]
    step: str
    done: int
    total: int
    seconds_left: float | None
    error: str | None
    curve: list[Checkpoint]
    """Of a training, so far."""


class Serials(Record):
    """Each grows when that part of the project changes."""

    labels: int
    map: int
    predictions: int
    suggestions: int
    objects: int


class Status(Record):
    name: str
    images: int
    labeled: int
    boxes: int
    model_labeled: int
    """Drafts whose labels “Label the rest” accepted. They count in neither of the two above."""
    classes: list[str]
    splits: dict[Split, int]
    states: dict[State, int]
    embedded: int
    indexed: int
    unreadable: int
    """Source files that have changed or vanished."""
    tiles: int = 0
    to_recheck: int
    """Done images that were not checked for every class."""
    round: int
    model: ModelVersion | None
    paused: bool
    jobs: list[Job]
    serials: Serials


class Settings(Record):
    embedder: str = "facebook/dinov2-small"
    """A DINOv2 model: a hub id or a local folder."""
    proposer: str = "facebook/detr-resnet-50"
    """A DETR model: a hub id or a local folder."""
    finder: str = ""
    """The SAM 3, OWLv2 or Grounding DINO model that answers words; if empty, the proposer does."""
    similarity: Literal["cosine", "euclidean"] = "cosine"
    min_similarity: float | None = Field(default=None, ge=-1, le=1)
    """An object that is less like its class's examples is “other”. By default they decide."""
    cutout_embedder: str = "facebook/dinov2-small"
    """The DINOv2 model that tells cut-outs apart."""
    cutout_side: int = Field(default=154, ge=56, le=518)
    """A cut-out is scaled to the area of a square with this side."""
    cutout_turns: int = Field(default=1, ge=1, le=4)
    """How many quarter turns of a cut-out are averaged, for things that lie any way round."""
    batch_size: int = Field(default=30, ge=1, le=10_000)
    working_set: int = Field(default=5_000, ge=10, le=100_000_000)
    """The most unlabeled images that are indexed deeply and kept pre-labelled."""
    learner: str = "fast"
    learner_weights: str = ""
    """For a full detector, as are the next two. Empty or 0 leaves the choice to the learner."""
    learner_side: int = Field(default=0, ge=0, le=2_048)
    learner_epochs: int = Field(default=0, ge=0, le=10_000)
    bounded_rounds: bool = False
    """Train on the new images and a random draw of earlier ones, not on all."""
    bounded_earlier: int = Field(default=600, ge=10, le=1_000_000)
    """The size of the draw, for up to `bounded_new` new images."""
    bounded_new: int = Field(default=100, ge=1, le=1_000_000)
    bounded_epochs: int = Field(default=10, ge=0, le=10_000)
    """0 leaves a bounded round's length to the learner."""
    auto_train: bool = True
    semi_supervised: bool = True
    """The workbench learns from unlabeled images when it has nothing else to do."""
    pseudo_images: int = Field(default=200, ge=1, le=100_000)
    pseudo_threshold: float = Field(default=0, ge=0, lt=1)
    """The score from which a detection is a pseudo-label. With 0, each class has its own."""
    pseudo_weight: float = Field(default=1, gt=0, le=100)
    pseudo_view: Literal["both", "weak", "strong"] = "both"
    """The view that the teacher labels."""
    min_score: float = Field(default=0.25, ge=0, le=1)
    """Detections from this score on count towards an image's mean confidence."""
    seed: int = Field(default=0, ge=0, lt=2**31)
    strategy: str = "balanced"
    random_share: float = Field(default=0.1, ge=0, le=1)
    """The share of each batch that is drawn at random."""
    clusters: int = Field(default=20, ge=1, le=1_000)
    """For `kmeans`, as is `per_cluster`."""
    per_cluster: int = Field(default=2, ge=1, le=100)
    aggregate: Literal["mean", "sum", "max"] = "mean"
    """For `mean-confidence`, as is `favour_rare`."""
    favour_rare: bool = False
    shortlist: int = Field(default=3, ge=1, le=100)
    """Uncertain images for each one kept, in `least-confidence`, `margin` and `entropy`."""
