"""Looking for label mistakes. This runs models: not for the server."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from vilod.core import boxes as geometry
from vilod.core.arrays import Floats, unit_rows
from vilod.core.detections import Detections
from vilod.core.errors import VilodError
from vilod.learn.groups import near_duplicate_groups
from vilod.learn.second_opinion import class_chances
from vilod.learn.suspects import Suspect, suspects, usual_fit
from vilod.project.data.originals import kinship
from vilod.project.finding.cutouts import Cutouts
from vilod.project.learning.examples import Lesson, embedding_if_present
from vilod.project.learning.held_out import read_found
from vilod.project.library import Library
from vilod.project.records import Box
from vilod.project.stored_boxes import corners_of
from vilod.store.schema import FindingRow, ImageRow

SAME_PLACE = {"missed": 0.5, "class": 0.9, "loose": 0.9, "doubled": 0.9}
"""The IoU from which a finding is one that was dismissed. A new model moves its boxes a little."""


def search(
    library: Library, lesson: Lesson, blind: dict[int, Detections]
) -> Iterator[tuple[ImageRow, list[Suspect]]]:
    """Each audited image with its suspects."""
    with library.workspace.db.read() as session:
        found = read_found(library.workspace, session, list(lesson.labels)) | blind
    images = [image for image in lesson.images if image.id in found]
    cutouts = Cutouts(library).embed([(image, lesson.labels[image.id].boxes) for image in images])
    embedded = [
        (image, embedding)
        for image, embedding in library.visit(embedding_if_present, images, "Comparing labels")
        if image.id in cutouts or not len(lesson.labels[image.id].boxes)
    ]
    images = [image for image, _ in embedded]
    if not any(image.id in cutouts for image in images):
        raise VilodError("None of the labelled images can be read.")
    looks = unit_rows(np.array([embedding for _, embedding in embedded]))
    groups = near_duplicate_groups(looks, kinship(images, len(images) / 3))
    detections, truth = [found[i.id] for i in images], [lesson.labels[i.id] for i in images]
    every = np.vstack([cutouts[image.id] for image in images if image.id in cutouts])
    chances, usual = class_chances(every, detections, truth, groups), usual_fit(detections, truth)
    for image, rows in zip(images, chances, strict=True):
        yield image, suspects(found[image.id], lesson.labels[image.id], rows, usual)


def as_findings(
    image: ImageRow,
    found: Sequence[Suspect],
    labels: Sequence[dict[str, Any]],
    class_ids: Sequence[int],
    dismissed: Sequence[FindingRow],
) -> list[FindingRow]:
    """Boxes of an image that are all to change from one class to another make one finding."""
    together: dict[object, list[FindingRow]] = defaultdict(list)
    for number, suspect in enumerate(found):
        old = [] if suspect.label is None else [labels[suspect.label]]
        row = FindingRow(image_id=image.id, kind=suspect.kind, score=suspect.score, labels=old)
        row.proposed = _proposed(image, suspect, old, class_ids[suspect.named])
        if not any(_is_same(row, earlier) for earlier in dismissed):
            change = (old[0]["class_id"], suspect.named) if suspect.kind == "class" else number
            together[change].append(row)
    for first, *others in together.values():
        for other in others:
            first.score = max(first.score, other.score)
            first.labels, first.proposed = (
                first.labels + other.labels,
                first.proposed + other.proposed,
            )
    return [rows[0] for rows in together.values()]


def _proposed(
    image: ImageRow, suspect: Suspect, old: list[dict[str, Any]], class_id: int
) -> list[dict[str, Any]]:
    if suspect.box is None:
        return []
    if suspect.kind == "class":
        return [old[0] | {"class_id": class_id}]
    x1, y1, x2, y2 = geometry.clip(suspect.box[None], image.width, image.height)[0].tolist()
    box = Box(class_id=class_id, x1=x1, y1=y1, x2=x2, y2=y2, origin="accepted")
    box.difficult = any(label["difficult"] for label in old)
    return [box.model_dump()]


def _is_same(new: FindingRow, earlier: FindingRow) -> bool:
    overlaps = geometry.iou(_places(new), _places(earlier))
    return new.kind == earlier.kind and bool(overlaps.max() >= SAME_PLACE[new.kind])


def _places(row: FindingRow) -> Floats:
    return corners_of(row.labels or row.proposed)
