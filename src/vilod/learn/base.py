"""What a learner is given, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from vilod.core.arrays import Arrays, Floats, Ints
from vilod.core.detections import Detections, Labels
from vilod.core.progress import Progress
from vilod.models.features import Maps, Proposals


@dataclass(frozen=True)
class Needs:
    """The stage-two features that a model reads."""

    proposals: bool = True
    side: int | None = None
    """The resolution of the feature maps, as the side of a square of the image's area."""

    @property
    def key(self) -> str:
        return f"proposals={self.proposals},side={self.side}"


class Seen(Protocol):
    """An image as the frozen models see it. Features are computed on first use."""

    @property
    def size(self) -> tuple[int, int]: ...

    def proposals(self) -> Proposals: ...

    def maps(self, side: int, mirrored: bool = False) -> Maps: ...


@dataclass(frozen=True)
class Example:
    image: Seen
    labels: Labels
    key: str
    """Names the image's content."""
    group: int
    """Duplicates and near-duplicates share a group, and so a fold."""
    whole: bool = True
    """False if only some boxes were judged. Such an image teaches, but measures nothing."""


class Model(Protocol):
    @property
    def needs(self) -> Needs: ...

    @property
    def thresholds(self) -> Floats:
        """For each class, the score from which a detection is a pre-label."""

    def predict(self, images: Sequence[Seen]) -> list[Detections]:
        """Each image's detections in its own pixels, best first."""

    def arrays(self) -> Arrays:
        """All that `Learner.load` needs to bring the model back."""


@dataclass(frozen=True)
class Start:
    """An earlier model to go on from."""

    model: Model
    classes: Ints
    """For each of its classes, the index that the class has now."""


@dataclass(frozen=True)
class Trained:
    model: Model
    held_out: list[Detections] | None
    """For each example, detections by a model that did not learn from its group."""
    method: str
    warm_started: bool


@dataclass(frozen=True)
class Checkpoint:
    """A point of a training's curve. The losses are means since the point before."""

    step: int
    steps: int
    class_loss: float
    box_loss: float
    map50: float | None
    """On a few held-out images, at a few of the points."""


Watch = Callable[[list[Checkpoint]], None]
"""Called with the curve so far. A training that has no steps never calls it."""


class Learner(Protocol):
    def fit(
        self,
        examples: Sequence[Example],
        start: Start | None,
        seed: int,
        progress: Progress,
        watch: Watch | None = None,
    ) -> Trained:
        """Learns from examples that hold at least one box in a whole image."""

    def load(self, arrays: Arrays) -> Model: ...
