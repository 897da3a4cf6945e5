"""A full detector distilled on wildlife from 40 labels, beside the fast learner that taught it."""

import argparse
import json
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.report import Figure, heading
from benchmarks.sets import DataSet, yolo_rows
from vilod import Project

TIMED_IMAGES = 30


def with_validation(project: Project, data: DataSet) -> None:
    folder = data.folder / "val"
    (folder / "classes.txt").write_text("\n".join(data.classes))
    for name, card in data.splits["val"].items():
        (folder / name).with_suffix(".txt").write_text(yolo_rows(card))
    project.add(folder, split="val")


def seconds_an_image(project: Project, data: DataSet, version: int) -> float:
    """On images that it has no features of, with the networks loaded."""
    with tempfile.TemporaryDirectory() as scratch:
        cache, names = project.workspace.cache, list(data.splits["test"])
        features = Path(scratch, "cache")
        features.mkdir()
        (features / "models").symlink_to(cache.folder / "models")
        kept, cache.folder = cache.folder, features
        project.versions.use(version)
        for part in (names[:2], names[2 : 2 + TIMED_IMAGES]):
            folder = Path(scratch, str(len(part)))
            folder.mkdir()
            for name in part:
                os.link(data.folder / "test" / name, folder / name)
            began = time.perf_counter()
            project.predict(folder, Path(scratch, "found.json"))
        cache.folder = kept
        return (time.perf_counter() - began) / TIMED_IMAGES


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.distilling", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--project", type=Path, help="keeps the models, to time them again")
    parser.add_argument("--times-only", action="store_true", help="of that project's models")
    parser.add_argument("--validation", action="store_true", help="its labels choose the epoch")
    parser.add_argument("--options", type=json.loads, default={}, help="of the training, as JSON")
    given = parser.parse_args()
    print(heading())
    with (
        tempfile.TemporaryDirectory() as scratch,
        Project(given.project or Path(scratch, "project")) as project,
    ):
        data = DataSet.read(given.data / "wildlife", project.folder / "set")
        if not given.times_only:
            train(project, data, given.validation, given.options)
        for version, name in enumerate(("fast learner", "distilled detector"), 1):
            each = seconds_an_image(project, data, version)
            print(Figure(f"Predicting a new image: {name}", [each], "{:.2f} s").row(), flush=True)


def train(project: Project, data: DataSet, validation: bool, options: dict) -> None:
    project.add(data.folder / "pool")
    for name in data.classes:
        project.classes.add(name)
    data.label(project, data.drawn(40, 0))
    if validation:
        with_validation(project, data)
    project.train()
    print(Figure("Test mAP50-95: fast learner", [data.score(project).map]).row(), flush=True)

    def watch(curve: list) -> None:
        if curve[-1].map50 is not None:
            print(curve[-1], file=sys.stderr, flush=True)

    foreseen = project.learners.estimate(distill=True, **options).seconds
    model = project.train(distill=True, watch=watch, **options)
    note = f"{model.method}; held-out mAP50-95 {model.quality.metrics.map:.3f}"
    print(Figure("Training", [model.seconds], "{:.0f} s", note=f"estimated {foreseen:.0f} s").row())
    score = data.score(project).map
    print(Figure("Test mAP50-95: distilled", [score], least=0.68, note=note).row(), flush=True)


if __name__ == "__main__":
    main()
