"""How long a training will take, from a few timed steps."""

from dataclasses import dataclass

from vilod.learn.full.kinds import MAX_KEPT_BYTES, MIRRORED_UP_TO


@dataclass(frozen=True)
class Pace:
    """Seconds for each image."""

    trunk: float
    rest: float
    """Predicting from the trunk's outputs."""
    learning: float
    """Its share of a step. A frozen trunk's time is not in it."""
    kept_bytes: int
    """The size of a frozen trunk's outputs; 0 if the trunk learns."""
    device: str
    width: int
    height: int

    def seconds(self, images: int, judged: int, epochs: int) -> float:
        steps = epochs * images * self.learning + (epochs + 1) * judged * self.rest
        passes = (epochs + 1.0) * judged
        if self.kept_bytes:
            views = judged + images * (2 if images <= MIRRORED_UP_TO else 1)
            kept = min(views, MAX_KEPT_BYTES // self.kept_bytes)
            passes = kept + (1 - kept / views) * epochs * (images + judged)
        return steps + passes * self.trunk
