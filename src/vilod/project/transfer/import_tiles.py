"""An import's large images, as overlapping tiles with their share of the boxes."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePosixPath

import numpy as np
from PIL import Image

from vilod.core.arrays import Ints
from vilod.core.errors import ImageError
from vilod.core.progress import Progress
from vilod.core.tiling import grid, scatter
from vilod.formats.records import Entry, Labels, Remark
from vilod.formats.registry import Found
from vilod.media.images import load
from vilod.project.data.pieces import Cutting, Shelf
from vilod.project.transfer import import_labels
from vilod.project.transfer.import_batches import Batches
from vilod.project.transfer.import_copies import UPLOADS
from vilod.project.transfer.import_files import Arrival
from vilod.store.schema import OriginalRow

MAX_TILES = 10_000
"""Of one image."""
LOSSY = (".jpg", ".jpeg", ".jfif", ".heic", ".heif", ".avif")


@dataclass
class Tiler:
    """An image keeps the form in which it first came: whole, or in tiles of that size."""

    shelf: Shelf
    batches: Batches
    cutting: Cutting
    is_copy: bool

    def cut(self, arrivals: list[Arrival], progress: Progress) -> list[Arrival]:
        wholes = defaultdict(list)
        for row in self.shelf.originals.values():
            wholes[row.digest].append(row)
        if not (wholes or self.cutting.tile):
            return arrivals
        notes, result, images, tiles, unlike = self.batches.notes, [], 0, 0, 0
        for done, arrival in enumerate(arrivals):
            side, file = self.cutting.tile, arrival.file
            large = side is not None and max(file.width, file.height) > side
            whole = None
            if arrival.uri not in self.shelf.known:
                whole = self._known(arrival, wholes[file.digest]) or (
                    self._new(arrival) if large else None
                )
            unlike += large and (whole is None or whole.cut["side"] != side)
            if whole is None:
                result.append(arrival)
                continue
            progress("Cutting tiles", done, len(arrivals))
            try:
                pieces = list(self._pieces(arrival, whole))
            except ImageError as error:
                message = str(error).removeprefix(f"{file.path}: ")
                notes.left_out.append(Remark(file.path, None, message))
                continue
            self.shelf.note(whole, file.path, self.is_copy)
            result += pieces
            if whole.key not in self.shelf.originals:
                images, tiles = images + 1, tiles + len(pieces)
        if images:
            notes.summary.append(f"Images cut into tiles: {images:,}, giving {tiles:,} tiles.")
        if unlike:
            notes.summary.append(
                f"Images that the project has whole or in other tiles, and keeps so: {unlike:,}."
            )
        return result

    def _known(self, arrival: Arrival, twins: list[OriginalRow]) -> OriginalRow | None:
        """The image itself, or the one that it is a copy of, or that has moved here."""
        real = arrival.file.path.resolve() if twins else None
        same = [row for row in twins if self.shelf.workspace.path(row.uri).resolve() == real]
        free = [
            row
            for row in sorted(twins, key=lambda row: row.name != self._name(arrival))
            if self.is_copy
            or row.uri.startswith(f"project:{UPLOADS}/")
            or not self.shelf.has_file(row)
        ]
        if found := next(iter(same + free), None):
            twins.remove(found)
        return found

    def _new(self, arrival: Arrival) -> OriginalRow:
        file, side = arrival.file, self.cutting.tile or 0
        cut = {"width": file.width, "height": file.height, "side": side}
        cut["overlap"] = self.cutting.overlap or side // 5
        key = hashlib.sha256(f"{arrival.uri} {file.digest}".encode()).hexdigest()[:16]
        # A copy may come to lie where an image lay that has moved away since.
        while key in self.shelf.originals:
            key += "_"
        return OriginalRow(key=key, name=self._name(arrival), digest=file.digest, cut=cut)

    def _name(self, arrival: Arrival) -> str:
        if arrival.piece:
            return str(arrival.piece["name"])
        return arrival.file.path.relative_to(self.batches.folder).as_posix()

    def _pieces(self, arrival: Arrival, whole: OriginalRow) -> Iterator[Arrival]:
        file, shelf = arrival.file, self.shelf
        tiles = grid(**whole.cut)
        if len(tiles) > MAX_TILES:
            raise ImageError(f"That is over the limit of {MAX_TILES:,} tiles. Choose larger ones.")

        @cache
        def pixels() -> Image.Image:
            if shelf.dry_run and arrival.piece:  # A dry run has not written the frame.
                return Image.effect_noise((file.width, file.height), 64)
            return load(file, (file.width, file.height))

        name = PurePosixPath(whole.name)
        suffix = ".jpg" if name.suffix.lower() in LOSSY else ".png"
        for tile, found in zip(tiles.tolist(), self._labelled(arrival, tiles), strict=True):
            path = shelf.path(whole, f"x{tile[0]}_y{tile[1]}{suffix}")
            stored = shelf.find(path) or shelf.put(path, pixels().crop(tuple(tile)))
            piece = {"whole_key": whole.key, "tile_x": tile[0], "tile_y": tile[1]}
            piece["name"] = f"{name.with_suffix('')}_{path.name}"
            piece = dict(arrival.piece or {}) | piece
            yield Arrival(found, shelf.workspace.uri(path), *stored, piece=piece)

    def _labelled(self, arrival: Arrival, tiles: Ints) -> Sequence[Found]:
        """What the data set says of each tile."""
        found, batches = arrival.found, self.batches
        labels, bare = found.entry.labels, Found(replace(found.entry, labels=None))
        if labels is None or not batches.labels:
            return [found] * len(tiles)
        offered = import_labels.offers([arrival], batches.notes, batches.tally)
        if not offered or not isinstance(labels, Labels):
            return [bare] * len(tiles)
        boxes = offered[0].boxes or []
        corners = np.array([(box.x1, box.y1, box.x2, box.y2) for box in boxes]).reshape(-1, 4)
        shares = []
        for indices, parts, scraps in scatter(corners, tiles):
            own = tuple(
                replace(boxes[i], x1=x1, y1=y1, x2=x2, y2=y2, ignore=boxes[i].ignore or scrap)
                for i, (x1, y1, x2, y2), scrap in zip(
                    indices, parts.tolist(), scraps.tolist(), strict=True
                )
            )
            entry = Entry(found.entry.image, found.entry.split, Labels(labels.file, own))
            # That a model found nothing in a tile does not make it done.
            shares.append(replace(found, entry=entry) if own or not labels.by_model else bare)
        return shares
