"""The strategies by name: vilod's own, and those of other packages."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from vilod.core.errors import VilodError
from vilod.select import (
    balanced,
    entropy,
    exploration,
    kmeans,
    least_confidence,
    margin,
    mean_confidence,
    random,
    uncertainty,
)
from vilod.select.base import Strategy

GROUP = "vilod.strategies"
BUILT_IN = {
    "balanced": balanced.STRATEGY,
    "kmeans": kmeans.STRATEGY,
    "exploration": exploration.STRATEGY,
    "uncertainty": uncertainty.STRATEGY,
    "mean-confidence": mean_confidence.STRATEGY,
    "least-confidence": least_confidence.STRATEGY,
    "margin": margin.STRATEGY,
    "entropy": entropy.STRATEGY,
    "random": random.STRATEGY,
}


def strategy_names() -> list[str]:
    return list(BUILT_IN | _plugins())


def strategy_named(name: str) -> Strategy:
    """A plug-in is imported only here, so a broken one fails no other work."""
    if name in BUILT_IN:
        return BUILT_IN[name]
    if name not in _plugins():
        names = ", ".join(strategy_names())
        raise VilodError(f"There is no strategy “{name}”. Choose from: {names}.")
    entry = _plugins()[name]
    try:
        loaded = entry.load()
    except Exception as error:  # Another package's import can raise anything.
        raise VilodError(f"Can't load the strategy {name} from {entry.value}: {error}") from error
    if not isinstance(loaded, Strategy):
        raise VilodError(f"The entry point {entry.value} is not a vilod.select.Strategy.")
    return loaded


@cache
def _plugins() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group=GROUP)}
