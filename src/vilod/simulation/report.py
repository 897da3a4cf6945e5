"""A simulation's learning curves and figures, as one HTML file that fetches nothing."""

from html import escape
from itertools import cycle

import numpy as np

from vilod.core.arrays import Floats
from vilod.project.simulation_records import Curve, Simulation

AXES = (
    ("images", "Labelled images", 1),
    ("boxes", "Labelled boxes", 1),
    ("seconds", "Estimated minutes of labeling", 60),
)
COLOURS = ("#2563eb", "#d55e00", "#009e73", "#cc79a7", "#b8860b", "#56b4e9", "#8b5cf6", "#777777")
WIDTH, HEIGHT, LEFT, BOTTOM, PAD = 400, 300, 44, 42, 12
STYLE = """
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 1240px; margin: 2rem auto; padding: 0 1rem }
svg { width: 400px; max-width: 100%; font-size: 12px } text { fill: currentColor }
.grid { stroke: currentColor; opacity: .15 } .key { margin-right: 1.5em; white-space: nowrap }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
td, th { padding: .2em .9em; text-align: right; border-bottom: 1px solid #8884 }
tr > :first-child { text-align: left }
"""


def render(simulation: Simulation) -> str:
    title, curves = f"Simulation on {escape(simulation.dataset)}", simulation.curves
    coloured = list(zip(curves, cycle(COLOURS), strict=False))
    key = "".join(
        f'<span class="key"><b style="color:{colour}">●</b> {escape(curve.strategy)}</span> '
        for curve, colour in coloured
    )
    charts = "".join(_chart(coloured, *axis) for axis in AXES)
    return f"""<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><title>{title}</title><style>{STYLE}</style>
<main><h1>{title}</h1>
<p>mAP50-95 on {simulation.held_out:,} {simulation.scored_on} images, with labels chosen from a pool
of {simulation.pool:,}. A line is the mean over the seeds, and its band one standard deviation.
A strategy that only picks crowded images leads by images, but not by boxes or minutes.</p>
<p>{key}</p>{charts}{_table(curves)}</main></html>
"""


def _chart(coloured: list[tuple[Curve, str]], name: str, caption: str, unit: int) -> str:
    series = [
        np.array([(getattr(s, name) / unit, s.map, s.map_spread) for s in curve.steps]).T
        for curve, _ in coloured
    ]
    x, y, spread = np.hstack(series)
    across, up = _ticks(0, x.max()), _ticks(max(0, (y - spread).min()), (y + spread).max())

    def place(xs: Floats, ys: Floats) -> Floats:
        left = np.interp(xs, across[[0, -1]], [LEFT, WIDTH - PAD])
        top = np.interp(ys, up[[0, -1]], [HEIGHT - BOTTOM, PAD])
        return np.column_stack([left, top]).round(1)

    def points(xs: Floats, ys: Floats) -> str:
        return " ".join(f"{a},{b}" for a, b in place(xs, ys))

    parts = [f'<text x="{WIDTH / 2}" y="{HEIGHT - 4}" text-anchor="middle">{caption}</text>']
    for tick, (left, top) in zip(across, place(across, across * 0), strict=True):
        parts.append(f'<text x="{left}" y="{top + 16}" text-anchor="middle">{tick:g}</text>')
    for tick, (left, top) in zip(up, place(up * 0, up), strict=True):
        parts.append(f'<path class="grid" d="M{left},{top}H{WIDTH - PAD}"/>')
        parts.append(f'<text x="{left - 6}" y="{top + 4}" text-anchor="end">{tick:g}</text>')
    for (x, y, spread), (_, colour) in zip(series, coloured, strict=True):
        band = f"{points(x, y + spread)} {points(x[::-1], (y - spread)[::-1])}"
        parts.append(f'<polygon points="{band}" fill="{colour}" opacity=".13"/>')
        parts.append(
            f'<polyline points="{points(x, y)}" fill="none" stroke="{colour}" stroke-width="2"/>'
        )
        parts += [f'<circle cx="{a}" cy="{b}" r="3" fill="{colour}"/>' for a, b in place(x, y)]
    label = f'role="img" aria-label="mAP50-95 against {caption.lower()}"'
    return f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" {label}>{"".join(parts)}</svg>'


def _ticks(low: float, high: float) -> Floats:
    """About five round values that enclose the range."""
    rough = max(high - low, 0.01) / 5
    power = 10 ** np.floor(np.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    first = np.floor(low / step)
    ticks = np.arange(first, max(np.ceil(high / step), first + 1) + 1) * step
    return ticks.round(6)


def _table(curves: list[Curve]) -> str:
    heads = "Strategy", "Seeds", "Images", "Boxes", "Minutes", "mAP50-95", "mAP50"
    rows = ["".join(f"<th>{head}</th>" for head in heads)]
    for curve in curves:
        for s in curve.steps:
            cells = [escape(curve.strategy), str(curve.seeds)]
            cells += [f"{value:,.0f}" for value in (s.images, s.boxes, s.seconds / 60)]
            cells += [curve.figure(s.map, s.map_spread), curve.figure(s.map50, s.map50_spread)]
            rows.append("".join(f"<td>{cell}</td>" for cell in cells))
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
