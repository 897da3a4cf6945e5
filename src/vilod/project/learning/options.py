"""What can be asked of one training, from Python, HTTP or the command line."""

from collections.abc import Mapping
from typing import Self

from pydantic import Field

from vilod.project.records import Record


class TrainOptions(Record):
    """None leaves the choice to the project's settings, or to the learner."""

    learner: str | None = None
    from_scratch: bool = False
    """Ignore earlier versions."""
    seed: int | None = Field(default=None, ge=0, lt=2**31)
    epochs: int | None = Field(default=None, ge=1, le=10_000)
    bounded: bool | None = None
    """Train on the new images and a random draw of earlier ones, not on all."""
    semi_supervised: bool | None = None
    """Learn from unlabeled images too. Left open, only the workbench does, in the background."""
    weights: str | None = Field(default=None, max_length=4_096)
    """What a full detector starts from: a hub id, a folder, or YOLO's file."""
    side: int | None = Field(default=None, ge=64, le=2_048)
    """The longer side of a full detector's input, in pixels."""
    freeze: bool | None = None
    """Leave a full detector's trunk as it is. On a CPU that is the default, except for YOLO."""
    distill: bool = False
    """A full detector learns from the fast learner's labels for the pool too."""
    pool_images: int = Field(default=5_000, ge=1, le=1_000_000)
    """For distillation, the most images that the fast learner labels."""

    @classmethod
    def of(cls, options: Mapping[str, object]) -> Self:
        return cls.parsed(options, "train with")
