"""The way from a project's image rows to their files and features."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import aliased

from vilod.core.errors import ImageError
from vilod.core.parallel import each
from vilod.core.progress import Progress, silent
from vilod.core.vocabulary import Split
from vilod.learn.own.detector import About, OwnDetector
from vilod.media.images import ImageFile
from vilod.media.read_ahead import expecting
from vilod.models.frozen import FrozenModels
from vilod.project.data import whereabouts
from vilod.project.records import Settings
from vilod.project.seen import SeenImage
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow

Result = TypeVar("Result")


class Library:
    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self.workspace = workspace
        self.progress = progress
        self._models: dict[str, FrozenModels] = {}

    @property
    def models(self) -> FrozenModels:
        """Those that the settings name now: another process may have changed them."""
        with self.workspace.db.read() as session:
            project = self.workspace.row(session)
        settings, about = Settings(**project.settings), project.detector
        names = settings.embedder, settings.proposer
        key = repr((names, about.get("source"), about.get("key")))
        if key not in self._models:
            folder = self.workspace.cache.folder / "models"
            own = OwnDetector(About(**about), self.progress) if about else None
            self._models = {key: FrozenModels(*names, folder, self.progress, own)}
        return self._models[key]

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

    def see(self, image: ImageRow | ImageFile) -> SeenImage:
        if isinstance(image, ImageRow):
            path = self.workspace.path(image.uri)
            image = ImageFile(path, image.digest, image.width, image.height)
        return SeenImage(image, self.workspace.cache, self.models)

    def visit(
        self,
        work: Callable[[SeenImage], Result],
        images: Sequence[ImageRow],
        step: str = "",
    ) -> list[tuple[ImageRow, Result]]:
        """Works on each image. One that can't be read any more is flagged and left out."""

        def attempt(image: SeenImage) -> Result | ImageError:
            try:
                return work(image)
            except ImageError as error:
                return error

        seen = [self.see(image) for image in images]
        with expecting(image.file for image in seen):
            outcomes = list(each(attempt, seen, step, self.progress if step else silent))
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
        whereabouts.forgive(self.workspace)
