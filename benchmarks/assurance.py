"""“Label the rest” and the audit, with a data set's labels standing in for the person."""

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.report import Figure, heading
from benchmarks.sets import DataSet
from vilod import Project
from vilod.core import boxes as geometry
from vilod.core.arrays import Floats, Ints
from vilod.learn.effort import Effort
from vilod.learn.intervals import share_interval
from vilod.project.records import Box, Edit, ImageCard

PARTS = ("wildlife", "hardhat", "audit")
PRECISION = 0.95
CHECKED = 60
SAMPLES = 2_000


def arrays(boxes: Sequence[Box]) -> tuple[Floats, Ints]:
    corners = np.array([(box.x1, box.y1, box.x2, box.y2) for box in boxes]).reshape(-1, 4)
    return corners, np.array([box.class_id for box in boxes], np.int64)


def shown(project: Project) -> dict[str, list[Box]]:
    """By name, the boxes that the editor would open each image with."""
    limits = {known.id: known.threshold or 1 for known in project.classes.all()}

    def boxes(card: ImageCard) -> list[Box]:
        if card.state != "unlabeled":
            return card.boxes
        return [box for box in card.predictions if (box.score or 0) >= limits[box.class_id]]

    return {card.name: boxes(card) for card in project.labels.cards()}


def counts(data: DataSet, given: dict[str, list[Box]], names: Sequence[str]) -> Floats:
    """For each image: the boxes that are right at IoU 0.5, given, and true."""
    rows = []
    for name in names:
        (boxes, classes), true = arrays(given[name]), arrays(data.splits["pool"][name].boxes)
        overlaps = geometry.iou(boxes, true[0]) * (classes[:, None] == true[1])
        scores = np.array([box.score or 1 for box in given[name]])
        rows.append(((geometry.match(overlaps, scores, 0.5) >= 0).sum(), *overlaps.shape))
    return np.array(rows, float)


def f1(rows: Floats) -> float:
    right, given, true = rows.sum(axis=0)
    return float(2 * right / (given + true))


def with_test_as_rest(data: DataSet, labelled: Sequence[str], folder: Path) -> DataSet:
    """A data set whose pool is the labelled images and the test split."""
    (folder / "pool").mkdir(parents=True)
    cards = {name: data.splits["pool"][name] for name in labelled} | data.splits["test"]
    for name, card in cards.items():
        (folder / "pool" / name).write_bytes(Path(card.path).read_bytes())
    return replace(data, folder=folder, splits={"pool": cards})


def label_the_rest(
    data: DataSet, labelled: Sequence[str], seed: int, again: bool
) -> dict[str, float]:
    truth = data.splits["pool"]
    with data.project(seed) as project:
        data.label(project, labelled)
        run = project.rest.label(PRECISION)
        cards, given = {card.id: card for card in project.labels.cards()}, shown(project)
        rest = [card.name for card in cards.values() if card.state != "done"]
        accepted = counts(data, given, [card.name for card in cards.values() if card.vouched])
        queue = [cards[one.id].name for one in run.queue]
        assert len(queue) == run.queued

        def effort(names: Sequence[str], start: dict[str, list[Box]]) -> Effort:
            each = (Effort.of(*arrays(start[n]), *arrays(truth[n].boxes)) for n in names)
            return sum(each, Effort())

        drawing, review = effort(rest, defaultdict(list)), effort(queue, given)
        check = effort([cards[key].name for key in run.check.waiting], given)
        right, boxes, true = accepted.sum(axis=0)
        figures = {
            "F1 at the default thresholds": f1(counts(data, given, rest)),
            "Share of images accepted": run.accepted / len(rest),
            "Precision of the accepted": right / boxes,
            "Precision that was forecast": run.expected_precision or 0,
            "Recall of the accepted": right / true,
            "Recall that was forecast": run.expected_recall or 0,
            "Actions to draw everything": drawing.actions,
            "Share of actions saved": 1 - review.actions / drawing.actions,
            "Share of actions saved, with the check": 1
            - (review + check).actions / drawing.actions,
            "Review time, forecast over modelled": run.review_seconds / review.seconds,
        } | intervals(accepted, seed)
        asked = queue[: round(len(rest) / 10)]
        data.label(project, asked)
        figures["F1 with 10% fixed"] = f1(counts(data, shown(project), rest))
        if again:
            project.rest.label(PRECISION)
            figures["F1 with 10% fixed, run again"] = f1(counts(data, shown(project), rest))
    best = counts(data, given, rest)
    worst = np.argsort(best @ [2, -1, -1])[: len(asked)]
    best[worst] = best[worst, 2:]
    return figures | {"F1 with the truly worst 10% fixed": f1(best)}


def intervals(accepted: Floats, seed: int) -> dict[str, float]:
    """Over repeated samples of the accepted images, each of which a person checks."""
    rng, figures = np.random.default_rng(seed), {}
    samples = [rng.choice(accepted, CHECKED, replace=False) for _ in range(SAMPLES)]
    for name, column in (("precision", 1), ("recall", 2)):
        found = [share_interval(rows[:, 0], rows[:, column]) for rows in samples]
        _, low, high = np.array(found).T
        true = accepted[:, 0].sum() / accepted[:, column].sum()
        figures[f"Interval of {name}: mean width"] = (high - low).mean()
        figures[f"Interval of {name}: share within 0.12"] = (high - low <= 0.12).mean()
        figures[f"Interval of {name}: coverage"] = ((low <= true) & (true <= high)).mean()
    return figures


def audit(data: DataSet, seed: int) -> dict[str, float]:
    """Changes the class in 5% of the images: of every box in half of them, of one in the rest."""
    rng, truth = np.random.default_rng(seed), data.splits["pool"]
    with data.project(seed) as project:
        data.label(project, truth)
        cards = [card for card in project.labels.cards() if card.boxes]
        changed = [cards[i] for i in rng.choice(len(cards), len(truth) // 20, replace=False)]
        for number, card in enumerate(changed):
            shift = int(rng.integers(1, len(data.classes)))
            for box in card.boxes if number % 2 else [card.boxes[rng.integers(len(card.boxes))]]:
                box.class_id = (box.class_id - 1 + shift) % len(data.classes) + 1
            project.labels.save(card.id, Edit(boxes=card.boxes))
        findings = project.audit.run()

    def found_within(first: int) -> float:
        named = {one.image_id for one in findings[:first] if one.kind == "class"}
        return sum(card.id in named for card in changed) / len(changed)

    return {
        "Changed images among as many findings as 10% of the images": found_within(
            len(truth) // 10
        ),
        "Changed images among as many findings as were changed": found_within(len(changed)),
        "Findings": len(findings),
    }


def unchanged(source: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch, Project(scratch) as project:
        project.add(source)
        for kind, count in Counter(one.kind for one in project.audit.run()).items():
            yield Figure(f"wildlife, unchanged: findings of kind {kind}", [count], "{:.0f}")


def table(title: str, runs: Sequence[dict[str, float]]) -> Iterator[Figure]:
    for name in runs[0]:
        yield Figure(f"{title}: {name}", [run[name] for run in runs])


def measure(options: argparse.Namespace, work: Path) -> Iterator[Figure]:
    data, seeds = DataSet.read(options.data / "wildlife", work / "wild"), range(options.seeds)
    if "wildlife" in options.only:
        tests = [with_test_as_rest(data, data.drawn(40, s), work / str(s)) for s in seeds]
        for title, sets in (("test split", tests), ("training pool", [data] * len(seeds))):
            runs = [label_the_rest(sets[s], data.drawn(40, s), s, again=True) for s in seeds]
            yield from table(f"wildlife, 40 labelled, {title}", runs)
    if "hardhat" in options.only:
        hardhat = DataSet.read(options.data / "hardhat", work / "hardhat")
        run = label_the_rest(hardhat, hardhat.drawn(100, 0), 0, again=False)
        yield from table("hardhat, 100 labelled, training pool", [run])
    if "audit" in options.only:
        yield from table("wildlife audit", [audit(data, seed) for seed in seeds])
        yield from unchanged(options.data / "wildlife")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.assurance", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    print(heading(), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        for figure in measure(options, Path(scratch)):
            print(figure.row(), flush=True)


if __name__ == "__main__":
    main()
