"""How good the models are, on test splits."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.mosaics import mosaics_of
from benchmarks.report import Figure
from benchmarks.sets import DataSet
from vilod import Project

TARGETS = {
    "wildlife": {40: 0.80, 190: 0.85},
    "bccd": {40: 0.55, 100: 0.60},
    "hardhat": {40: 0.40, 100: 0.50},
    "boards": {40: None, 100: None},
}
DENSE = ("bccd", "hardhat")
ROUNDS = (30, 30, 30, 10)


def accuracy(sets: dict[str, DataSet], seeds: Sequence[int], work: Path) -> Iterator[Figure]:
    """mAP from random labels; then warm starts and mosaics, against those same models."""
    scores = []
    for seed in seeds:
        with sets["wildlife"].project(seed) as project:
            _round(sets["wildlife"], project, 12)
            scores.append(sets["wildlife"].score(project).map)
    yield Figure("mAP50-95: wildlife, 12 chosen by the tool", scores, least=0.80)

    maps = {}
    for name, targets in TARGETS.items():
        for count, target in targets.items():
            runs = []
            for seed in seeds:
                with sets[name].project(seed) as project:
                    sets[name].label(project, sets[name].drawn(count, seed))
                    method = project.train().method
                    every, shown = sets[name].score(project), sets[name].score(project, None)
                    runs.append((every.map, every.map50, shown.map))
            maps[name, count], map50, pre_labels = np.array(runs).T
            note = (
                f"mAP50 {map50.mean():.3f}; {pre_labels.mean():.3f} at default thresholds; {method}"
            )
            what = f"mAP50-95: {name}, {count} random"
            yield Figure(what, maps[name, count].tolist(), least=target, note=note)

    for name in DENSE:
        losses = maps[name, 100] - [_warm(sets[name], seed) for seed in seeds]
        what = f"mAP lost by a warm start from 90 to 100 labels: {name}"
        yield Figure(what, losses.tolist(), most=0.01)

    framed = []
    for seed in seeds:
        frames = mosaics_of(sets["hardhat"], sets["hardhat"].drawn(100, seed), work / f"hd-{seed}")
        with frames.project(seed) as project:
            frames.label(project, frames.splits["pool"])
            method = project.train().method
            framed.append(frames.score(project).map)
    losses = (maps["hardhat", 100] - framed).tolist()
    yield Figure("mAP lost on Full HD mosaics: hardhat, 100", losses, most=0.04, note=method)


def estimates(sets: dict[str, DataSet], seeds: Sequence[int]) -> Iterator[Figure]:
    for name in ("wildlife", *DENSE):
        pairs = []
        for seed in seeds:
            with sets[name].project(seed) as project:
                for count in ROUNDS:
                    _round(sets[name], project, count)
                quality = project.versions.all()[-1].quality
                assert quality is not None
                pairs.append((quality.metrics.map50, sets[name].score(project).map50))
        estimated, true = np.array(pairs).T
        yield Figure(
            f"Error of the mAP50 estimate, 100 suggested images: {name}",
            np.abs(estimated - true).tolist(),
            most=0.07,
            note=f"estimated {estimated.mean():.3f}, test {true.mean():.3f}",
        )


def neighbours(wildlife: DataSet) -> Figure:
    """Copies of an image don't count as its neighbours."""
    with wildlife.project() as project:
        images = {card.name: project.image(card.id) for card in project.labels.cards()}
        distinct = {image.file.digest: name for name, image in images.items()}.values()
        embeddings = np.array([images[name].embedding() for name in distinct], np.float32)
    boxes = [wildlife.splits["pool"][name].boxes for name in distinct]
    classes = np.array([np.bincount([box.class_id for box in image]).argmax() for image in boxes])
    nearest = (embeddings @ embeddings.T - 2 * np.eye(len(classes))).argmax(axis=1)
    share = float((classes[nearest] == classes).mean())
    return Figure("Nearest neighbour shares the class: wildlife", [share], least=0.95)


def _round(data: DataSet, project: Project, count: int) -> None:
    data.label(project, [Path(suggestion.path).name for suggestion in project.suggest(count)])
    project.train()


def _warm(data: DataSet, seed: int) -> float:
    with data.project(seed) as project:
        names = data.drawn(100, seed)
        data.label(project, names[:90])
        project.train()
        data.label(project, names[90:])
        assert project.train().warm_started
        return data.score(project).map
