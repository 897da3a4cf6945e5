"""The work on a batch of images, which is the same here and on a Ray node."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import methodcaller

from vilod.core.detections import Detections
from vilod.core.errors import ImageError
from vilod.core.parallel import each
from vilod.core.progress import Progress, silent
from vilod.jobs.cluster.node import Carried
from vilod.learn.base import Model, Needs
from vilod.media.read_ahead import expecting
from vilod.project.seen import SeenImage

type Task[Result] = Callable[[Sequence[SeenImage]], list[Result | ImageError]]
"""Gives each image's result. To run on Ray it must pickle, and write only to the images' cache."""


def for_each[Result](
    work: Callable[[SeenImage], Result], step: str = "", progress: Progress = silent
) -> Task[Result]:
    return partial(_attempt_all, work, step, progress)


def describe(image: SeenImage) -> dict[str, object]:
    """Stage one: the columns of the image's point."""
    return {"embedding": image.embedding().tobytes(), "sharpness": image.sharpness()}


def prepare(needs: Needs) -> Task[None]:
    return for_each(methodcaller("prepare", needs))


@dataclass(frozen=True)
class Detect:
    model: Carried[Model]
    remember: bool = False
    """Caches the detections, for a model that has no features there to make them cheap."""

    def __call__(self, images: Sequence[SeenImage]) -> list[Detections | ImageError]:
        return list(self._remembered(images)) if self.remember else self._detect(images)

    def _detect(self, images: Sequence[SeenImage]) -> list[Detections | ImageError]:
        model = self.model.value
        problems = prepare(model.needs)(images)
        ready = [image for image, problem in zip(images, problems, strict=True) if not problem]
        found = iter(model.predict(ready) if ready else ())
        return [problem or next(found) for problem in problems]

    def _remembered(self, images: Sequence[SeenImage]) -> Iterator[Detections | ImageError]:
        kind = f"predicted-{self.model.key}"
        known = [(image, image.cache.read(kind, image.file.digest)) for image in images]
        fresh = iter(self._detect([image for image, arrays in known if not arrays]))
        for image, arrays in known:
            found = Detections(**arrays) if arrays else next(fresh)
            if not arrays and isinstance(found, Detections):
                image.cache.write(kind, image.file.digest, vars(found))
            yield found


def _attempt_all[Result](
    work: Callable[[SeenImage], Result], step: str, progress: Progress, images: Sequence[SeenImage]
) -> list[Result | ImageError]:
    def attempt(image: SeenImage) -> Result | ImageError:
        try:
            return work(image)
        except ImageError as error:
            return error

    with expecting(image.file for image in images):
        return list(each(attempt, images, step, progress))
