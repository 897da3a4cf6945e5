"""A teacher's labels for unlabeled images, as examples for any learner."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vilod.core.progress import Progress
from vilod.learn.base import Ensemble, Example, Model
from vilod.learn.semi.views import Labelled, Unlabeled

BELOW_PRELABELS = 0.6
"""A class's threshold, as a share of its pre-labels'. An object taught as background costs more
than a wrong box does."""
SLICE = 16


@dataclass(frozen=True)
class Teaching:
    threshold: float | None = None
    """One for all classes, in place of each one's own."""
    labelled: Labelled = "both"


def parts_of(model: Model) -> Sequence[Model]:
    """None, if the model has nothing that unlabeled images could teach."""
    return model.parts() if isinstance(model, Ensemble) else [model]


def pseudo_examples(
    teacher: Model,
    images: Sequence[Unlabeled],
    teaching: Teaching,
    first_group: int,
    progress: Progress,
) -> list[Example]:
    """Each part of the teacher labels every image for itself, so held-out labels stay unseen."""
    thresholds = teacher.thresholds * BELOW_PRELABELS
    if teaching.threshold:
        thresholds = np.full_like(thresholds, teaching.threshold)
    examples, parts = [], parts_of(teacher)
    for done in range(0, len(images), SLICE):
        progress("Labeling unlabeled images", done, len(images))
        some = images[done : done + SLICE]
        for part, model in enumerate(parts):
            found = model.predict([view for i in some for view in (i.weak, i.strong)])
            for number, image in enumerate(some):
                weak, strong = found[2 * number : 2 * number + 2]
                labels = image.labels(weak, strong, thresholds, teaching.labelled)
                views = []
                if teaching.labelled != "weak":
                    views.append((image.weak, labels, image.key))
                if teaching.labelled != "strong":
                    views.append(
                        (image.strong, image.in_strong_view(labels), f"{image.key}-strong")
                    )
                group = first_group + done + number
                examples += [Example(*view, group, pseudo=True, part=part) for view in views]
    return examples
