"""What the user pointed at, and the folders around it."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from functools import cache, cached_property
from pathlib import Path

from vilod.core.errors import DeniedError, VilodError
from vilod.core.fence import UNFENCED, Fence
from vilod.core.progress import Progress, silent
from vilod.core.vocabulary import Split
from vilod.formats.splits import folder_split
from vilod.media.objects import ObjectPath, scandir
from vilod.media.scan import find_files, is_image

IMAGE_FOLDERS = frozenset({"images", "image", "imgs", "img", "jpegimages"})
LEVELS_UP = 3


def folded(name: str) -> str:
    """Equal for names that macOS or Windows takes to be the same."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()


def tidy(path: Path) -> Path:
    """Absolute and without `..`. Links stay, because labels lie beside them, not their targets."""
    if isinstance(path, ObjectPath):
        return path.normalised()
    return Path(os.path.normpath(path.absolute()))


class Source:
    """A folder, one image, or a file with one of the suffixes in `descriptions`."""

    def __init__(
        self,
        path: Path,
        descriptions: Collection[str],
        progress: Progress = silent,
        fence: Fence = UNFENCED,
    ) -> None:
        self.path = path = tidy(path.expanduser())
        self.progress = progress
        self._fence = fence
        self.refused: set[Path] = set()
        """Links and folders that lead outside the fence."""
        self.listing = cache(self._listing)
        self.split_of = cache(self._split_of)
        try:
            path.stat()
        except FileNotFoundError as error:
            raise VilodError(f"{path} does not exist.") from error
        except OSError as error:
            raise VilodError(f"Can't read {path}: {error.strerror}.") from error
        self.folder = path if path.is_dir() else path.parent
        self.description = path if path.is_file() and path.suffix.lower() in descriptions else None
        if self.description and folded(self.folder.name) in ("annotations", "labels"):
            self.folder = self.folder.parent
        if self.description or path.is_dir():
            self.files = find_files(fence.require(self.folder), self._admits)
            self.images = [file for file in self.files if is_image(file)]
        else:
            self.files = self.images = [path]

        self.root = self.folder
        """The data set's folder. It lies above `folder` if that is only a part, like `train`."""
        for folder in self.upward(self.folder)[:LEVELS_UP]:
            if folded(folder.name) in IMAGE_FOLDERS or folder_split(folder.name):
                self.root = folder.parent

    @cached_property
    def folders(self) -> dict[Path, list[Path]]:
        """The images by folder, so that what depends on the folder is worked out once."""
        by_parts: dict[tuple[str, ...], list[Path]] = defaultdict(list)
        for image in self.images:
            by_parts[image.parts[:-1]].append(image)
        return {images[0].parent: images for images in by_parts.values()}

    def files_with(self, *suffixes: str) -> list[Path]:
        return [file for suffix in suffixes for file in self._by_suffix.get(suffix, [])]

    @cached_property
    def _by_suffix(self) -> dict[str, list[Path]]:
        by_suffix: dict[str, list[Path]] = defaultdict(list)
        for file in self.files:
            by_suffix[file.suffix.lower()].append(file)
        return by_suffix

    def upward(self, folder: Path) -> list[Path]:
        """A folder and those around it, to a few levels above the source."""
        depth = len(self.folder.parts) - LEVELS_UP
        return [above for above in (folder, *folder.parents) if len(above.parts) >= depth]

    def find(self, folder: Path, *names: str) -> Path | None:
        """What lies at these names below a folder, whatever their case."""
        for name in names:
            listing = self.listing(folder)
            found = listing.get(name) or listing.get(folded(name))
            if found is None:
                return None
            folder /= found
        return folder

    def with_suffix(self, folder: Path, *suffixes: str) -> list[Path]:
        names = {name for name in self.listing(folder).values() if name.lower().endswith(suffixes)}
        return [folder / name for name in sorted(names)]

    def _split_of(self, folder: Path) -> Split | None:
        """The split that the name of a folder, or of one around it, stands for."""
        for above in self.upward(folder):
            split = folder_split(above.name)
            # People call whole folders `test`. From the source upward, it takes a sibling.
            if split and (
                len(above.parts) > len(self.folder.parts)
                or {folder_split(name) for name in self.listing(above.parent)} - {None, split}
            ):
                return split
        return None

    def _admits(self, path: Path) -> bool:
        if not self._fence.holds(path):
            self.refused.add(path)
        return path not in self.refused

    def _listing(self, folder: Path) -> dict[str, str]:
        """A folder's names, each under itself and under its folded form."""
        holds = self._fence.holds
        if not holds(folder):
            return {}
        try:
            with scandir(folder) as entries:
                visible = (entry for entry in entries if not entry.name.startswith("."))
                names = [e.name for e in visible if not e.is_symlink() or holds(folder / e.name)]
        except OSError, DeniedError:
            return {}  # Nothing says that the folders around a source are open to its user.
        return {folded(name): name for name in names} | {name: name for name in names}
