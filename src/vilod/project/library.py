"""The way from a project's image rows to their files and features."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import aliased

from vilod.core.arrays import Ints
from vilod.core.errors import ImageError
from vilod.core.progress import Progress, silent
from vilod.core.vocabulary import Split
from vilod.jobs.cluster.node import Carried
from vilod.learn.own.detector import About, OwnDetector
from vilod.media.images import ImageFile
from vilod.models.frozen import FrozenModels
from vilod.project.batches import Task, for_each
from vilod.project.data import whereabouts
from vilod.project.history import images_by_id
from vilod.project.records import Settings
from vilod.project.seen import SeenImage
from vilod.project.shards import TURNS, spread
from vilod.project.workspace import Workspace
from vilod.store.cache import Cache
from vilod.store.schema import ImageRow

MAX_SLICE = 8_192


def frozen_models(
    embedder: str, proposer: str, detector: dict[str, Any], progress: Progress = silent
) -> FrozenModels:
    own = OwnDetector(About(**detector), progress) if detector else None
    return FrozenModels(embedder, proposer, Cache().folder / "models", progress, own)


class Library:
    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self.workspace = workspace
        self._tell = progress
        self._standing = "", 0, 0
        self._models: Carried[FrozenModels] | None = None

    def progress(self, step: str, done: int, total: int) -> None:
        self._standing = step, done, total
        self._tell(step, done, total)

    @property
    def models(self) -> FrozenModels:
        return self._carried().value

    def _carried(self) -> Carried[FrozenModels]:
        """Those that the settings name now: another process may have changed them."""
        with self.workspace.db.read() as session:
            project = self.workspace.row(session)
        settings, about = Settings(**project.settings), project.detector
        names = settings.embedder, settings.proposer
        key = repr((names, about.get("source"), about.get("key")))
        if self._models is None or self._models.key != key:
            make = partial(frozen_models, *names, dict(about))
            self._models = Carried(make(self._tell), key, make)
        return self._models

    def readable(self) -> ColumnElement[bool]:
        # A database holds one project. Asked for it, SQLite would walk all of its images.
        return ImageRow.problem.is_(None)

    def learnable(self) -> ColumnElement[bool]:
        """Pool images, less the copies of validation and test images among them."""
        return self.readable() & (ImageRow.split == "pool") & ~self.held_out()

    def held_out(self, splits: Sequence[Split] = ("val", "test")) -> ColumnElement[bool]:
        """The images of these splits, and their copies in any other."""
        other = aliased(ImageRow)
        held = select(other.id).where(other.digest == ImageRow.digest, other.split.in_(splits))
        return held.correlate_except(other).exists()

    def rows(self, image_ids: Ints) -> list[ImageRow]:
        """In this order, less those that are gone by now."""
        with self.workspace.db.read() as session:
            return images_by_id(session, image_ids.tolist())

    def see(self, image: ImageRow | ImageFile) -> SeenImage:
        return SeenImage(self._file(image), self.workspace.cache, self.models)

    def _file(self, image: ImageRow | ImageFile) -> ImageFile:
        if isinstance(image, ImageFile):
            return image
        return ImageFile(self.workspace.path(image.uri), image.digest, image.width, image.height)

    def cluster_workers(self) -> int:
        """0 without a cluster. This connects to it."""
        cluster = self.workspace.cluster
        return cluster.workers(lambda: self._tell("Connecting to Ray", 0, 0)) if cluster else 0

    def slice(self, here: int) -> int:
        """How many images a slice of bulk work takes, given its size on one machine."""
        return min(here * TURNS * self.cluster_workers(), MAX_SLICE) or here

    def outcomes[Result](
        self, task: Task[Result], images: Sequence[ImageRow | ImageFile], bulk: bool
    ) -> list[Result | ImageError]:
        """`bulk` work goes to the cluster, if there is one. What a person waits for stays here."""
        if not images:
            return []
        files, models = [self._file(image) for image in images], self._carried()
        cache, cluster = self.workspace.cache, self.workspace.cluster
        if not (bulk and cluster):
            return task([SeenImage(file, cache, models.value) for file in files])
        step, before, total = self._standing

        def report(done: int) -> None:
            self._tell(step, min(before + done, total), total)

        return spread(cluster, task, files, cache, models, report)

    def visit[Result](
        self,
        work: Callable[[SeenImage], Result],
        images: Sequence[ImageRow],
        step: str = "",
    ) -> list[tuple[ImageRow, Result]]:
        """`run`, for any function of one image, on this machine."""
        return self.run(for_each(work, step, self.progress if step else silent), images, bulk=False)

    def run[Result](
        self, task: Task[Result], images: Sequence[ImageRow], bulk: bool = True
    ) -> list[tuple[ImageRow, Result]]:
        """Works on each image. One that can't be read any more is flagged and left out."""
        outcomes = self.outcomes(task, images, bulk)
        results = []
        for image, outcome in zip(images, outcomes, strict=True):
            if isinstance(outcome, ImageError):
                with self.workspace.db.write() as session:
                    flag = update(ImageRow).filter_by(id=image.id).values(problem=str(outcome))
                    session.execute(flag)
                    self.workspace.touch(session, "labels")
            else:
                results.append((image, outcome))
        return results

    def forgive(self) -> None:
        """Gives flagged images another try, as a drive may have come back."""
        if self.workspace.columns().unreadable.any():
            whereabouts.forgive(self.workspace)
