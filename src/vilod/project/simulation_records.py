"""The results of a simulation, as its JSON file holds them."""

from vilod.project.records import Record

RESULTS = "simulation.json"
SIMULATIONS = "simulations"
"""Where a project keeps them, each in a folder."""


class Step(Record):
    """A run after one round. Images, boxes and seconds count from its start."""

    images: int
    boxes: int
    seconds: float
    """The estimated time of labeling, given the pre-labels that each image had."""
    empty: int
    """Labelled images with nothing in them."""
    holding: dict[str, int]
    """For each class, the labelled images that show it."""
    map: float
    map50: float
    estimate: float | None
    """The model's own estimate of `map50`."""
    method: str | None
    """None until there is a box to learn from."""
    waited: float
    """Seconds that suggesting and training took in this round."""
    picked: list[str]


class Run(Record):
    strategy: str
    seed: int
    steps: list[Step]


class MeanStep(Record):
    """Means over the seeds. A spread is their standard deviation."""

    images: float
    boxes: float
    seconds: float
    map: float
    map_spread: float
    map50: float
    map50_spread: float


class Curve(Record):
    strategy: str
    seeds: int
    steps: list[MeanStep]

    def figure(self, mean: float, spread: float) -> str:
        """One seed has no spread, and “± 0” would read as certainty."""
        return f"{mean:.3f} ± {spread:.3f}" if self.seeds > 1 else f"{mean:.3f}"


class Simulation(Record):
    dataset: str
    pool: int
    scored_on: str
    held_out: int
    curves: list[Curve]
    runs: list[Run]
