"""Measures what unlabeled images add. Run it again with the same `--work` to resume `paper`."""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.report import Figure, heading
from vilod import Project, simulate
from vilod.core.progress import silent
from vilod.learn import FAST, learner_named
from vilod.learn.base import Example, Recipe, Start, Trained
from vilod.learn.metrics import evaluate
from vilod.learn.semi.learner import SemiSupervised
from vilod.learn.semi.pseudo import Teaching, parts_of
from vilod.learn.semi.views import Unlabeled
from vilod.project.learning.examples import read_lesson
from vilod.project.learning.recipes import examples_of
from vilod.project.learning.semi import affordable, two_views
from vilod.project.records import Settings

LEARNER = learner_named(FAST)
FURTHER = Recipe(further=True)
TARGETED = ("bccd", "hardhat")
SHARES = [0.05, 0.075, 0.1, 0.125]
VALIDATION = 120


@dataclass(frozen=True)
class Trial:
    """Random labels, and the supervised models that every arm starts from."""

    examples: list[Example]
    unlabeled: list[Unlabeled]
    quick: Trained
    teacher: Trained
    seed: int

    @classmethod
    def of(cls, pool: list[Example], count: int, seed: int) -> Trial:
        drawn = set(np.random.default_rng(seed).permutation(len(pool))[:count].tolist())
        examples = [example for place, example in enumerate(pool) if place in drawn]
        teacher = quick = LEARNER.fit(examples, None, seed, silent)
        if parts_of(quick.model):
            teacher = LEARNER.fit(examples, _start(quick), seed, silent, recipe=FURTHER)
        rest = [two_views(e.image) for place, e in enumerate(pool) if place not in drawn]
        most = affordable(quick.model.needs, Settings().pseudo_images)
        return cls(examples, rest[:most], quick, teacher, seed)

    def semi(self, teaching: Teaching) -> Trained:
        learner = SemiSupervised(LEARNER, self.unlabeled, teaching)
        return learner.go_on(self.teacher, self.examples, self.seed, silent)[0]

    def control(self) -> Trained:
        """The student's steps, on the labelled images' own weak and strong views."""
        if not parts_of(self.teacher.model):
            return self.teacher
        views, folds = [], self.teacher.model.memory.folds
        for example, fold in zip(self.examples, folds, strict=True):
            image = two_views(example.image)
            labels, key = image.in_strong_view(example.labels), f"{example.key}-strong"
            strong = replace(example, image=image.strong, labels=labels, key=key)
            views += [
                replace(view, pseudo=True, part=part)
                for view in (example, strong)
                for part in {0, 1, 2} - {fold}
            ]
        start = _start(self.teacher)
        return LEARNER.fit([*self.examples, *views], start, self.seed + 1, silent, recipe=FURTHER)


def gain(options: argparse.Namespace) -> Iterator[str]:
    gains = []
    for name in options.sets:
        with _read(options.data / name) as (pool, test):
            for count in options.labels:
                scores, kept = [], 0
                for seed in range(options.seeds):
                    trial = Trial.of(pool, count, seed)
                    semi = trial.semi(Teaching())
                    kept += semi is not trial.teacher
                    scores.append([_map(t, test) for t in (trial.quick, trial.control(), semi)])
                quick, control, semi = np.transpose(scores)
                note = (
                    f"quick round {quick.mean():.3f}, control {control.mean():.3f}, "
                    f"semi-supervised {semi.mean():.3f}; student kept {kept} of {len(scores)}"
                )
                what = f"{name}, {count} labels: points over the control"
                yield Figure(what, 100 * (semi - control), "{:+.1f}", -0.5, note=note).row()
                gains += [100 * (semi - control).mean()] * (name in TARGETED)
    if gains:
        yield Figure("Mean gain on bccd and hardhat", gains, "{:+.1f}", least=3).row()


def directions(options: argparse.Namespace) -> Iterator[str]:
    """Scored on training images that are set aside, since the default is chosen by it."""
    arms = {
        "The teacher labels both views": Teaching(),
        "It labels the weak view (STAC)": Teaching(labelled="weak"),
        "It labels the strong view (the paper)": Teaching(labelled="strong"),
        "Both views, one threshold of 0.7": Teaching(threshold=0.7),
    }
    with _read(options.data / "hardhat") as (pool, _):
        trial, aside = Trial.of(pool[:-VALIDATION], 20, 0), pool[-VALIDATION:]
        yield Figure("The teacher", [_map(trial.teacher, aside)]).row()
        for what, teaching in arms.items():
            learner = SemiSupervised(LEARNER, trial.unlabeled, teaching)
            student = learner.student(trial.teacher, trial.examples, 0, silent)
            yield Figure(what, [_map(student, aside)]).row()


def paper(options: argparse.Namespace) -> Iterator[str]:
    plan = {"seeds": [0], "sizes": SHARES, "start_strategy": "random"}
    arms = {False: ["random"], True: ["random", "least-confidence", "margin", "entropy"]}
    for semi, strategies in arms.items():
        result = simulate(
            options.data / "hardhat",
            options.work / ("semi" if semi else "supervised"),
            strategies=strategies,
            semi_supervised=semi,
            settings={"random_share": 0},
            **plan,
        )
        for curve in result.curves:
            cells = " | ".join(f"{s.images:.0f}: {s.map:.3f} / {s.map50:.3f}" for s in curve.steps)
            yield f"| {curve.strategy}{', semi-supervised' * semi} | {cells} |"


@contextmanager
def _read(source: Path) -> Iterator[tuple[list[Example], list[Example]]]:
    with tempfile.TemporaryDirectory() as scratch, Project(scratch) as project:
        project.add(source)
        pool, test = (
            examples_of(project.library, read_lesson(project.library, split), pixels=False)
            for split in ("pool", "test")
        )
        yield [example for _, example in pool], [example for _, example in test]


def _start(trained: Trained) -> Start:
    return Start(trained.model, np.arange(len(trained.model.thresholds)))


def _map(trained: Trained, examples: list[Example]) -> float:
    found = trained.model.predict([example.image for example in examples])
    table = evaluate(found, [example.labels for example in examples], trained.model.thresholds)
    return float(np.nanmean(table[:, 0]))


def main() -> None:
    parts = {part.__name__: part for part in (gain, directions, paper)}
    parser = argparse.ArgumentParser("python -m benchmarks.semi", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the simulations")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--sets", nargs="+", default=[*TARGETED, "boards", "wildlife"])
    parser.add_argument("--labels", nargs="+", type=int, default=[20, 40])
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    print(heading())
    for name in options.only:
        for line in parts[name](options):
            print(line, flush=True)


if __name__ == "__main__":
    main()
