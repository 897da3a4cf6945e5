"""The state of a project's data: duplicates, splits and source files."""

from collections.abc import Iterator

from pydantic import ValidationError

from vilod.core.errors import VilodError
from vilod.core.progress import Progress
from vilod.project.data import copies, duplicates, splitting, whereabouts
from vilod.project.data.health_records import (
    DuplicateReport,
    FileProblem,
    Shares,
    SplitReport,
)
from vilod.project.workspace import Workspace


class Health:
    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self._workspace = workspace
        self._progress = progress
        self._slices: Iterator[bool] | None = None

    def duplicates(self) -> DuplicateReport:
        """The groups of exact and near duplicates, and the leaks among them."""
        self._compare()
        return duplicates.read_duplicates(self._workspace)

    def fix_leaks(self) -> SplitReport:
        """Moves held-out images that have a copy in a less held-out split to that split."""
        self._compare()
        return splitting.fix_leaks(self._workspace)

    def split(
        self,
        val: float = 0.1,
        test: float = 0.1,
        *,
        seed: int | None = None,
        anew: bool = False,
        dry_run: bool = False,
    ) -> SplitReport:
        """Holds out these shares of the done images, each with its copies, tiles or frames."""
        try:
            wanted = Shares(val=val, test=test, seed=seed, anew=anew)
        except ValidationError as error:
            message = "A share is from 0 to below 1, so 0.1 means 10%. A seed is 0 or more."
            raise VilodError(message) from error
        self._compare()
        return splitting.make_splits(self._workspace, wanted, dry_run)

    def check_files(self) -> list[FileProblem]:
        """The source files that have changed or vanished."""
        return whereabouts.check_files(self._workspace, self._progress)

    def compare_some(self) -> bool:
        """Reads a slice of the images for `duplicates`. True while more is left."""
        # Taken out meanwhile, so that a slice which fails or is cancelled begins anew.
        slices, self._slices = self._slices or copies.compare(self._workspace, self._progress), None
        if next(slices, False):
            self._slices = slices
        return self._slices is not None

    def _compare(self) -> None:
        for _ in copies.compare(self._workspace, self._progress):
            pass
