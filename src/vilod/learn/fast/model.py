"""A trained fast model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from vilod.core.arrays import Array, Arrays, Floats, Ints, nested, section
from vilod.core.detections import Detections
from vilod.learn.base import Needs, Seen
from vilod.learn.fast.candidates import Candidates
from vilod.learn.fast.folds import FOLDS
from vilod.learn.fast.general import General
from vilod.learn.fast.scorer import Scorer
from vilod.learn.threads import spread_over_cores

if TYPE_CHECKING:
    from vilod.learn.dense.source import Dense


@dataclass(frozen=True)
class Memory:
    """What a model learned from, so that the next one can go on from it."""

    images: Array
    labels: Array
    folds: Ints
    born_with: Ints
    """How many images there were when its line was last started from scratch."""

    @property
    def dealt(self) -> dict[int, int]:
        return dict(zip(self.images.tolist(), self.folds.tolist(), strict=True))


@dataclass(frozen=True)
class FastModel:
    general: General | None
    dense: Dense | None
    scorer: Scorer
    thresholds: Floats
    memory: Memory
    blind_generals: Sequence[General] = ()
    """Beside a dense head, one for each fold that did not learn from it."""

    @property
    def needs(self) -> Needs:
        return Needs(self.general is not None, self.dense.side if self.dense else None)

    def predict(self, images: Sequence[Seen]) -> list[Detections]:
        # Without the dense head the work is all in Python, where threads would only queue.
        if self.dense is None:
            return [self._detect(image) for image in images]
        return spread_over_cores(self._detect, images)

    def parts(self) -> list[Self]:
        """One for each member of the dense head, with linear models as blind as itself."""
        if (dense := self.dense) is None:
            return []
        generals: Sequence[General | None] = self.blind_generals or [self.general] * FOLDS
        return [replace(self, general=generals[f], dense=dense.blind(f)) for f in range(FOLDS)]

    def arrays(self) -> Arrays:
        return {"thresholds": self.thresholds} | nested(
            general=vars(self.general) if self.general else {},
            dense=self.dense.arrays() if self.dense else {},
            scorer=self.scorer.arrays(),
            memory=vars(self.memory),
            **{f"blind{fold}": vars(one) for fold, one in enumerate(self.blind_generals)},
        )

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        general, dense = section(arrays, "general"), None
        if stored := section(arrays, "dense"):
            from vilod.learn.dense.source import Dense

            dense = Dense.load(stored)
        return cls(
            General(**general) if general else None,
            dense,
            Scorer.load(section(arrays, "scorer")),
            arrays["thresholds"],
            Memory(**section(arrays, "memory")),
            [General(**one) for fold in range(FOLDS) if (one := section(arrays, f"blind{fold}"))],
        )

    def _detect(self, image: Seen) -> Detections:
        offered: dict[str, Candidates] = {}
        if self.general:
            offered["general"] = self.general.candidates(image.proposals(), image.size)
        if self.dense:
            offered["dense"] = self.dense.candidates(image)
        return self.scorer.detect(offered)
