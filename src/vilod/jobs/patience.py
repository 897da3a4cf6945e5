"""Jobs that take so long that shorter ones must run in the middle of them."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Patient:
    """A handler. Where `is_long` says so of a job, more urgent work cuts in."""

    run: Callable[..., bool | None]
    is_long: Callable[..., bool]

    def __call__(self, **arguments: object) -> bool | None:
        return self.run(**arguments)
