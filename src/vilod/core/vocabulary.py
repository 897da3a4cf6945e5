"""The fixed words that every layer shares."""

from typing import Literal

Split = Literal["pool", "val", "test"]
State = Literal["unlabeled", "draft", "done", "skipped"]
Origin = Literal["drawn", "accepted", "import", "crowd", "model"]
ObjectSource = Literal["words", "examples", "model"]
ObjectVerdict = Literal["open", "accepted", "rejected", "unsure"]
Mistake = Literal["class", "missed", "loose", "doubled"]
FindingState = Literal["open", "fixed", "dismissed"]
ReviewVerdict = Literal["approved", "sent_back"]
KeptFor = Literal["uncertain", "novel"]

OPEN: tuple[State, ...] = ("unlabeled", "draft")
"""The states of an image that is still to be labelled."""

MAX_BOXES = 10_000
"""Most boxes in one image."""

TaskKind = Literal["yes_no", "count", "mark"]
TaskState = Literal["open", "review", "settled", "dropped"]
CampaignState = Literal["open", "paused", "ended"]
Phase = Literal["training", "detecting", "asking"]
Stage = Literal[
    "waiting", "checking", "retired", "informative", "marking", "corrected", "learned", "left"
]
"""Where an image is in a campaign. It has `left` if it was unclear, or a person took it over."""
Standing = Literal["newcomer", "trusted", "distrusted"]
