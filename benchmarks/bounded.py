"""Bounded rounds against training on every labelled image, as the labels grow to the whole pool."""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.report import Figure, heading
from benchmarks.sets import DataSet
from vilod.project.records import ModelVersion

EARLIER, NEW = 60, 20


@dataclass(frozen=True)
class Arm:
    map: float
    versions: list[ModelVersion]

    @property
    def steps(self) -> int:
        return sum(version.steps for version in self.versions)

    def describe(self) -> str:
        seconds = [version.seconds for version in self.versions]
        restarts = sum(not version.warm_started for version in self.versions[1:])
        return (
            f"{self.steps:,} steps, {sum(seconds):.0f} s in all, {seconds[-1]:.0f} s for the last "
            f"of {len(seconds)} rounds, {restarts} restarts; {self.versions[-1].method}"
        )


def grow(data: DataSet, bounded: bool, options: argparse.Namespace) -> Arm:
    names = data.drawn(options.images or len(data.splits["pool"]), options.seed)
    with data.project(options.seed) as project:
        project.configure(bounded_rounds=bounded, bounded_earlier=EARLIER, bounded_new=NEW)
        for start in range(0, len(names), NEW):
            data.label(project, names[start : start + NEW])
            project.train(epochs=options.epochs)
        return Arm(data.score(project).map, project.versions.all())


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.bounded", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--images", type=int, help="default: the whole pool")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print(heading())
    with tempfile.TemporaryDirectory() as scratch:
        data, arms = DataSet.read(options.data / "hardhat", Path(scratch)), []
        for name, bounded in ((f"bounded at {EARLIER}:{NEW}", True), ("on all images", False)):
            arms.append(arm := grow(data, bounded, options))
            print(Figure(f"mAP50-95, {name}", [arm.map], note=arm.describe()).row(), flush=True)
    some, every = arms
    print(Figure("Share of the mAP kept", [some.map / every.map], least=0.97).row())
    print(Figure("Share of the gradient steps", [some.steps / every.steps], most=0.5).row())


if __name__ == "__main__":
    main()
