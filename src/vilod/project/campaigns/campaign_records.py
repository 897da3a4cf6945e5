"""What a campaign's owner and reviewers see and set."""

from typing import Annotated, Literal

from pydantic import Field

from vilod.core.vocabulary import CampaignState, Phase, Stage, Standing, TaskKind, TaskState
from vilod.project.campaigns.task_records import Answer, Question
from vilod.project.records import Id, Record

Seconds = Annotated[float, Field(ge=0, le=120)]
Title = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Instructions = Annotated[str, Field(max_length=4000, pattern=r"^[^\x00]*$")]
Ending = Literal["nothing_informative", "max_marked", "owner"]


class CampaignSettings(Record):
    batch: int = Field(default=100, ge=1, le=10_000)
    """Corrected images that start the next round."""
    checks: int = Field(default=2_000, ge=1, le=10_000)
    """Most images that are detected and checked at a time."""
    recheck: float = Field(default=0.05, ge=0, le=1)
    """The share of retired images that each round checks again."""
    max_marked: int | None = Field(default=None, ge=1, lt=2**31)
    """The campaign ends when so many images have been marked."""
    confidence: float = Field(default=0.97, ge=0.9, le=0.9999)
    """How sure the votes must make a verdict."""
    most_people: int = Field(default=8, ge=3, le=25)
    """A task that so many trusted volunteers have not settled goes to a reviewer."""
    yes_no_seconds: Seconds = 2
    count_seconds: Seconds = 3
    mark_seconds: Seconds = 5
    """Faster answers of each kind are dropped."""
    joins_per_hour: int = Field(default=60, ge=1, le=100_000)
    """New volunteers from one network address."""
    tasks_per_minute: int = Field(default=40, ge=1, le=100_000)
    """For one volunteer."""
    shared_network: bool = False
    """Lets volunteers at one address, such as a classroom's, answer the same task."""
    borrow_labels: bool = False
    """Lets a campaign on a set of images make hidden tasks of labelled images outside it."""
    seed: int | None = Field(default=None, ge=0, lt=2**31)
    """For simulations. By default the draws are secret."""


class NewCampaign(Record):
    title: Title
    instructions: Instructions = ""
    """Plain text, for volunteers."""
    settings: CampaignSettings = CampaignSettings()
    within: list[Id] | None = None
    """The campaign's images. By default the pool, with whatever joins it later."""


class CampaignChange(Record):
    """What is left out stays, within `settings` too."""

    title: Title | None = None
    instructions: Instructions | None = None
    settings: CampaignSettings | None = None
    state: CampaignState | None = None


class Campaign(Record):
    id: int
    title: str
    instructions: str
    link: str
    """The secret in the volunteers' link."""
    created: float
    state: CampaignState
    ending: Ending | None
    round: int
    phase: Phase
    limited: bool
    """To a set of images."""
    settings: CampaignSettings
    to_review: int


class KindFigures(Record):
    kind: TaskKind
    tasks: dict[TaskState, int]
    answers: int
    """Counted answers to real tasks, unclear ones included."""
    hidden: int
    """Counted answers to hidden tasks."""
    too_fast: int
    unclear: int
    reviewed: int
    """Tasks that a reviewer settled."""
    answers_per_verdict: float | None


class CampaignRound(Record):
    number: int
    began: float
    model_version: int | None
    detected: int
    """Images that the model was run on."""
    spared: int
    """Retired images that it was not run on."""
    rechecked: int
    informative: int
    """Images that this round found informative."""
    retired: int
    learned: int
    """Corrected images that became labels when it ended."""
    answers: int
    map50: float | None
    """The model's own estimate."""


class Dashboard(Record):
    campaign: Campaign
    images: dict[Stage, int]
    kinds: list[KindFigures]
    volunteers: dict[Standing, int]
    active: int
    """Volunteers who were handed a task in the last ten minutes."""
    known_answers: int
    """Tasks that can serve as hidden ones."""
    rounds: list[CampaignRound]
    detections_saved: float | None
    """The share of detections that retiring has spared."""
    advice: list[str]
    """What holds the campaign up, in words."""


class VolunteerFigures(Record):
    id: int
    joined: float
    standing: Standing
    blocked: bool
    reliability: float
    """The estimated chance that an answer is right."""
    answers: int
    too_fast: int
    right: int
    wrong: int
    """Of the answers that were compared with a known one."""


class Vote(Record):
    volunteer: int
    standing: Standing
    reliability: float
    weight: float
    answer: Answer


class Dispute(Record):
    """A task for a reviewer."""

    id: int
    image_id: int
    image_name: str
    question: Question
    reason: Literal["disagreement", "unclear", "calibration", "stalled", "standstill", "open"]
    """`calibration`: too few answers are known to measure volunteers by."""
    votes: list[Vote]
    leading: Answer | None
    """What the votes lean to; for `mark`, the fused boxes."""


class Disputes(Record):
    total: int
    tasks: list[Dispute]
