"""A stored finding beside the labels as they stand now."""

from vilod.core import boxes as geometry
from vilod.project.assuring.assure_records import Finding
from vilod.project.classes import ClassTable
from vilod.project.records import Box
from vilod.project.stored_boxes import Boxes, corners, corners_of
from vilod.store.schema import FindingRow


def without(boxes: Boxes, gone: Boxes) -> Boxes | None:
    """None if one of those that are to go is not there. Of two equal boxes, one stays."""
    left = list(boxes)
    for box in gone:
        keys = [(one["class_id"], corners(one)) for one in left]
        if (key := (box["class_id"], corners(box))) not in keys:
            return None
        del left[keys.index(key)]
    return left


def applies(row: FindingRow, boxes: Boxes, table: ClassTable) -> bool:
    """False once a person has changed what the finding is about."""
    labels, proposed = table.today(row.labels), table.today(row.proposed)
    left = without(boxes, labels)
    if left is None:
        return False
    if row.kind == "class":
        return bool(labels[0]["class_id"] != proposed[0]["class_id"])
    if row.kind == "loose":
        return True
    covered = geometry.iou(corners_of((labels or proposed)[:1]), corners_of(left)).max(initial=0)
    return bool(covered >= 0.5) == (row.kind == "doubled")


def describe(row: FindingRow, path: str, table: ClassTable) -> Finding:
    labels, proposed = (
        [Box.stored(box) for box in table.today(boxes)] for boxes in (row.labels, row.proposed)
    )
    was, should_be = (
        table.row((boxes or labels + proposed)[0].class_id).name for boxes in (labels, proposed)
    )
    several = f"{len(labels)} boxes labelled “{was}” look"
    messages = {
        "class": f"{several if labels[1:] else f'A box labelled “{was}” looks'} like “{should_be}”",
        "missed": f"What looks like “{should_be}” has no box",
        "loose": f"A box labelled “{was}” fits its object badly",
        "doubled": f"A box labelled “{was}” doubles another",
    }
    return Finding(
        id=row.id,
        image_id=row.image_id,
        path=path,
        kind=row.kind,
        score=round(row.score, 3),
        message=messages[row.kind],
        labels=labels,
        proposed=proposed,
        state=row.state,
    )
