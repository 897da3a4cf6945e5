"""What the widget's owner, its frame and a site's server send and get."""

from typing import Annotated, Literal

from pydantic import Field

from vilod.project.records import Record

MAX_ANSWERS = 10
Text = Annotated[str, Field(max_length=2000)]
Flaw = Literal["unknown", "used", "expired", "wrong_answers", "distrusted", "nothing_to_ask"]


class WidgetChange(Record):
    """What is left out stays."""

    origins: list[Text] | None = Field(default=None, max_length=100)
    answers: int | None = Field(default=None, ge=1, le=MAX_ANSWERS)


class Widget(Record):
    origins: list[str]
    """The sites that may show it. Without any, it is off."""
    answers: int
    """How many earn a token."""
    has_secret: bool


class SiteSecret(Record):
    secret: str
    """Only its hash is kept."""


class WidgetTerms(Record):
    answers: int


class Claim(Record):
    origin: Text
    tickets: list[Text] = Field(max_length=MAX_ANSWERS)
    """Of the tasks that the visitor has answered."""


class Token(Record):
    token: str
    seconds: int
    """How long it lasts."""


class Inquiry(Record):
    secret: Text
    token: Text


class Verification(Record):
    success: bool
    reason: Flaw | None = None
    origin: str | None = None
    """The site that the token was asked for."""
    answers: int = 0
