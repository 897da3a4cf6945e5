"""What leases, sign-off and the people's figures take and return."""

from typing import Literal

from pydantic import ConfigDict

from vilod.core.vocabulary import ReviewVerdict, State
from vilod.project.records import Record

MAX_COMMENT = 2_000


class Lease(Record):
    image_id: int
    holder: str | None
    """Who else has the image open. None if it is the caller's."""
    seconds: float
    """Until the lease runs out, unless it is renewed."""
    following: int | None = None
    """The image that is set aside as the caller's next, if that was asked for."""


class HandIn(Record):
    """A finished image that waits for a reviewer."""

    image_id: int
    name: str
    labeler: str
    at: float
    revision: int
    comment: str | None
    """What it was last sent back with, if it ever was."""


class SignOffQueue(Record):
    total: int
    first: list[HandIn]
    """The oldest first, and the caller's own last."""


class Event(Record):
    """A review, or one person's changes to one image in a row."""

    at: float
    author: str
    image_id: int
    name: str
    what: Literal["finished", "edited", "skipped", "cleared", "undone"] | ReviewVerdict
    kind: str
    """How the labels were changed, such as `edit`, `bulk` or `import`; or `review`."""
    state: State | None = None
    """Of the image, after a change."""
    changes: int = 1
    comment: str = ""


class History(Record):
    events: list[Event]
    """The latest first."""
    before: float | None
    """Pass this for the events before these. None at the start of the history."""


class Person(Record):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    name: str
    finished: int = 0
    """Images that are done, and that this person finished."""
    boxes: int = 0
    """This person's boxes in done images, drawn or accepted."""
    active_seconds: float = 0
    """The time between one saved edit and the next, less the breaks."""
    per_hour: float | None = None
    """Images finished in the editor in an active hour."""
    daily: list[int]
    """Images finished in each of the last spans of 24 hours, the latest last."""
    approved: int = 0
    sent_back: int = 0
    """How many of this person's images another person has approved, and has sent back."""
    reviews: int = 0
    """Given to others' images."""
    agreement: float | None = None
    """F1 between the boxes first handed in and those that another person approved in the end."""
    agreement_images: int = 0
    last_active: float | None = None
