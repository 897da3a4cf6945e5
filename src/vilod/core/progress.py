"""How long work tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the step's name, the units done and their total. It may raise to stop the work."""


def silent(step: str, done: int, total: int) -> None:
    """Reports nothing."""
