"""What can be asked of one training, from Python, HTTP or the command line."""

from collections.abc import Mapping
from typing import Self

from pydantic import Field, ValidationError

from vilod.core.errors import VilodError
from vilod.project.records import Record


class TrainOptions(Record):
    """None leaves the choice to the project's settings, or to the learner."""

    learner: str | None = None
    from_scratch: bool = False
    """Ignore earlier versions."""
    seed: int | None = Field(default=None, ge=0, lt=2**31)
    epochs: int | None = Field(default=None, ge=1, le=10_000)
    bounded: bool | None = None
    """Train on the new images and a random draw of earlier ones, not on all."""

    @classmethod
    def of(cls, options: Mapping[str, object]) -> Self:
        try:
            return cls.model_validate(options)
        except ValidationError as error:
            problem = error.errors()[0]
            raise VilodError(f"Can't train with {problem['loc'][0]}: {problem['msg']}.") from error
