"""Keeps the objects' verdicts in step with the boxes, however those are changed."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from vilod.core.boxes import iou
from vilod.project.stored_boxes import SIDES, Corners, StoredBox, corners, corners_of
from vilod.store.schema import ObjectRow

place: Callable[[ObjectRow], Corners] = attrgetter(*SIDES)
SAME = 0.6
"""From this IoU on, two boxes are taken for one object."""


def objects_in(session: Session, image_ids: Sequence[int]) -> dict[int, list[ObjectRow]]:
    found: dict[int, list[ObjectRow]] = defaultdict(list)
    for row in session.scalars(select(ObjectRow).where(ObjectRow.image_id.in_(image_ids))):
        found[row.image_id].append(row)
    return found


def overlapping(rows: Sequence[ObjectRow], boxes: Sequence[StoredBox]) -> dict[int, StoredBox]:
    """By object id, the box that is taken for the same object."""
    if not (rows and boxes):
        return {}
    overlaps = iou(np.array([place(row) for row in rows]), corners_of(boxes))
    best = zip(rows, overlaps.argmax(axis=1).tolist(), overlaps.max(axis=1).tolist(), strict=True)
    return {row.id: boxes[index] for row, index, overlap in best if overlap >= SAME}


def answers(rows: Sequence[ObjectRow], boxes: Sequence[StoredBox]) -> dict[int, StoredBox]:
    """By object id, the person's box that settles it. `rows` are all of one image's objects.

    A box with exactly an object's corners is that object's alone, so that neighbours in a crowd
    don't settle each other.
    """
    own = {corners(box): box for box in boxes if box["origin"] != "model"}
    exact = {row.id: own.pop(place(row)) for row in rows if place(row) in own}
    return overlapping(rows, list(own.values())) | exact


def follow_boxes(session: Session, boxes: Mapping[int, Sequence[StoredBox]]) -> None:
    """Given images' new boxes: an object under a box is settled, one that lost its box is open."""
    for image_id, rows in objects_in(session, list(boxes)).items():
        found = answers(rows, boxes[image_id])
        for row in rows:
            box = found.get(row.id)
            if row.verdict == "rejected":
                continue
            if box is None:
                row.verdict = "open"
            elif box["ignore"]:
                row.verdict = "unsure"
            else:
                row.verdict, row.class_id = "accepted", box["class_id"]
