"""A labelled data set that stands in for the person, and scores what vilod predicts."""

import contextlib
import io
import json
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from vilod import Project
from vilod.project.records import Edit, ImageCard


@dataclass(frozen=True)
class Score:
    map: float
    map50: float


@dataclass(frozen=True)
class DataSet:
    folder: Path
    """Holds each split's images, without labels, under names that say nothing."""
    classes: list[str]
    splits: dict[str, dict[str, ImageCard]]
    """By split and name. Class ids count from 1."""
    max_detections: int = 100

    @classmethod
    def read(cls, source: Path, folder: Path) -> Self:
        with tempfile.TemporaryDirectory() as scratch, Project(scratch) as project:
            project.add(source)
            cards, classes = project.labels.cards(), project.status().classes
        splits: dict[str, dict[str, ImageCard]] = {"pool": {}, "val": {}, "test": {}}
        for number, index in enumerate(np.random.default_rng(0).permutation(len(cards))):
            card = cards[index]
            link = folder / card.split / f"{number:05}{Path(card.path).suffix}"
            link.parent.mkdir(parents=True, exist_ok=True)
            link.write_bytes(Path(card.path).read_bytes())
            splits[card.split][link.name] = card
        return cls(folder, classes, splits)

    def drawn(self, count: int, seed: int) -> list[str]:
        """Random pool images. A larger draw holds the smaller ones."""
        return np.random.default_rng(seed).permutation(list(self.splits["pool"]))[:count].tolist()

    @contextlib.contextmanager
    def project(self, seed: int = 0) -> Iterator[Project]:
        """A new project with the pool unlabeled, and the classes named."""
        with tempfile.TemporaryDirectory() as scratch, Project(scratch) as project:
            project.configure(seed=seed, auto_train=False)
            project.add(self.folder / "pool")
            for name in self.classes:
                project.classes.add(name)
            yield project

    def label(self, project: Project, names: Iterable[str]) -> None:
        ids = {card.name: card.id for card in project.labels.cards()}
        for name in names:
            project.labels.save(ids[name], Edit(boxes=self.splits["pool"][name].boxes))

    def score(self, project: Project, min_score: float | None = 0.001) -> Score:
        """pycocotools' verdict on the file that `predict` writes for the test images."""
        file = project.folder / "predictions.json"
        project.predict(self.folder / "test", file, min_score=min_score)
        return self.judge(json.loads(file.read_text()))

    def judge(self, predicted: dict) -> Score:
        """The same for any COCO file's worth of detections in the test images."""
        true = [
            {
                "image_id": image["id"],
                "category_id": box.class_id,
                "bbox": [box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1],
                "area": (box.x2 - box.x1) * (box.y2 - box.y1),
                "iscrowd": int(box.ignore),
            }
            for image in predicted["images"]
            for box in self.splits["test"][image["file_name"]].boxes
        ]
        assert len(predicted["images"]) == len(self.splits["test"])
        with contextlib.redirect_stdout(io.StringIO()):
            truth = COCO()
            truth.dataset = predicted | {
                "annotations": [a | {"id": i} for i, a in enumerate(true, 1)]
            }
            truth.createIndex()
            evaluation = COCOeval(truth, truth.loadRes(predicted["annotations"]), "bbox")
            evaluation.params.maxDets = [self.max_detections]
            evaluation.params.areaRng = evaluation.params.areaRng[:1]
            evaluation.evaluate()
            evaluation.accumulate()
        precision = np.ma.masked_less(evaluation.eval["precision"], 0)
        return Score(float(precision.mean()), float(precision[0].mean()))


def yolo_rows(card: ImageCard) -> str:
    lines = []
    for box in card.boxes:
        corners = np.array([[box.x1, box.y1], [box.x2, box.y2]]) / [card.width, card.height]
        numbers = box.class_id - 1, *corners.mean(axis=0), *np.ptp(corners, axis=0)
        lines.append(" ".join(map(str, numbers)))
    return "\n".join(lines)
