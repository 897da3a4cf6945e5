"""What a volunteer is sent, and sends back. None of it names an image or a task's purpose."""

from typing import Self

from pydantic import Field, model_validator

from vilod.core.vocabulary import CampaignState, TaskKind
from vilod.project.records import Id, Record

MAX_MARKS = 300
MAX_COUNT = 999


class Mark(Record):
    """A box in pixels of a task's `width` and `height`."""

    class_id: Id
    x1: float
    y1: float
    x2: float
    y2: float


class TaskClass(Record):
    id: int
    name: str


class Question(Record):
    """`yes_no`: does `box` fit one object of its class? `count`: how many objects of `classes`
    are there, all together? `mark`: draw a box around each of them.
    """

    kind: TaskKind
    width: int
    height: int
    """Of the image. Its picture may be smaller."""
    classes: list[TaskClass]
    box: Mark | None


class Task(Question):
    ticket: str
    """Fetches the picture, and takes the answer. It is this volunteer's alone."""
    min_seconds: float
    """An answer that comes sooner after the picture was fetched is dropped."""


class Answer(Record):
    """Exactly one field: the one for the task's kind, or `unclear`."""

    yes: bool | None = None
    count: int | None = Field(default=None, ge=0, le=MAX_COUNT)
    boxes: list[Mark] | None = Field(default=None, max_length=MAX_MARKS)
    unclear: bool | None = None

    @model_validator(mode="after")
    def _one_field(self) -> Self:
        given = [self.yes, self.count, self.boxes, self.unclear or None]
        if sum(value is not None for value in given) != 1:
            raise ValueError("give exactly one of yes, count, boxes and unclear")
        return self


class Welcome(Record):
    """What anyone with the link may know."""

    title: str
    instructions: str
    state: CampaignState


class VolunteerKey(Record):
    key: str
    """Goes with each later request, as the header `X-Volunteer-Key`."""


class TaskWish(Record):
    kinds: list[TaskKind] = Field(default=["yes_no", "count", "mark"], min_length=1, max_length=3)
    """Those that the client can show."""


class TaskOffer(Record):
    task: Task | None
    """None if there is nothing for this volunteer now. While `state` is open, more may come."""
    state: CampaignState
    answers: int
    """How many of this volunteer's answers have been counted."""


class Receipt(Record):
    counted: bool
    """False if the answer came too fast."""
    answers: int
