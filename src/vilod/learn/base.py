"""What a learner is given, and what it returns."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

from vilod.core.arrays import Arrays, Floats, Ints, Pixels
from vilod.core.detections import Detections, Labels
from vilod.core.progress import Progress
from vilod.models.features import Maps, Proposals


@dataclass(frozen=True)
class Needs:
    """The stage-two features that a model reads."""

    proposals: bool = True
    side: int | None = None
    """The resolution of the feature maps, as the side of a square of the image's area."""
    pixels: bool = False
    """It decodes the image itself, so the file must be readable, and each image takes long."""

    @property
    def key(self) -> str:
        return f"proposals={self.proposals},side={self.side}"

    @property
    def bytes(self) -> int:
        """About how much of the cache they take for one image, with its thumbnail."""
        return 50_000 + 2 * (self.side or 0) ** 2


class Seen(Protocol):
    """An image as the frozen models see it. Features are computed on first use."""

    @property
    def size(self) -> tuple[int, int]: ...

    def pixels(self, size: tuple[int, int]) -> Pixels:
        """The upright RGB image at this width and height. A small size is quick to decode."""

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
    pseudo: bool = False
    """The labels are a model's, and `labels.ignored` holds its doubtful boxes.

    Such an image teaches, but is never held out, measured or counted as labelled.
    """
    part: int = 0
    """With `pseudo`, the part of an `Ensemble` that made the labels, and alone learns from them."""
    resting: bool = False
    """Sits a bounded round out: a learner that goes on from `start` takes no step on it.

    It is still part of the training set, and keeps its fold.
    """

    @property
    def measures(self) -> bool:
        return self.whole and not self.pseudo


@dataclass(frozen=True)
class Recipe:
    """How to train. None leaves the choice to the learner."""

    epochs: int | None = None
    bounded_epochs: int | None = None
    """Stands in for `epochs` where examples rest."""
    pseudo_weight: float = 1.0
    """λ: the weight of a model's labels in the loss, against a person's."""
    further: bool = False
    """`start` knows these labels already. Train on for a full spell all the same."""
    weights: str | None = None
    """What a full detector starts from: a hub id, a folder or a file."""
    side: int | None = None
    """The longer side of a full detector's input."""
    freeze: bool | None = None
    """Whether a full detector's trunk stays as it is."""
    held: Collection[str] = ()
    """The keys of validation and test images. No training goes on from a model that saw one."""
    validation: Sequence[Example] = ()
    """They choose a full detector's best epoch. Without them it sets some examples aside."""
    folder: Path | None = None
    """Where a long training keeps what it needs to go on after an interruption."""


DEFAULT_RECIPE = Recipe()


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


@runtime_checkable
class Ensemble(Protocol):
    def parts(self) -> Sequence[Model]:
        """The models whose steps are taken apart, each blind to some of the labels."""


@dataclass(frozen=True)
class Start:
    """An earlier model to go on from."""

    model: Model
    classes: Ints
    """For each of its classes, the index that the class has now."""


@dataclass(frozen=True)
class Trained:
    model: Model
    held_out: Sequence[Detections | None] | None
    """For each example, detections by a model that did not learn from its group, if any."""
    method: str
    warm_started: bool
    steps: int = 0
    """The gradient steps taken."""
    validated: Sequence[Detections] | None = None
    """The detections in the recipe's validation images, from a learner that reads them."""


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
        recipe: Recipe = DEFAULT_RECIPE,
    ) -> Trained:
        """Learns from examples that hold at least one box in a whole image."""

    def load(self, arrays: Arrays) -> Model: ...
