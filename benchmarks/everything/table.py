"""The table of times, with what stands out in it."""

import math
from collections.abc import Iterator, Mapping, Sequence

from benchmarks.everything.feature import WAYS, Feature

Times = Mapping[str, Sequence[float]]
"""By way, the seconds at each size."""
TITLES = {"python": "Python", "http": "HTTP", "command": "command", "page": "page"}
NOTICED_SECONDS = 0.25
"""A smaller difference is within the noise of one run."""
OVERHEAD_SECONDS = {"python": 0.25, "http": 0.25, "command": 1.0, "page": 1.0}


def heading(sizes: Sequence[int], what: str) -> str:
    both = " → ".join(f"{size:,}" for size in sizes)
    names = " | ".join(TITLES.values())
    return f"\nSeconds with {both} {what}:\n\n| feature | {names} | marks |\n{'|---' * 6}|"


def row(feature: Feature, times: Times, factor: float) -> str:
    cells = (" → ".join(f"{s:.{2 if s < 1 else 1}f}" for s in times.get(way, ())) for way in WAYS)
    return f"| {feature.name} | {' | '.join(cells)} | {'; '.join(marks(feature, times, factor))} |"


def marks(feature: Feature, times: Times, factor: float) -> Iterator[str]:
    allowed = 2 if feature.flat else 1.2 * factor
    if any(math.isnan(sum(seconds)) for seconds in times.values()):
        yield "**failed**"
    quickest = min(seconds[-1] for seconds in times.values())
    if grown := [TITLES[w] for w, s in times.items() if s[-1] > allowed * s[0] + NOTICED_SECONDS]:
        how = "with the project" if feature.flat else "faster than its input"
        yield f"**grows {how}** ({', '.join(grown)})"
    if slow := [TITLES[w] for w, s in times.items() if s[-1] > 2 * quickest + OVERHEAD_SECONDS[w]]:
        yield f"**slow** ({', '.join(slow)})"
