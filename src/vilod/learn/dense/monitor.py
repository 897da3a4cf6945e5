"""Looking over the members' shoulders while they train, without changing what they learn."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vilod.core.arrays import Ints
from vilod.core.detections import Detections
from vilod.learn.base import Checkpoint, Example, Watch
from vilod.learn.dense.lessons import Tutor
from vilod.learn.dense.source import PRIOR, Dense
from vilod.learn.fast.scorer import CALIBRATION_PRIOR, SAME_OBJECT, Scorer, Source
from vilod.learn.metrics import NAMES, evaluate

POINTS = 40
MOST_TESTS = 4
STEPS_PER_IMAGE = 150
"""Training steps that pay for testing a view of the usual area, to keep tests under 3%."""


class Monitor:
    """`area` is that of a view, in usual views."""

    def __init__(
        self,
        dense: Dense,
        tutors: Sequence[Tutor],
        examples: Sequence[Example],
        folds: Ints,
        steps: int,
        area: float,
        watch: Watch,
    ) -> None:
        self._watch = watch
        self._dense, self._tutors, self._steps = dense, tutors, steps
        self._stops = np.unique(np.linspace(0, steps, POINTS + 1).astype(int)).tolist()
        affordable = int(steps / (STEPS_PER_IMAGE * max(area, 0.5)))
        tests = min(MOST_TESTS, affordable)
        last = len(self._stops) - 1
        self._tested = {self._stops[last * (n + 1) // (tests + 1)] for n in range(tests)}
        pairs = zip(examples, folds, strict=True)
        with_boxes = [(e, f) for e, f in pairs if e.whole and len(e.labels.boxes)]
        self._held_out = [
            [e for e, fold in with_boxes if fold == member][: affordable // max(tests, 1)]
            for member in range(len(tutors))
        ]
        self._found: dict[tuple[int, int], list[Detections]] = {}
        self._curve: list[Checkpoint] = []

    def after_step(self, member: int, taken: int) -> None:
        """Runs on the member's own thread, as its weights must hold still."""
        if taken in self._tested:
            alone = replace(self._dense, members=[self._dense.members[member]])
            scorer = Scorer({"dense": Source.prior(2, PRIOR, SAME_OBJECT)}, CALIBRATION_PRIOR)
            self._found[taken, member] = [
                scorer.detect({"dense": alone.candidates(example.image)})
                for example in self._held_out[member]
            ]

    def report(self, taken: int) -> None:
        """Extends the curve to the step that every member has reached."""
        done = len(self._curve)
        for start, stop in zip(self._stops[done:], self._stops[done + 1 :], strict=False):
            if stop <= taken:
                losses = [tutor.losses[start:stop] for tutor in self._tutors]
                classing, boxing = np.mean(losses, axis=(0, 1)).tolist()
                self._curve.append(
                    Checkpoint(stop, self._steps, classing, boxing, self._map50(stop))
                )
        if len(self._curve) > done:
            self._watch(list(self._curve))

    def _map50(self, taken: int) -> float | None:
        truth = [example.labels for held_out in self._held_out for example in held_out]
        if taken not in self._tested or not truth:
            return None
        found = [d for member in range(len(self._tutors)) for d in self._found[taken, member]]
        table = evaluate(found, truth, np.zeros(len(truth[0].checked)))
        return float(np.nanmean(table[:, NAMES.index("map50")]))
