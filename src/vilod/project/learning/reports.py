"""Records that tell how a round, a model and its training are going."""

from typing import Literal

from vilod.project.records import Checkpoint, Estimate, ModelVersion, Record, SemiSupervision

Verdict = Literal["unknown", "helping", "unclear", "stalled", "enough"]


class Balance(Record):
    """A class's boxes in the pool's done images."""

    class_id: int
    earlier: int
    current: int
    """In the images that were finished in this round."""


class Round(Record):
    number: int
    budget: int
    auto_train: bool
    done: int
    """How many images were finished in this round, suggested or not."""
    image_ids: list[int]
    """A page of those, latest first."""
    balance: list[Balance]


class Confidence(Record):
    """The scores of a class's detections in the images that are still to be labelled."""

    class_id: int
    boxes: int
    least: float
    """With `most`, the whiskers: the furthest scores within 1.5 interquartile ranges."""
    q1: float
    median: float
    q3: float
    most: float
    outliers: list[float]
    """To two decimals, each once."""


class Confidences(Record):
    classes: list[Confidence]
    images: int
    """How many images were read; in a large project they are a sample."""


class Sighting(Record):
    """The labelled box; where there is none, the model's."""

    image_id: int
    x1: float
    y1: float
    x2: float
    y2: float


class Confusion(Record):
    """A cell of the confusion matrix. No class means background."""

    true: int | None
    predicted: int | None
    boxes: int
    examples: list[Sighting]
    """One from each image, up to a limit."""


class VersionBrief(Record):
    version: int
    learner: str
    method: str
    round: int
    created: float
    images: int
    seconds: float
    warm_started: bool
    semi: SemiSupervision | None = None
    quality: Estimate | None
    thinned: bool = False


class Acceptance(Record):
    """Of the images last finished with a model's help, how many needed no change."""

    images: int
    untouched: int


class Outlook(Record):
    """Whether more labeling still helps."""

    verdict: Verdict
    answer: str
    reasons: list[str]
    acceptance: Acceptance


class TrainingReport(Record):
    versions: list[VersionBrief]
    rounds: list[ModelVersion]
    """The last version of each round, of the learner in use."""
    curve: list[Checkpoint]
    """Of the version in use, as is `confusion`. Empty if its training was linear."""
    confusion: list[Confusion]
    outlook: Outlook
    cancelled: bool
    """Training on the present labels was cancelled, and does not start by itself."""
