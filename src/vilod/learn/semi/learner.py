"""Any learner, with a second training on its own labels for unlabeled images."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vilod.core.progress import Progress
from vilod.learn.base import DEFAULT_RECIPE, Example, Learner, Recipe, Start, Trained, Watch
from vilod.learn.metrics import NAMES, evaluate
from vilod.learn.semi.pseudo import Teaching, parts_of, pseudo_examples
from vilod.learn.semi.views import Unlabeled
from vilod.learn.teaching import as_far_as_known


@dataclass(frozen=True)
class Outcome:
    images: int
    supervised_map: float
    semi_map: float
    """Both on the same held-out labels."""

    @property
    def kept(self) -> bool:
        return self.semi_map > self.supervised_map


@dataclass(frozen=True)
class SemiSupervised:
    learner: Learner
    images: Sequence[Unlabeled]
    teaching: Teaching

    def go_on(
        self,
        teacher: Trained,
        examples: Sequence[Example],
        seed: int,
        progress: Progress,
        watch: Watch | None = None,
        recipe: Recipe = DEFAULT_RECIPE,
    ) -> tuple[Trained, Outcome | None]:
        """The student, unless held-out labels prefer the teacher. Without any, none is trained."""
        before = _held_out_map(teacher, examples, recipe)
        if before is None or not self.images or not parts_of(teacher.model):
            return teacher, None
        student = self.student(teacher, examples, seed, progress, watch, recipe)
        outcome = Outcome(len(self.images), before, _held_out_map(student, examples, recipe) or 0)
        if not outcome.kept:
            return teacher, outcome
        steps = teacher.steps + student.steps
        return replace(student, steps=steps, warm_started=teacher.warm_started), outcome

    def student(
        self,
        teacher: Trained,
        examples: Sequence[Example],
        seed: int,
        progress: Progress,
        watch: Watch | None = None,
        recipe: Recipe = DEFAULT_RECIPE,
    ) -> Trained:
        first_group = max(example.group for example in examples) + 1
        pseudo = pseudo_examples(teacher.model, self.images, self.teaching, first_group, progress)
        pseudo = as_far_as_known(pseudo, examples)
        start = Start(teacher.model, np.arange(len(teacher.model.thresholds)))
        again = replace(recipe, further=True, folder=recipe.folder and recipe.folder / "student")
        return self.learner.fit([*examples, *pseudo], start, seed + 1, progress, watch, again)


def _held_out_map(trained: Trained, examples: Sequence[Example], recipe: Recipe) -> float | None:
    judges = examples if trained.validated is None else recipe.validation
    pairs = zip(judges, trained.validated or trained.held_out or (), strict=False)
    judged = [(found, e.labels) for e, found in pairs if e.measures and found is not None]
    if not any(len(labels.boxes) for _, labels in judged):
        return None
    found, truth = zip(*judged, strict=True)
    table = evaluate(found, truth, trained.model.thresholds)
    return float(np.nanmean(table[:, NAMES.index("map")]))
