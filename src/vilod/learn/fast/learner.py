"""Trains the sources that the labels call for, and the scorer on what they find out of fold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vilod.core.arrays import Arrays, Ints
from vilod.core.progress import Progress
from vilod.learn import thresholds
from vilod.learn.base import DEFAULT_RECIPE, Example, Needs, Recipe, Start, Trained, Watch
from vilod.learn.fast import folds, general, plan
from vilod.learn.fast.candidates import Candidates
from vilod.learn.fast.model import FastModel, Memory
from vilod.learn.fast.scorer import CALIBRATION_PRIOR, SAME_BOX, SAME_OBJECT, Scorer, Source

RESTART_GROWTH = 2
"""Training starts from scratch again when the labels have grown by this factor."""


class FastLearner:
    def fit(
        self,
        examples: Sequence[Example],
        start: Start | None,
        seed: int,
        progress: Progress,
        watch: Watch | None = None,
        recipe: Recipe = DEFAULT_RECIPE,
    ) -> Trained:
        pseudo = [example for example in examples if example.pseudo]
        examples = [example for example in examples if not example.pseudo]
        earlier = start.model if start and isinstance(start.model, FastModel) else None
        before = earlier.needs if earlier else None
        dealt = folds.deal(examples, earlier.memory.dealt if earlier else {}, seed)
        side, everyone = plan.side(examples, before), examples
        memory = Memory(
            folds.image_names(examples), folds.label_names(examples), dealt, np.array(len(examples))
        )
        goes_on = earlier is not None and _can_go_on(earlier, examples, side, recipe)
        taking = _taking_part(examples, dealt) if goes_on else np.arange(len(examples))
        examples, dealt = [examples[i] for i in taking], dealt[taking]
        if len(examples) < len(everyone):
            recipe = replace(recipe, epochs=recipe.epochs or recipe.bounded_epochs)
        sources: dict[str, Source] = {}
        held_out: dict[str, list[Candidates]] = {}
        frozen = dense = warm = None
        blind: list[general.General] = []
        steps = 0

        if plan.general_is_useful(examples, before, progress):
            frozen, blind, held_out["general"] = general.train(examples, dealt, progress)
            sources["general"] = Source.prior(1, general.PRIOR, SAME_BOX, general.CONTEXT_PRIOR)

        if frozen is None or not plan.general_is_enough(examples, held_out["general"], before):
            from vilod.learn.dense import source, training

            if start and earlier and earlier.dense and goes_on:
                fresh = ~np.isin(folds.label_names(examples), earlier.memory.labels)
                warm = training.Warm(earlier.dense, start.classes, fresh)
                memory = replace(memory, born_with=earlier.memory.born_with)
            dense, held_out["dense"], steps = training.train(
                examples, pseudo, dealt, side, warm, seed, progress, watch, recipe
            )
            sources["dense"] = Source.prior(2, source.PRIOR, SAME_OBJECT)

        scorer = Scorer(sources, CALIBRATION_PRIOR)
        # Judged boxes are a biased few, so scores and thresholds rest on whole images alone.
        whole = [i for i, example in enumerate(examples) if example.whole]
        truth = [examples[i].labels for i in whole]
        groups = {examples[i].group for i in whole if len(examples[i].labels.boxes)}
        found, limits = None, np.full(len(truth[0].checked), thresholds.DEFAULT)
        if len(groups) >= folds.FOLDS:
            progress("Learning to rank", 0, 0)
            offered = [{k: v[i] for k, v in held_out.items()} for i in range(len(examples))]
            scorer = scorer.fit([offered[i] for i in whole], truth)
            tested = [scorer.detect(image) for image in offered]
            limits = thresholds.best_f1([tested[i] for i in whole], truth)
            by_place = dict(zip(taking.tolist(), tested, strict=True))
            found = [by_place.get(place) for place in range(len(everyone))]

        model = FastModel(frozen, dense, scorer, limits, memory, blind if dense else [])
        return Trained(model, found, _method(model.needs), warm is not None, steps)

    def load(self, arrays: Arrays) -> FastModel:
        return FastModel.load(arrays)


def _can_go_on(earlier: FastModel, examples: Sequence[Example], side: int, recipe: Recipe) -> bool:
    """Only the dense head has anything to keep; the linear models are fitted anew in a moment."""
    memory = earlier.memory
    # Restarts make up for short warm starts. Whole epochs need none, and a bounded round has none.
    thorough = recipe.epochs or recipe.further or any(example.resting for example in examples)
    return bool(
        side == earlier.needs.side
        and folds.NO_FOLD not in memory.folds
        and (thorough or len(examples) < RESTART_GROWTH * memory.born_with)
        # An image that has left, as for the test split, must leave no trace in the weights.
        and np.isin(memory.images, folds.image_names(examples)).all()
    )


def _taking_part(examples: Sequence[Example], dealt: Ints) -> Ints:
    """Those that don't rest. All, if that would leave a fold without a box to be judged on."""
    awake = np.flatnonzero([not example.resting for example in examples])
    judged = {
        fold
        for fold, e in zip(dealt, examples, strict=True)
        if not e.resting and e.measures and len(e.labels.boxes)
    }
    return awake if len(judged) == folds.FOLDS else np.arange(len(examples))


def _method(needs: Needs) -> str:
    parts = ["general detector"] * needs.proposals
    return " and ".join([*parts, f"dense head at {needs.side} px"] if needs.side else parts)


LEARNER = FastLearner()
