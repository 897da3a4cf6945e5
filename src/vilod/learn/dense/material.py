"""The views that the dense head trains on, as far as memory allows, and their labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from vilod.core import boxes as geometry
from vilod.core.arrays import Bools, Floats, Ints
from vilod.core.detections import Labels
from vilod.core.parallel import each
from vilod.core.progress import Progress
from vilod.learn.base import Example
from vilod.learn.dense.views import Bank, Basis, View
from vilod.learn.fast.plan import MAX_HELD_PIXELS
from vilod.learn.threads import spread_over_cores
from vilod.models.features import looks_of

MIRRORED_FROM = 0.2
"""With a smaller share of new labels, computing mirrored maps takes longer than it is worth."""
BASIS_IMAGES = 32


@dataclass(frozen=True)
class Material:
    basis: Basis
    bank: Bank
    """The labelled views, and then the unlabeled ones."""
    owners: Ints
    """For each labelled view, as are the next two, the index of its example."""
    labels: list[Labels]
    looks: list[Floats]
    unlabeled: dict[str, tuple[int, int]]
    """The size of each unlabeled view, by its key."""

    def learnable(self, folds: Ints, fold: int) -> Bools:
        """The labelled views that this fold's member may learn from."""
        others = folds[self.owners] != fold
        has_boxes = any(len(self.labels[i].boxes) for i in np.flatnonzero(others))
        return others if has_boxes else np.ones_like(others)

    def taught(self, pseudo: Sequence[Example], fold: int) -> tuple[list[Labels], Bools]:
        """A member's labels for the unlabeled views, and which of the views it has any for."""
        given = {example.key: example for example in pseudo if example.part == fold}
        labels = [
            _placed(given[key], size, False) if key in given else self.labels[0]
            for key, size in self.unlabeled.items()
        ]
        return labels, np.array([key in given for key in self.unlabeled], bool)


@dataclass(frozen=True)
class _Studied:
    view: View
    labels: Labels
    """In the view's pixels."""
    looks: Floats


def gather(
    examples: Sequence[Example],
    pseudo: Sequence[Example],
    fresh: Bools,
    side: int,
    basis: Basis | None,
    both: bool,
    rng: np.random.Generator,
    progress: Progress,
) -> Material:
    """`both` asks for the mirrored view of every example. Without a basis, one is fitted."""
    room = max(8, int(MAX_HELD_PIXELS / side**2))
    unlabeled = {example.key: example.image for example in pseudo}
    wanted = _views_that_fit(examples, fresh, max(room - len(unlabeled), room // 2), rng, both)
    unlabeled = dict(islice(unlabeled.items(), room - len(wanted)))
    views = [(examples[index], mirrored) for index, mirrored in wanted]
    maps = list(
        each(lambda v: v[0].image.maps(side, v[1]), views, "Indexing labelled images", progress)
    )
    fitted = Basis.fit(maps[:BASIS_IMAGES], rng) if basis is None else basis

    def study(index: int) -> _Studied:
        (example, mirrored), patches = views[index], maps[index].patches.unpack()
        labels = _placed(example, maps[index].size, mirrored)
        looks = looks_of(patches, labels.boxes / np.tile(maps[index].size, 2))
        return _Studied(fitted.view(maps[index]), labels, looks)

    studied = spread_over_cores(study, range(len(views)), "Reading features", progress)
    maps.clear()
    more = spread_over_cores(lambda image: fitted.view(image.maps(side)), [*unlabeled.values()])
    return Material(
        fitted,
        Bank([one.view for one in studied] + more),
        np.array([index for index, _ in wanted]),
        [one.labels for one in studied],
        [one.looks for one in studied],
        {key: view.size for key, view in zip(unlabeled, more, strict=True)},
    )


def _views_that_fit(
    examples: Sequence[Example], fresh: Bools, room: int, rng: np.random.Generator, both: bool
) -> list[tuple[int, bool]]:
    """Examples by index, plain and then mirrored, as far as memory allows; new labels first."""
    order = rng.permutation(len(examples))
    empty = np.array([len(examples[index].labels.boxes) == 0 for index in order.tolist()])
    # Images with nothing in them may fill a quarter of the room before the others have theirs.
    surplus = empty & (np.cumsum(empty) > room / 4)
    order = order[np.lexsort((~fresh[order], surplus))].tolist()
    if both:
        return [(index, mirrored) for mirrored in (False, True) for index in order][:room]
    if fresh.mean() < MIRRORED_FROM:
        return [(index, False) for index in order[:room]]
    # A warm start is short, so one view of each image that it knows is all that it can use.
    first = [(index, not fresh[index] and bool(rng.integers(2))) for index in order]
    return [*first, *((index, True) for index in order if fresh[index])][:room]


def _placed(example: Example, size: tuple[int, int], mirrored: bool) -> Labels:
    def move(boxes: Floats) -> Floats:
        boxes = boxes * np.tile(np.divide(size, example.image.size), 2).astype(np.float32)
        return geometry.mirror(boxes, size[0]) if mirrored else boxes

    labels = example.labels
    # A rejected box may well reach into an object that nobody has judged. Its middle does not.
    middles = geometry.from_centres(
        geometry.centres(labels.rejected), geometry.sizes(labels.rejected) / 2
    )
    return replace(
        labels, boxes=move(labels.boxes), ignored=move(labels.ignored), rejected=move(middles)
    )
