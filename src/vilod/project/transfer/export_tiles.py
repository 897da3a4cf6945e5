"""Putting tiles together again for an export."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from vilod.core.tiling import gather, grid
from vilod.project.data.originals import originals_by_key
from vilod.project.data.whereabouts import holds
from vilod.project.stored_boxes import SIDES, Boxes, corners_of
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow


def rejoin(
    workspace: Workspace, rows: Sequence[ImageRow], chosen: dict[int, Boxes], counts: Counter[str]
) -> list[ImageRow]:
    """Replaces tiles in `chosen` by their whole image, and returns rows for the whole images.

    An image with a tile still open stays in tiles: whole, its open part would pass for background.
    """
    families: dict[str, list[ImageRow]] = defaultdict(list)
    for row in rows:
        if row.whole_key:
            families[row.whole_key].append(row)
    with workspace.db.read() as session:
        originals = originals_by_key(workspace, session) if families else {}
    wholes = []
    for key, original in originals.items():
        if not (tiles := families[key]):
            continue
        whole = ImageRow(
            id=-tiles[0].id, uri=original.uri, name=original.name, split=tiles[0].split
        )
        whole.digest = original.digest
        whole.width, whole.height = original.cut["width"], original.cut["height"]
        wholes.append(whole)
        if not (ready := sum(tile.id in chosen for tile in tiles)):
            continue
        if ready < len(grid(**original.cut)) or any(tile.split != whole.split for tile in tiles):
            counts["Tiles exported on their own, as their image is only partly done"] += ready
        elif not holds(workspace.path(original.uri), original):
            counts["Tiles exported on their own, as their image has changed or is gone"] += ready
        else:
            chosen[whole.id] = _joined(tiles, [chosen.pop(tile.id) for tile in tiles])
    return wholes


def _joined(tiles: Sequence[ImageRow], by_tile: Sequence[Boxes]) -> Boxes:
    places = np.array([(tile.tile_x, tile.tile_y) * 2 for tile in tiles])
    places[:, 2:] += [(tile.width, tile.height) for tile in tiles]
    parts = [box for boxes in by_tile for box in boxes]
    joined, largest = gather(
        corners_of(parts),
        np.repeat(np.arange(len(tiles)), [len(boxes) for boxes in by_tile]),
        np.array([box["class_id"] for box in parts], np.int64),
        places,
    )
    return [
        parts[index] | dict(zip(SIDES, box, strict=True))
        for index, box in zip(largest.tolist(), joined.round(3).tolist(), strict=True)
    ]
