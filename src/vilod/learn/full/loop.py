"""The training loop: epochs, the curve, the best epoch, and going on after an interruption."""

import math
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from vilod.core.arrays import Arrays, Floats, nested, section
from vilod.core.detections import Detections
from vilod.core.errors import VilodError
from vilod.core.progress import Progress
from vilod.learn.base import Checkpoint, Example, Watch
from vilod.learn.full import state
from vilod.learn.full.feed import Feed
from vilod.learn.full.kinds import KINDS
from vilod.learn.full.lineage import Lineage
from vilod.learn.full.model import detections
from vilod.learn.full.network import Network, as_array, from_array
from vilod.learn.full.stepping import Stepper
from vilod.learn.full.views import View
from vilod.learn.metrics import evaluate

SAVE_SECONDS = 60
POINTS = 100


@dataclass
class Standing:
    """Where a training is."""

    epochs: int
    frozen: bool
    warm: bool
    epoch: int = 0
    batch: int = 0
    steps: int = 0
    best_epoch: int = 0
    best_map: float = -1
    curve: list[Checkpoint] = field(default_factory=list)

    @classmethod
    def load(cls, arrays: Arrays) -> Standing:
        notes: dict[str, Any] = from_array(arrays["standing"])
        notes["curve"] = [Checkpoint(**point) for point in notes["curve"]]
        return cls(**notes)


class Loop:
    def __init__(
        self,
        network: Network,
        lineage: Lineage,
        at: Standing,
        taught: Sequence[Example],
        judged: Sequence[Example],
        pseudo_weight: float,
        folder: Path,
        progress: Progress,
    ) -> None:
        self._network, self._lineage, self._at = network.eval(), lineage, at
        self._taught, self._judged = taught, judged
        self._folder, self._progress = folder, progress
        self._stepper = Stepper(network, at.frozen, pseudo_weight)
        self._feed = Feed(network, at.frozen, len(taught), folder / state.VIEWS)
        self._batches = math.ceil(len(taught) / KINDS[network.blueprint.kind].batch)
        self._total = at.steps + max(self._batches - at.batch, 0) * (at.epoch < at.epochs)
        self._total += max(at.epochs - at.epoch - 1, 0) * self._batches
        self._best: Arrays = {}
        self._losses: list[Floats] = []
        self._saved = time.monotonic()

    def restore(self, arrays: Arrays) -> None:
        self._stepper.restore(section(arrays, "optimiser"))
        self._best = section(arrays, "best")

    def run(self, seed: int, watch: Watch | None) -> list[Detections]:
        """Leaves the best epoch's weights in the network, and gives its held-out detections."""
        at = self._at
        points = max(1, POINTS // at.epochs)  # In each epoch, evenly, with one at its end.
        self._save()  # The frozen layers' outputs belong to these weights from now on.
        self._feed.prepare(self._taught, self._judged, self._progress)
        try:
            while at.epoch < at.epochs:
                order = np.random.default_rng([seed, at.epoch]).permutation(len(self._taught))
                for batch in np.array_split(order, self._batches)[at.batch :]:
                    self._progress("Training", at.steps, self._total)
                    self._step([self._taught[index] for index in batch.tolist()], seed)
                    if at.batch * points % self._batches < points:
                        self._plot(watch)
                    if time.monotonic() - self._saved > SAVE_SECONDS:
                        self._save()
                self._judge(watch)
                at.epoch, at.batch = at.epoch + 1, 0
        except FloatingPointError as error:
            (self._folder / state.STATE).unlink()
            raise VilodError(
                f"The training diverged in epoch {at.epoch + 1}. Try another seed, or freeze."
            ) from error
        except BaseException:
            self._save()
            raise
        self._save()
        best = {name: torch.tensor(array) for name, array in self._best.items()}
        self._network.load_state_dict(best, strict=False)
        return self._detect()

    def _step(self, examples: Sequence[Example], seed: int) -> None:
        at = self._at
        # Chance follows from the step's place alone, so an interruption changes nothing.
        rng = np.random.default_rng([seed, at.epoch, at.batch + 1])
        torch.manual_seed(int(rng.integers(2**31)))
        views = [self._feed.draw(example, rng) for example in examples]
        losses = self._stepper.step(self._feed, views, (at.steps + 0.5) / self._total)
        if not np.isfinite(losses).all():
            raise FloatingPointError
        self._losses.append(losses)
        at.steps, at.batch = at.steps + 1, at.batch + 1

    def _plot(self, watch: Watch | None) -> None:
        class_loss, box_loss = np.mean(self._losses, axis=0).tolist()
        self._at.curve.append(Checkpoint(self._at.steps, self._total, class_loss, box_loss, None))
        self._losses.clear()
        if watch:
            watch(list(self._at.curve))

    def _judge(self, watch: Watch | None) -> None:
        at = self._at
        if not self._judged:
            at.best_epoch = at.epoch + 1
            return
        truth, classes = [e.labels for e in self._judged], self._network.blueprint.classes
        table = evaluate(self._detect(), truth, np.ones(classes))
        overall, map50 = np.nanmean(table[:, :2], axis=0).tolist()
        if at.curve:
            at.curve[-1] = replace(at.curve[-1], map50=map50)
        if overall >= at.best_map:
            at.best_map, at.best_epoch = overall, at.epoch + 1
            weights = self._network.state_dict().items()
            self._best = {name: tensor.cpu().numpy().copy() for name, tensor in weights}
        if watch and at.curve:
            watch(list(at.curve))

    def _detect(self) -> list[Detections]:
        network, found = self._network.eval(), []
        for example in self._judged:
            self._progress("Training", self._at.steps, self._total)
            features = self._feed.one(View(example, painted=False))
            found.append(detections(network, features, example.image.size))
        return found

    def _save(self) -> None:
        arrays = {"standing": as_array(asdict(self._at))} | nested(
            network=self._network.arrays(),
            lineage=vars(self._lineage),
            optimiser=self._stepper.arrays(),
            best=self._best,
        )
        state.write(self._folder, arrays, self._at.steps, self._total)
        self._saved = time.monotonic()
