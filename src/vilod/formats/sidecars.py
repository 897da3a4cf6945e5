"""Pairing images with label files of the same name, for formats with one file an image."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from vilod.formats.records import Labels, Remark, caution
from vilod.formats.source import IMAGE_FOLDERS, Source, folded
from vilod.formats.text import LabelError, read_bytes

HEAD_BYTES = 8192
NO_IMAGE = "No image has this label file's name."


class Sidecars:
    """`folders` names where label files usually lie. Elsewhere, `resembles` judges a file."""

    def __init__(
        self,
        source: Source,
        suffix: str,
        folders: Sequence[str],
        resembles: Callable[[Path, bytes], bool],
    ) -> None:
        self._source = source
        self._folders = folders
        self._resembles = resembles
        self.files: dict[Path, Path] = {}
        """Each image's label file."""
        for folder, images in source.folders.items():
            for place in self._places(folder):
                listing, beside = source.listing(place), place == folder
                for image in images:
                    wanted = image.stem + suffix
                    name = listing.get(wanted) or listing.get(folded(wanted))
                    if name and image not in self.files:
                        file = place / name
                        if not beside or self._is_labels(file):
                            self.files[image] = file

        uses = Counter(self.files.values())
        others = [f for f in source.files_with(suffix) if f not in uses and self._is_labels(f)]
        self.remarks = self._pair_by_name(others) if others else []
        self.remarks += [
            caution(file, f"{count} images have this file's name, and all get its labels.")
            for file, count in uses.items()
            if count > 1
        ]

    def read(self, parse: Callable[[Path, Path], Labels | None]) -> dict[Path, Labels | Remark]:
        """Each image's labels, from `parse(image, file)`."""
        found: dict[Path, Labels | Remark] = {}
        for done, (image, file) in enumerate(self.files.items(), 1):
            try:
                if labels := parse(image, file):
                    found[image] = labels
            except LabelError as error:
                found[image] = error.remark(file)
            self._source.progress("Reading labels", done, len(self.files))
        return found

    def _places(self, folder: Path) -> list[Path]:
        find = self._source.find
        images = next(
            (f for f in (folder, *folder.parents) if folded(f.name) in IMAGE_FOLDERS), None
        )
        places = [
            find(images.parent, name, *folder.relative_to(images).parts)
            for name in self._folders
            if images
        ]
        places += [folder, *(find(folder, name) for name in self._folders)]
        return [place for place in places if place]

    def _pair_by_name(self, files: list[Path]) -> list[Remark]:
        """In any other layout, a name that only one image and one file have is enough."""
        images = {folded(image.stem): image for image in self._source.images}
        uses = Counter(folded(path.stem) for path in (*self._source.images, *files))
        remarks = []
        for file in files:
            image = images.get(folded(file.stem))
            if image is None:
                remarks.append(Remark(file, None, NO_IMAGE))
            elif uses[folded(file.stem)] == 2 and image not in self.files:
                self.files[image] = file
            else:
                message = "Its name fits several images, or one that has a label file."
                remarks.append(Remark(file, None, message))
        return remarks

    def _is_labels(self, file: Path) -> bool:
        try:
            return self._resembles(file, read_bytes(file, HEAD_BYTES, head=True))
        except LabelError:
            return not file.is_dir()  # So that the failure is reported.
