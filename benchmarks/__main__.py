"""Measures quality and speed, and writes them as a Markdown table."""

import argparse
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import peers, quality, speed
from benchmarks.report import Figure, heading
from benchmarks.sets import DataSet

PARTS = ("speed", "accuracy", "estimates")


def measure(options: argparse.Namespace, work: Path) -> Iterator[Figure]:
    sets = {name: DataSet.read(options.data / name, work / name) for name in quality.TARGETS}
    wildlife, seeds = sets["wildlife"], range(options.seeds)
    if "speed" in options.only:
        yolo = peers.time_yolo(options.yolo_python.absolute(), wildlife, work / "yolo")
        yield Figure("Reference round: YOLO11n, one epoch times 50", [yolo.round], "{:.0f} s")
        eager = peers.time_eager_calls(wildlife)
        yield from speed.first_run(wildlife, yolo, eager, work)
        for name, count in (("wildlife", 190), ("bccd", 100), ("hardhat", 100)):
            yield from speed.rounds(name, sets[name], count, yolo, eager)
    if "accuracy" in options.only:
        yield quality.neighbours(wildlife)
        yield from quality.accuracy(sets, seeds, work)
    if "estimates" in options.only:
        yield from quality.estimates(sets, seeds)
    yield speed.cache_size()


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--out", type=Path, required=True, help="the table to write")
    parser.add_argument("--yolo-python", type=Path, help="a Python that has Ultralytics")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--cache", type=Path, help="a feature cache to keep; empty for timings")
    options = parser.parse_args()
    if "speed" in options.only:
        if options.yolo_python is None:
            parser.error("timings need --yolo-python")
        if options.cache and any(options.cache.glob("*")):
            parser.error("timings need an empty cache")
    with tempfile.TemporaryDirectory() as scratch, options.out.open("w") as table:
        os.environ["VILOD_CACHE"] = str(options.cache or Path(scratch, "cache"))
        print(heading(), file=table, flush=True)
        for figure in measure(options, Path(scratch)):
            print(figure.row(), file=table, flush=True)
            print(figure.row(), flush=True)


main()
