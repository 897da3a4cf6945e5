"""Each strategy's learning curve, over its seeds."""

from collections.abc import Sequence

import numpy as np

from vilod.project.simulation_records import Curve, MeanStep, Run, Step


def curves(runs: Sequence[Run]) -> list[Curve]:
    """A curve goes as far as all of its runs have come."""
    by_strategy: dict[str, list[list[Step]]] = {}
    for run in runs:
        if run.steps:
            by_strategy.setdefault(run.strategy, []).append(run.steps)
    return [
        Curve(strategy=name, seeds=len(all_), steps=[_mean(s) for s in zip(*all_, strict=False)])
        for name, all_ in by_strategy.items()
    ]


def _mean(steps: Sequence[Step]) -> MeanStep:
    names = "images", "boxes", "seconds", "map", "map50"
    values = {name: [getattr(step, name) for step in steps] for name in names}
    means = {name: float(np.mean(values[name])) for name in names}
    freedom = int(len(steps) > 1)
    spreads = {f"{name}_spread": float(np.std(values[name], ddof=freedom)) for name in names[3:]}
    return MeanStep(**means, **spreads)
