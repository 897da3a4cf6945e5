"""What held-out labels say of a model that was just trained."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vilod.core.arrays import Floats
from vilod.core.detections import Detections
from vilod.core.vocabulary import OPEN
from vilod.learn.base import Example
from vilod.learn.representation import copies
from vilod.project.library import Library
from vilod.project.records import Estimate
from vilod.select.mean_confidence import mean_confidence
from vilod.store.schema import ImageRow


@dataclass(frozen=True)
class Assessment:
    images: list[ImageRow]
    examples: list[Example]
    found: list[Detections]

    @classmethod
    def of(
        cls, judges: Sequence[tuple[ImageRow, Example]], blind: Sequence[Detections | None] | None
    ) -> Self:
        """Drafts have taught the model, but only done images can measure it."""
        judged = [
            (image, example, found)
            for (image, example), found in zip(judges, blind or (), strict=False)
            if example.measures and found is not None
        ]
        return cls([j[0] for j in judged], [j[1] for j in judged], [j[2] for j in judged])

    def by_image(self) -> dict[int, Detections]:
        return {image.id: found for image, found in zip(self.images, self.found, strict=True)}

    def estimates(
        self, library: Library, thresholds: Floats, class_ids: list[int], reweigh: bool
    ) -> dict[str, object]:
        """A version's `quality` and `class_quality`.

        Reweighing takes the pool's confidences, which are at hand for the fast learner alone.
        """
        from vilod.learn.metrics import estimate

        if not self.found:
            return {"quality": None, "class_quality": {}}
        labels = [example.labels for example in self.examples]
        groups = np.array([example.group for example in self.examples])
        min_score = library.workspace.settings().min_score
        confidence = np.array([mean_confidence(found.scores, min_score) for found in self.found])
        pool = library.workspace.columns()
        unlabeled = pool.confidence[pool.learnable & pool.in_state(*OPEN) & (pool.version >= 0)]
        counted = copies(confidence, unlabeled.astype(float) if reweigh else np.empty(0))
        overall, by_class = estimate(self.found, labels, thresholds, groups, counted)
        return {
            "quality": Estimate(**vars(overall)).model_dump(),
            "class_quality": {
                class_ids[index]: Estimate(**vars(value)).model_dump()
                for index, value in by_class.items()
            },
        }
