"""What to simulate."""

from itertools import accumulate
from typing import Annotated, Any, Literal

from pydantic import Field

from vilod.project.records import Id, Record

Amount = Annotated[float, Field(gt=0)]
"""A number of images or, below 1, a share of the pool."""


class Plan(Record):
    strategies: list[str] = Field(default=["balanced", "random"], min_length=1)
    seeds: list[Id] = Field(default=[0, 1, 2], min_length=1, max_length=100)
    start: Amount = 10
    batch: Amount = 10
    rounds: int = Field(default=5, ge=0, le=1_000)
    sizes: list[Amount] = Field(default=[], max_length=1_000)
    """The labelled images after each round, in place of `start`, `batch` and `rounds`."""
    start_strategy: str | None = None
    """Chooses the first batch of every run. By default each strategy starts in its own way."""
    semi_supervised: bool = False
    """Each round learns from the unlabeled images too, before the next batch is chosen."""
    score_on: Literal["test", "val"] | None = None
    """By default the test split, or else the validation split, or else a fifth of the images."""
    settings: dict[str, Any] = Field(default={})
    """For the project of each run."""

    def totals(self, pool: int) -> list[int]:
        """The number of labelled images after each round, rising, up to the pool's size."""

        def images(amount: float) -> int:
            return max(1, round(amount * pool if amount < 1 else amount))

        steps = [self.start, *[self.batch] * self.rounds]
        totals = map(images, self.sizes) if self.sizes else accumulate(map(images, steps))
        return sorted({min(total, pool) for total in totals})
