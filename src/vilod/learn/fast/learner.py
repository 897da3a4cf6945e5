"""Trains the sources that the labels call for, and the scorer on what they find out of fold."""

from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from vilod.core.arrays import Arrays, Ints
from vilod.core.progress import Progress
from vilod.learn import thresholds
from vilod.learn.base import Example, Needs, Start, Trained
from vilod.learn.fast import folds, general
from vilod.learn.fast.candidates import Candidates
from vilod.learn.fast.general import General, Offer
from vilod.learn.fast.model import FastModel, Memory
from vilod.learn.fast.plan import plan
from vilod.learn.fast.scorer import CALIBRATION_PRIOR, SAME_BOX, SAME_OBJECT, Scorer, Source

RESTART_GROWTH = 2
"""Training starts from scratch again when the labels have grown by this factor."""


class FastLearner:
    def fit(
        self, examples: Sequence[Example], start: Start | None, seed: int, progress: Progress
    ) -> Trained:
        earlier = start.model if start and isinstance(start.model, FastModel) else None
        needs = plan(examples, earlier.needs if earlier else None, progress)
        if earlier and not _can_go_on(earlier, examples, needs):
            earlier = None
        memory = _remember(examples, earlier.memory if earlier else None, seed)

        sources: dict[str, Source] = {}
        held_out: dict[str, list[Candidates]] = {}
        frozen = dense = None
        if needs.side:
            from vilod.learn.dense import source, training

            warm = None
            if start and earlier and earlier.dense:
                fresh = ~np.isin(memory.labels, earlier.memory.labels)
                warm = training.Warm(earlier.dense, start.classes, fresh)
            dense, held_out["dense"] = training.train(
                examples, memory.folds, needs.side, warm, seed, progress
            )
            sources["dense"] = Source.prior(2, source.PRIOR, SAME_OBJECT)

        progress("Learning to rank", 0, 0)
        with threadpool_limits(1, "blas"):  # These matrices are too small to share out.
            if needs.proposals:
                frozen, held_out["general"] = _fit_general(examples, memory.folds)
                sources["general"] = Source.prior(1, general.PRIOR, SAME_BOX)
            scorer = Scorer(sources, CALIBRATION_PRIOR)
            truth = [example.labels for example in examples]
            found, limits = None, np.full(len(truth[0].checked), thresholds.DEFAULT)
            if folds.NO_FOLD not in memory.folds:
                offered = [{k: v[i] for k, v in held_out.items()} for i in range(len(examples))]
                scorer = scorer.fit(offered, truth)
                found = [scorer.detect(image) for image in offered]
                limits = thresholds.best_f1(found, truth)
        model = FastModel(frozen, dense, scorer, limits, memory)
        return Trained(model, found, _method(needs), warm_started=earlier is not None)

    def load(self, arrays: Arrays) -> FastModel:
        return FastModel.load(arrays)


def _can_go_on(earlier: FastModel, examples: Sequence[Example], needs: Needs) -> bool:
    """Only the dense head has anything to keep; the linear models are fitted anew in a moment."""
    memory = earlier.memory
    return bool(
        needs.side
        and needs.side == earlier.needs.side
        and folds.NO_FOLD not in memory.folds
        and len(examples) < RESTART_GROWTH * memory.born_with
        # An image that has left, as for the test split, must leave no trace in the weights.
        and np.isin(memory.images, folds.image_names(examples)).all()
    )


def _remember(examples: Sequence[Example], earlier: Memory | None, seed: int) -> Memory:
    dealt = dict(zip(earlier.images.tolist(), earlier.folds, strict=True)) if earlier else {}
    return Memory(
        folds.image_names(examples),
        folds.label_names(examples),
        folds.deal(examples, dealt, seed),
        earlier.born_with if earlier else np.array(len(examples)),
    )


def _fit_general(examples: Sequence[Example], dealt: Ints) -> tuple[General, list[Candidates]]:
    offers = [Offer.of(e.image.proposals(), e.image.size, e.labels) for e in examples]
    if folds.NO_FOLD in dealt:
        return General.fit(offers), []
    blind = [
        General.fit([offers[i] for i in np.flatnonzero(dealt != f)]) for f in range(folds.FOLDS)
    ]
    return General.fit(offers), [
        blind[fold].candidates(offer.proposals, example.image.size)
        for example, offer, fold in zip(examples, offers, dealt, strict=True)
    ]


def _method(needs: Needs) -> str:
    parts = ["general detector"] * needs.proposals
    return " and ".join([*parts, f"dense head at {needs.side} px"] if needs.side else parts)


LEARNER = FastLearner()
