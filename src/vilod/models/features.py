"""What the frozen models make of an image."""

from dataclasses import dataclass

from vilod.core.arrays import Floats


@dataclass(frozen=True)
class Proposals:
    """A general detector's candidate boxes, best first."""

    boxes: Floats
    """As shares of the image's width and height."""
    objectness: Floats
    looks: Floats
    """The mean patch feature in the middle of each box."""


@dataclass(frozen=True)
class Maps:
    patches: Floats
