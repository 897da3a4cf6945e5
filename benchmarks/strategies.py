"""Compares the strategies by simulation. Run it again with the same `--work` to resume."""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest import mock

import numpy as np

from benchmarks import peers, skewed
from benchmarks.report import Figure, heading
from benchmarks.sets import DataSet
from vilod import simulate
from vilod.project.simulation_records import Run, Simulation

SETS = ("bccd", "hardhat", "boards")
SIZES = [10, 20, 40, 60]
RIVALS = ["random", "mean-confidence"]
OTHERS = ["kmeans", "exploration", "uncertainty", "least-confidence", "margin", "entropy"]
STUDY = {
    "seeds": [0],
    "start": 40,
    "batch": 30,
    "rounds": 5,
    "start_strategy": "kmeans",
    "settings": {"random_share": 0},
}
THESIS_HOURS, THESIS_EPOCH = 5.7, 93
"""YOLO11n's whole study, and the seconds of the epoch from which that was scaled."""


def compare(options: argparse.Namespace) -> Iterator[str]:
    seeds, leads = list(range(options.seeds)), {rival: [] for rival in RIVALS}
    for name in options.sets:
        source = options.data / name
        # A fifth round gives the score at 42 labels.
        ours = simulate(
            source,
            options.work / f"{name}-balanced",
            strategies=["balanced"],
            seeds=seeds,
            sizes=sorted([*SIZES, 42]),
        )
        theirs = simulate(source, options.work / name, strategies=RIVALS, seeds=seeds, sizes=SIZES)
        yield from _table(name, [ours, theirs], ["balanced", *RIVALS])
        for rival in RIVALS:
            leads[rival].append(_maps(ours, "balanced", SIZES) - _maps(theirs, rival, SIZES))
        early, late = _maps(ours, "balanced", [42]).mean(), _maps(theirs, "random", [60]).mean()
        yield f"\n{name}: balanced at 42 labels {early:.3f}, random at 60 {late:.3f}"
    for rival, lead in leads.items():
        yield f"Mean lead of balanced over {rival}: {np.mean(lead):+.3f}"


def others(options: argparse.Namespace) -> Iterator[str]:
    source, names = options.data / "hardhat", ["random", *OTHERS]
    seeds = list(range(options.seeds))
    result = simulate(source, options.work / "hardhat", strategies=names, seeds=seeds, sizes=SIZES)
    yield from _table("hardhat", [result], names)


def study(options: argparse.Namespace) -> Iterator[str]:
    source, out = options.data / "wildlife", options.work / "study"
    names = ["balanced", "exploration", "uncertainty", "mean-confidence"]
    if options.yolo_python:
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            wildlife = DataSet.read(source, scratch / "wildlife")
            yolo = peers.time_yolo(options.yolo_python.absolute(), wildlife, scratch / "yolo")
            with mock.patch.dict(os.environ, VILOD_CACHE=str(scratch / "cache")):
                began = time.perf_counter()
                simulate(source, scratch / "timed", strategies=["balanced"], **STUDY)
                seconds = time.perf_counter() - began
        theirs = THESIS_HOURS * 3600 * yolo.round / peers.EPOCHS / THESIS_EPOCH
        note = f"{seconds / 60:.1f} min against {theirs / 3600:.1f} h"
        what = "One strategy's study from an empty cache, against YOLO11n"
        yield Figure(what, [theirs / seconds], "{:.0f}×", least=25, note=note).row()
    for curve in simulate(source, out, strategies=names, **STUDY).curves:
        yield f"| {curve.strategy} | {' | '.join(f'{step.map:.3f}' for step in curve.steps)} |"


def skew(options: argparse.Namespace) -> Iterator[str]:
    wildlife, seeds = options.data / "wildlife", list(range(options.seeds))
    needed, expected = [], []
    for seed in seeds:
        source = options.work / f"rare-{seed}"
        name, holding, size = skewed.thinned(wildlife, source, seed)
        for rounds in range(size // 10):
            plan = {"strategies": ["balanced"], "seeds": [seed], "rounds": rounds}
            last = simulate(source, options.work / f"rare-{seed}-run", **plan).runs[0].steps[-1]
            if last.holding[name] >= 5:
                break
        needed.append(last.images)
        # The mean of the negative hypergeometric distribution.
        expected.append(5 * (size + 1) / (holding + 1))
    note = f"in batches of 10; random needs {np.mean(expected):.0f}"
    what = "Labels until five images of a 2% class are found"
    yield Figure(what, needed, "{:.0f}", most=round(np.mean(expected) / 2), note=note).row()

    source = skewed.mostly_empty(wildlife, options.work / "trap")
    plan = {"strategies": ["balanced"], "seeds": seeds, "start": 30, "batch": 30, "rounds": 2}
    runs = simulate(source, options.work / "trap-run", **plan).runs
    shares = [(r.steps[-1].empty - r.steps[0].empty) / 60 for r in runs]
    yield Figure("Empty suggestions after the first batch, 80% empty", shares, most=0.3).row()


def _runs(simulations: Sequence[Simulation], strategy: str) -> list[Run]:
    return [run for each in simulations for run in each.runs if run.strategy == strategy]


def _maps(simulation: Simulation, strategy: str, sizes: Sequence[int]) -> np.ndarray:
    runs = _runs([simulation], strategy)
    return np.array([[s.map for s in run.steps if s.images in sizes] for run in runs])


def _table(name: str, simulations: Sequence[Simulation], names: Sequence[str]) -> Iterator[str]:
    """mAP50-95 by images, and then at as many boxes as random has at each size."""
    curves = {curve.strategy: curve for each in simulations for curve in each.curves}
    budgets = [step.boxes for step in curves["random"].steps]
    heads = [f"{n} images" for n in SIZES] + [f"{n:.0f} boxes" for n in budgets[1:]]
    yield f"\n| {name} | {' | '.join(heads)} |\n{'|---' * (len(heads) + 1)}|"
    for strategy in names:
        steps = curves[strategy].steps
        cells = [f"{s.map:.3f} ± {s.map_spread:.3f}" for s in steps if s.images in SIZES]
        boxes, maps = np.log([s.boxes for s in steps]), [s.map for s in steps]
        between = np.interp(np.log(budgets[1:]), boxes, maps, left=np.nan, right=np.nan)
        cells += ["" if np.isnan(value) else f"{value:.3f}" for value in between]
        yield f"| {strategy} | {' | '.join(cells)} |"


def main() -> None:
    parts = {part.__name__: part for part in (compare, others, study, skew)}
    parser = argparse.ArgumentParser("python -m benchmarks.strategies", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the simulations")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS, help="for compare")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--yolo-python", type=Path, help="a Python with Ultralytics, to time study")
    options = parser.parse_args()
    print(heading())
    for name in options.only:
        for line in parts[name](options):
            print(line, flush=True)


if __name__ == "__main__":
    main()
