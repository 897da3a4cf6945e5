"""A full detector as a learner: where it starts from, what judges it, and what comes of it."""

import shutil
import tempfile
import timeit
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np
import torch

from vilod.core.arrays import Arrays, Floats, section
from vilod.core.detections import Detections, Labels
from vilod.core.progress import Progress, silent
from vilod.learn import thresholds
from vilod.learn.base import DEFAULT_RECIPE, Example, Recipe, Start, Trained, Watch
from vilod.learn.fast.odds import fit_odds
from vilod.learn.full import state
from vilod.learn.full.feed import Feed
from vilod.learn.full.kinds import KINDS, MAX_JUDGED
from vilod.learn.full.likeness import likeness
from vilod.learn.full.lineage import Lineage
from vilod.learn.full.loop import Loop, Standing
from vilod.learn.full.memory import borrowing_memory
from vilod.learn.full.model import (
    UNCALIBRATED,
    FullModel,
    calibrated,
    detections,
    encode,
    halved,
    odds,
)
from vilod.learn.full.network import Blueprint, Network, Source, adapter, from_array
from vilod.learn.full.pace import Pace
from vilod.learn.full.stepping import Stepper
from vilod.learn.full.views import View
from vilod.learn.metrics import judge
from vilod.models.runtime import device

FIRMNESS = 3.0
TIMED_CALLS, TIMED_SECONDS = 7, 1.0


class FullLearner:
    def __init__(self, name: str) -> None:
        self._name, self._kind = name, KINDS[name]

    @borrowing_memory()
    def fit(
        self,
        examples: Sequence[Example],
        start: Start | None,
        seed: int,
        progress: Progress,
        watch: Watch | None = None,
        recipe: Recipe = DEFAULT_RECIPE,
    ) -> Trained:
        with _training(seed) as scratch:
            folder = recipe.folder or scratch
            folder.mkdir(exist_ok=True)
            saved = self._saved(folder, examples, recipe)
            network: Network | None
            if saved:
                network = Network.load(section(saved, "network"))
                lineage, warm = Lineage(**section(saved, "lineage")), Standing.load(saved).warm
            else:
                network, lineage = self._inherited(examples, start, recipe)
                warm = network is not None

            validation = recipe.validation[:MAX_JUDGED]
            validated = any(len(example.labels.boxes) for example in validation)
            apart = (
                np.zeros(len(examples), bool) if validated else lineage.set_aside(examples, seed)
            )
            aside = [example for example in compress(examples, apart) if example.measures]
            # A draft says nothing of its background, which the libraries' losses would need.
            usable = [example for example in compress(examples, ~apart) if example.whole]
            taught = [example for example in usable if not (warm and example.resting)] or usable
            judged, lineage = validation if validated else aside, lineage.after(taught, aside)

            network = network or self._pretrained(examples, taught, recipe, progress)
            bounded = recipe.bounded_epochs if len(taught) < len(usable) else None
            epochs = recipe.epochs or bounded or self._kind.epochs_for(len(taught))
            at = (
                Standing.load(saved)
                if saved
                else Standing(epochs, self._frozen(network, recipe), warm)
            )
            network.to(device())
            loop = Loop(
                network, lineage, at, taught, judged, recipe.pseudo_weight, folder, progress
            )
            if saved:
                loop.restore(saved)
            found = loop.run(seed, watch)

        truth, calibration = [example.labels for example in judged], UNCALIBRATED
        limits = np.full(network.blueprint.classes, thresholds.DEFAULT)
        if judged:
            calibration = _calibration(found, truth)
            found = [calibrated(each, calibration) for each in found]
            limits = thresholds.best_f1(found, truth)
        stored = {name: halved(array) for name, array in network.arrays().items()}
        blind = {id(example): each for example, each in zip(aside, found, strict=False)}
        return Trained(
            FullModel(stored, limits, calibration, lineage),
            [blind.get(id(example)) for example in examples] if aside else None,
            _method(network.blueprint, at),
            warm_started=warm,
            steps=at.steps,
            validated=found if validated else None,
        )

    def load(self, arrays: Arrays) -> FullModel:
        return FullModel.load(arrays)

    @borrowing_memory()
    def rehearse(self, examples: Sequence[Example], recipe: Recipe, progress: Progress) -> Pace:
        """Times a few steps of a network that is then thrown away."""
        with _training(0) as scratch:
            network = self._pretrained(examples, examples[:1], recipe, progress).to(device()).eval()
            progress("Timing a few steps", 0, 0)
            frozen, count = self._frozen(network, recipe), self._kind.batch
            batch = [examples[index % len(examples)] for index in range(count)]
            pixels, rng = View(batch[0]).pixels(network.size), np.random.default_rng(0)
            features = encode(network, pixels)
            trunk = _timed(lambda: encode(network, pixels)[-1].cpu())
            rest = _timed(lambda: detections(network, features, network.size))
            stepper, feed = Stepper(network, frozen, 1), Feed(network, frozen, 2**31, scratch)
            feed.prepare(batch, [], silent)
            # With drawn views, since beside a GPU, distorting the images is much of a step.
            step = _timed(lambda: stepper.step(feed, [feed.draw(e, rng) for e in batch], 0))
        kept = sum(2 * feature.numel() for feature in features) * frozen
        return Pace(trunk, rest, step / count, kept, network.device.type, *network.size)

    def _saved(self, folder: Path, examples: Sequence[Example], recipe: Recipe) -> Arrays | None:
        """The folder's interrupted training, if it may go on. Labels may have changed since."""
        saved = state.read(folder)
        if saved and Lineage(**section(saved, "lineage")).allows(examples, recipe.held):
            return saved
        shutil.rmtree(folder / state.VIEWS, ignore_errors=True)
        return None

    def _inherited(
        self, examples: Sequence[Example], start: Start | None, recipe: Recipe
    ) -> tuple[Network | None, Lineage]:
        """The earlier model's network with today's classes, if training may go on from it."""
        if not (start and isinstance(earlier := start.model, FullModel)):
            return None, Lineage.new()
        old = Blueprint(**from_array(earlier.stored["blueprint"]))
        wanted = self._name, recipe.weights or self._kind.weights, recipe.side
        if (old.kind, old.weights, old.side) != wanted or not earlier.lineage.allows(
            examples, recipe.held
        ):
            return None, Lineage.new()
        classes = len(examples[0].labels.checked)
        network, stored = replace(old, classes=classes).build(), section(earlier.stored, "weights")
        moved = np.equal.outer(np.arange(classes), start.classes).astype(float)
        network.inherit({name: torch.tensor(array) for name, array in stored.items()}, moved)
        return network, earlier.lineage

    def _pretrained(
        self,
        examples: Sequence[Example],
        taught: Sequence[Example],
        recipe: Recipe,
        progress: Progress,
    ) -> Network:
        weights, classes = recipe.weights or self._kind.weights, len(examples[0].labels.checked)
        progress("Loading the detector", 0, 0)
        source: Source = adapter(self._name).pretrained(weights, progress)
        aspect = float(np.median([np.divide(*example.image.size) for example in examples]))
        size = source.size(aspect, recipe.side)
        blueprint, alike = (
            Blueprint(self._name, weights, source.config, classes, *size, recipe.side),
            None,
        )
        if source.classes:
            pretrained = replace(blueprint, classes=source.classes).build()
            pretrained.load_state_dict(source.state, strict=False)
            alike = likeness(pretrained.to(device()).eval(), taught, progress)
        network = blueprint.build()
        network.inherit(source.state, alike)
        return network

    def _frozen(self, network: Network, recipe: Recipe) -> bool:
        usual = self._kind.freezes_on_cpu and device() == "cpu"
        return bool(network.trunk()) and (usual if recipe.freeze is None else recipe.freeze)


@contextmanager
def _training(seed: int) -> Generator[Path]:
    """Yields a scratch folder. The caller's random numbers go on afterwards as they would have."""
    cards = [device()] if device().startswith("cuda") else []
    with tempfile.TemporaryDirectory() as scratch, torch.random.fork_rng(cards):
        torch.manual_seed(seed)
        yield Path(scratch)


def _timed(work: Callable[[], object]) -> float:
    """The first call sets things up. Quick ones vary much, so the median of several counts."""
    work()
    times: list[float] = []
    while len(times) < TIMED_CALLS and sum(times) < TIMED_SECONDS:
        times.append(timeit.timeit(work, number=1))
    return float(np.median(times))


def _calibration(found: Sequence[Detections], truth: Sequence[Labels]) -> Floats:
    """The line that turns a score's log odds into those of being right. It keeps their order."""
    cues, right = [], []
    for each, labels in zip(found, truth, strict=True):
        fit, judged = judge(each, labels)
        cues.append(np.column_stack([np.ones(len(each)), odds(each.scores)])[judged])
        right.append(fit[judged] > 0)
    line = fit_odds(np.vstack(cues), np.concatenate(right) * 1.0, UNCALIBRATED, FIRMNESS)
    return np.maximum(line, [-np.inf, 0.3])


def _method(blueprint: Blueprint, at: Standing) -> str:
    parts = [f"{Path(blueprint.weights).name} at {blueprint.width}×{blueprint.height} px"]
    parts += ["frozen trunk"] * at.frozen + [f"epoch {at.best_epoch} of {at.epochs}"]
    return ", ".join(parts)
