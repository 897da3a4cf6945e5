"""What the doctor reports."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, Self

from vilod.core.errors import VilodError, message_of
from vilod.project.records import Record

FIX = "`vilod doctor --fix` removes them now."


class Check(Record):
    subject: str
    state: Literal["ok", "warning", "problem"]
    """A problem stops some of the work. A warning does not, or mends itself."""
    found: str
    advice: str = ""
    fixable: bool = False
    """By running the doctor with `fix`."""


class Checkup(Record):
    healthy: bool
    """No check has found a problem."""
    checks: list[Check]

    @classmethod
    def of(cls, checks: Iterable[Check]) -> Self:
        checks = list(checks)
        return cls(healthy=all(check.state != "problem" for check in checks), checks=checks)


Result = tuple[Literal["ok", "warning", "problem"], str, str]
"""A check without its subject."""


def fine(found: str) -> Result:
    return "ok", found, ""


def checked(subject: str, look: Callable[[], Iterable[Result]]) -> Iterator[Check]:
    """A check that fails is a finding too. Its message holds the advice."""
    try:
        for state, found, advice in look():
            fixable = advice.endswith(FIX)
            yield Check(subject=subject, state=state, found=found, advice=advice, fixable=fixable)
    except (VilodError, OSError) as error:
        yield Check(subject=subject, state="problem", found=message_of(error))
