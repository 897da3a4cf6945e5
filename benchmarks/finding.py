"""Classing cut-outs on `boards`, and words followed by five examples a class on `wildlife`.

python -m benchmarks.finding DATA
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from benchmarks.report import Figure, heading
from benchmarks.sets import DataSet
from vilod.learn.classing.classer import METHODS, Classer
from vilod.media.images import probe
from vilod.project.project import Project
from vilod.project.records import Edit

DETAILS = {"quick": (154, 1), "finest": (336, 4)}
EXAMPLES = 5


def boards(data: DataSet, detail: str, seeds: range) -> Iterator[Figure]:
    with data.project() as project:
        side, turns = DETAILS[detail]
        project.configure(cutout_side=side, cutout_turns=turns)

        def cutouts(split: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            rows = []
            for group, (name, card) in enumerate(data.splits[split].items()):
                seen = project.library.see(probe(data.folder / split / name))
                boxes = np.array([(box.x1, box.y1, box.x2, box.y2) for box in card.boxes])
                pairs = zip(project.cutouts.embed_in(seen, boxes), card.boxes, strict=True)
                rows += [(embedding, box.class_id - 1, group) for embedding, box in pairs]
            return tuple(map(np.array, zip(*rows, strict=True)))

        (taught, classes, groups), (tested, truth, _) = cutouts("pool"), cutouts("test")

    def fit(seed: int, choices: tuple[str, ...]) -> Classer:
        return Classer.fit(taught, classes, len(data.classes), groups, choices=choices, seed=seed)

    def f1(classer: Classer) -> float:
        given = classer.decide(tested).classes
        return f1_score(truth, given, labels=np.unique(truth), average="macro")

    for method in METHODS:
        runs = seeds if method == "projector" else seeds[:1]  # The others draw nothing at random.
        yield Figure(f"boards, {detail}: macro-F1, {method}", [f1(fit(s, (method,))) for s in runs])
    chosen = fit(0, METHODS)
    note = f"{chosen.method}; " + ", ".join(f"{k} {v:.3f}" for k, v in chosen.held_out.items())
    yield Figure(
        f"boards, {detail}: as held-out labels choose", [f1(chosen)], least=0.94, note=note
    )


def wildlife(data: DataSet, seed: int, confidences: list[float | None]) -> Iterator[float]:
    """The test images are searched as a pool. Only the examples have a label."""
    examples, left = {}, dict.fromkeys(range(1, len(data.classes) + 1), EXAMPLES)
    tested = {probe(data.folder / "test" / name).digest for name in data.splits["test"]}
    for name in data.drawn(len(data.splits["pool"]), seed):
        box = next(iter(data.splits["pool"][name].boxes), None)
        if box and left[box.class_id] and probe(data.folder / "pool" / name).digest not in tested:
            examples[name], left[box.class_id] = box, left[box.class_id] - 1
    with tempfile.TemporaryDirectory() as scratch, Project(scratch) as project:
        for name in data.classes:
            project.classes.add(name)
        for name in examples:
            project.add(data.folder / "pool" / name)
        project.add(data.folder / "test", split="pool")
        cards = project.labels.cards()
        for card in (card for card in cards if card.name in examples):
            project.labels.save(card.id, Edit(boxes=[examples[card.name]]))
        images = [{"id": c.id, "file_name": c.name} for c in cards if c.name not in examples]
        classes = [{"id": known.id, "name": known.name} for known in project.classes.all()]
        for confidence in confidences:
            project.autolabel("animal", by_examples=True, confidence=confidence)
            labels = [
                {
                    "image_id": card.id,
                    "category_id": box.class_id,
                    "bbox": [box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1],
                    "score": box.score,
                }
                for card in project.labels.cards()
                for box in card.boxes
                if box.origin == "model"
            ]
            yield data.judge({"images": images, "categories": classes, "annotations": labels}).map50


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.finding", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--only", nargs="+", choices=[*DETAILS, "wildlife"])
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    parts, seeds = options.only or [*DETAILS, "wildlife"], range(options.seeds)
    print(heading(), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        if details := [detail for detail in DETAILS if detail in parts]:
            data = DataSet.read(options.data / "boards", Path(scratch, "boards"))
            for figure in (f for detail in details for f in boards(data, detail, seeds)):
                print(figure.row(), flush=True)
        if "wildlife" in parts:
            data = DataSet.read(options.data / "wildlife", Path(scratch, "wildlife"))
            runs = zip(*(wildlife(data, seed, [None, 0.05]) for seed in seeds), strict=True)
            for name, values in zip(("the default", "0.05"), runs, strict=True):
                print(Figure(f"wildlife: mAP50, confidence {name}", values, least=0.9).row())


if __name__ == "__main__":
    main()
