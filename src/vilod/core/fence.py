"""The folders and buckets that a project on a team's server may read and write."""

import os
from dataclasses import dataclass
from pathlib import Path

from vilod.core.bucket_path import BucketPath
from vilod.core.errors import ForbiddenError


@dataclass(frozen=True)
class Fence:
    """Its folders are real paths. A path counts for where its links lead."""

    roots: tuple[Path, ...] | None = None
    """None for a lone user, whose disk it is."""
    barred: tuple[Path, ...] = ()
    """Out of reach even below a root: the server's own files."""
    own: Path | None = None
    """Within reach even below a barred folder: the project's."""

    def holds(self, path: Path) -> bool:
        if self.roots is None:
            return True
        if isinstance(path, BucketPath):
            # Storage that keeps its objects as files may follow the dots.
            return not path.has_dots() and any(map(path.is_relative_to, self.roots))
        # Unlike `Path.resolve`, this does not raise for a loop of links.
        below = Path(os.path.realpath(path)).is_relative_to
        if self.own and below(self.own):
            return True
        return any(map(below, self.roots)) and not any(map(below, self.barred))

    def require(self, path: Path) -> Path:
        if not self.holds(path):
            raise ForbiddenError(
                f"{path} is outside the folders that this server may use. An administrator sets "
                "them under Administration, or with `vilod team folders`."
            )
        return path

    def around(self, source: Path) -> Fence:
        """What was uploaded into the project has no business in the roots."""
        return Fence((), own=self.own) if self.own and source.is_relative_to(self.own) else self


UNFENCED = Fence()
