"""Overlapping tiles of an image, and boxes on their way to the tiles and back."""

import math
from collections.abc import Iterator

import numpy as np

from vilod.core.arrays import Bools, Floats, Ints
from vilod.core.boxes import areas, intersections, iou, sizes

SCRAP_SHARE = 0.25
HAIRLINE = 2
"""Pixels. Nobody could see, or pick up, a thinner part of a box."""
SAME_OBJECT = 0.6
"""The share of the smaller part that the larger must cover, where two tiles overlap."""


def cuts(length: int, parts: int) -> list[int]:
    """The ends of equal parts, from 0 to `length`."""
    return [length * part // max(parts, 1) for part in range(parts + 1)]


def grid(width: int, height: int, side: int, overlap: int) -> Ints:
    """The fewest tiles that cover an image and share at least `overlap` pixels, row by row."""

    def spans(length: int) -> list[tuple[int, int]]:
        room = max(length - side, 0)
        starts = cuts(room, math.ceil(room / (side - overlap)))
        return [(start, min(start + side, length)) for start in starts]

    return np.array([(x1, y1, x2, y2) for y1, y2 in spans(height) for x1, x2 in spans(width)])


def scatter(boxes: Floats, tiles: Ints) -> Iterator[tuple[Ints, Floats, Bools]]:
    """For each tile: which boxes reach into it, their parts in its pixels, and which are scraps.

    A scrap is a small end of an object, of which another tile shows that end and more.
    """
    for tile in tiles:
        parts = _within(boxes, tile)
        seen = np.flatnonzero(areas(parts) > 0)
        parts, whole = parts[seen], boxes[seen]
        near = tiles[areas(_within(tiles, tile)) > 0].astype(float)
        covers = (near[:, :2] <= parts[:, None, :2]) & (near[:, 2:] >= parts[:, None, 2:])
        shows_more = intersections(whole, near) > areas(parts)[:, None] + 1e-6
        spare = (covers.all(axis=2) & shows_more).any(axis=1)
        kept = ~(spare & (sizes(parts).min(axis=1) < HAIRLINE))
        scraps = spare & (areas(parts) < SCRAP_SHARE * areas(whole))
        yield seen[kept], parts[kept] - np.tile(tile[:2], 2), scraps[kept]


def gather(parts: Floats, owners: Ints, classes: Ints, tiles: Ints) -> tuple[Floats, Ints]:
    """Joins what several tiles show of one object. `parts` are in their own tiles' pixels.

    Returns the boxes in the whole image, and for each the index of its largest part.
    """
    placed = np.add(parts, np.tile(tiles[owners, :2], 2))
    # Each object's parts by their tile. Two boxes in one tile are two objects, however alike.
    objects = [{owner: part} for part, owner in enumerate(owners.tolist())]
    for *_, a, b in sorted(_pairs(placed, owners, classes, tiles), reverse=True):
        if objects[a].keys().isdisjoint(objects[b]):
            joined = objects[a] | objects[b]
            for part in joined.values():
                objects[part] = joined
    members = [np.array(found) for found in sorted({tuple(sorted(o.values())) for o in objects})]
    boxes = [(*placed[m, :2].min(axis=0), *placed[m, 2:].max(axis=0)) for m in members]
    largest = [m[areas(placed[m]).argmax()] for m in members]
    return np.array(boxes).reshape(-1, 4), np.array(largest, np.int64)


def _pairs(
    placed: Floats, owners: Ints, classes: Ints, tiles: Ints
) -> Iterator[tuple[float, bool, np.intp, np.intp]]:
    """Parts that agree in the area which both of their tiles show, led by how sure that is."""
    held = {tile: np.flatnonzero(owners == tile) for tile in np.unique(owners).tolist()}
    for first, ours in held.items():
        shared = _within(tiles, tiles[first])
        for second in np.flatnonzero(areas(shared) > 0).tolist():
            if second <= first or second not in held:
                continue
            theirs = held[second]
            a, b = _within(placed[ours], shared[second]), _within(placed[theirs], shared[second])
            agree = intersections(a, b) > SAME_OBJECT * np.minimum(areas(a)[:, None], areas(b))
            agree &= classes[ours, None] == classes[theirs]
            overlaps = iou(a, b).round(6)
            # Diagonal neighbours share only a corner, which many objects fill alike.
            abreast = bool((tiles[first] == tiles[second]).any())
            for i, j in np.argwhere(agree).tolist():
                yield overlaps[i, j], abreast, ours[i], theirs[j]


def _within(boxes: Floats | Ints, region: Floats | Ints) -> Floats:
    return np.clip(boxes, np.tile(region[:2], 2), np.tile(region[2:], 2)).astype(float)
