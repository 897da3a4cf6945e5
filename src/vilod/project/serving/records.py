"""What the prediction endpoint takes and returns."""

from pydantic import ConfigDict, Field

from vilod.core.errors import VilodError
from vilod.core.vocabulary import KeptFor
from vilod.project.records import Record


class BusyError(VilodError):
    """A request can't be answered now, but may be in `seconds`."""

    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.seconds = seconds


class ServingSettings(Record):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    per_minute: int = Field(default=60, ge=1, le=6_000)
    """Requests of one key."""
    keep: bool = False
    """Keep the uncertain or novel images that are sent."""
    quota: int = Field(default=500, ge=1, le=100_000)
    """The most kept images that the project holds, labelled or not."""
    uncertain_below: float = Field(default=0.7, ge=0, le=1)
    """An image is uncertain if its boxes' mean confidence is lower."""
    auto_promote: bool = False
    """Try each new version against the served one, and serve it if it is no worse."""


class Found(Record):
    """An object, in pixels of the upright image."""

    name: str
    score: float
    x1: float
    y1: float
    x2: float
    y2: float


class ServedAnswer(Record):
    model_version: int
    width: int
    height: int
    objects: list[Found]
    """Best first."""
    kept: KeptFor | None
    """Why the project has kept the image. Otherwise nothing of it is stored."""


class PredictionKey(Record):
    id: int
    name: str
    created: float
    last_used: float | None
    requests: int


class NewPredictionKey(PredictionKey):
    key: str
    """Shown this once."""


class Trial(Record):
    """Two versions' mAP50-95 on labels that neither has learned from."""

    at: float
    version: int
    served: int
    images: int
    map: float
    served_map: float
    promoted: bool


class KeptImages(Record):
    total: int
    uncertain: int
    novel: int
    done: int
    waiting: list[int]
    """Those in the pool that are still to be labelled."""
    held_out_waiting: list[int]
    """Those in the validation split that are."""


class Limits(Record):
    bytes: int
    pixels: int
    waiting: int


class ServingState(Record):
    version: int | None
    """The served model. None while the endpoint is off."""
    settings: ServingSettings
    limits: Limits
    keys: list[PredictionKey]
    kept: KeptImages
    held_out: int
    held_out_needed: int
    """How many labelled images a trial of the newest version would have, and how many it needs."""
    trials: list[Trial]
    """The latest first."""
