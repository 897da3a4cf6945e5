"""Making validation and test splits, and closing leaks between them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from vilod.core.arrays import Floats, Ints
from vilod.core.errors import VilodError
from vilod.core.vocabulary import Split
from vilod.project.classes import ClassTable
from vilod.project.data.copies import copy_numbers
from vilod.project.data.health_records import Shares, SplitReport, SplitSize
from vilod.project.data.leaving_pool import FROM_SCRATCH, left_pool
from vilod.project.data.originals import kinship, originals_by_key
from vilod.project.history import chunks
from vilod.project.workspace import Workspace
from vilod.store.columns import SPLITS
from vilod.store.schema import BoxRow, ImageRow

BRIEF = (
    *(ImageRow.id, ImageRow.digest, ImageRow.split, ImageRow.state),
    *(ImageRow.video_key, ImageRow.seconds, ImageRow.whole_key),
)
Brief = Any
"""Those columns of an `ImageRow`. Whole rows take five times the time and memory."""
Moves = Sequence[tuple[Brief, Split]]


def split_sizes(workspace: Workspace) -> dict[Split, SplitSize]:
    with workspace.db.read() as session:
        return _sizes(workspace, session)


def make_splits(workspace: Workspace, wanted: Shares, dry_run: bool = False) -> SplitReport:
    """Moves pool images until validation and test have their shares of the done images."""
    from vilod.learn.groups import connected, sharing
    from vilod.learn.splits import deal_splits

    if wanted.val + wanted.test >= 1:
        raise VilodError("Validation and test must leave a share for the pool: 0.1 means 10%.")
    shares = np.array([1 - wanted.val - wanted.test, wanted.val, wanted.test])
    seed = workspace.settings().seed if wanted.seed is None else wanted.seed
    count, notes = len(workspace.columns()), []
    if not count:
        raise VilodError("The project has no images yet. Add some with `vilod add`.")
    with workspace.db.read() as session:
        same = copy_numbers(workspace, session)
        images = _concerned(session, same)
        holds = _holds(workspace, session, images)
    if not holds[:, -1].any():
        holds[:, -1] = 1
        notes.append("No image is done, so the shares are of all images, whatever they show.")

    pieces = kinship(images, shares[shares > 0].min() * count)
    links = sharing(pieces.tolist()), sharing([same.get(image.id) for image in images])
    groups = connected(len(images), *links)
    sides = np.array([0 if wanted.anew else SPLITS.index(image.split) for image in images])
    # A group with a held-out image is left alone, so that splitting again only tops up.
    settled = np.isin(groups, groups[sides > 0])
    free = ~settled & np.isin(groups, groups[holds[:, -1] > 0])
    numbers, places = np.unique(groups[free], return_inverse=True)
    held = _summed(holds[settled], sides[settled], len(SPLITS))
    dealt = deal_splits(_summed(holds[free], places, len(numbers)), shares, held, seed)
    sides[free] = dealt[places]

    moves = [(image, SPLITS[side]) for image, side in zip(images, sides.tolist(), strict=True)]
    report = _move(workspace, moves, dry_run)
    notes += report.notes + _shortfalls(holds[:, -1], sides, shares)
    report.notes = notes + _cuts(workspace, moves)
    return report


def fix_leaks(workspace: Workspace) -> SplitReport:
    """Gathers each picture's copies in the least held-out split that has one.

    The other way round, a test would count a picture twice, and one that a model may know.
    """
    with workspace.db.read() as session:
        same = copy_numbers(workspace, session)
        copies = sorted(_briefs(session, same), key=lambda row: SPLITS.index(row.split))
    lowest: dict[int, Split] = {}
    return _move(workspace, [(row, lowest.setdefault(same[row.id], row.split)) for row in copies])


def _concerned(session: Session, copies: Collection[int]) -> list[Brief]:
    """The images that may move, or that tie others together."""
    done, query = ImageRow.state == "done", select(*BRIEF)
    if session.scalar(select(ImageRow.id).where(done).limit(1)) is None:
        rows = list(session.execute(query))
    else:
        pieces = ImageRow.video_key.is_not(None) | ImageRow.whole_key.is_not(None)
        rows = list(session.execute(query.where(done | pieces | (ImageRow.split != "pool"))))
        rows += _briefs(session, set(copies) - {row.id for row in rows})
    # In the order of their content, so that names and the order of adding play no part.
    return sorted(rows, key=lambda row: (row.digest, row.id))


def _briefs(session: Session, ids: Collection[int]) -> list[Brief]:
    queries = (select(*BRIEF).where(ImageRow.id.in_(chunk)) for chunk in chunks(sorted(ids)))
    return [row for query in queries for row in session.execute(query)]


def _holds(workspace: Workspace, session: Session, images: Sequence[Brief]) -> Floats:
    """For each image, a 1 for each class in it, and a last 1 if it is done."""
    column = {key: index for index, key in enumerate(ClassTable(workspace, session).names)}
    done = {image.id: index for index, image in enumerate(images) if image.state == "done"}
    holds = np.zeros((len(images), len(column) + 1), np.float32)
    holds[list(done.values()), -1] = 1
    present = select(BoxRow.image_id, BoxRow.class_id).filter_by(ignore=False).distinct()
    for image_id, class_id in session.execute(present):
        if image_id in done:
            holds[done[image_id], column[class_id]] = 1
    return holds


def _summed(rows: Floats, owners: Ints, count: int) -> Floats:
    sums = np.zeros((count, rows.shape[1]), np.float32)
    np.add.at(sums, owners, rows)
    return sums


def _move(workspace: Workspace, moves: Moves, dry_run: bool = False) -> SplitReport:
    moves = [(image, split) for image, split in moves if image.split != split]
    with workspace.db.read() as session:
        sizes = _sizes(workspace, session, moves)
    # One transaction, as half of the moves would leave copies on both sides.
    with workspace.db.write() as session:
        anew = left_pool(workspace, session, [image for image, _ in moves if image.split == "pool"])
        if dry_run:
            session.rollback()
        elif moves:
            for side in SPLITS:
                for ids in chunks(sorted(image.id for image, split in moves if split == side)):
                    session.execute(update(ImageRow).where(ImageRow.id.in_(ids)).values(split=side))
            for part in ("labels", "map", "suggestions"):
                workspace.touch(session, part)
    return SplitReport(sizes=sizes, moved=len(moves), notes=[FROM_SCRATCH] * anew)


def _shortfalls(counted: Floats, sides: Ints, shares: Floats) -> list[str]:
    return [
        f"The {SPLITS[side]} split stays empty: there are too few images, or too few that are "
        "not tiles, neighbouring frames or copies of each other."
        for side in (1, 2)
        if shares[side] and not counted[sides == side].any()
    ]


def _cuts(workspace: Workspace, moves: Moves) -> list[str]:
    videos: dict[str, set[Split]] = defaultdict(set)
    for image, split in moves:
        if image.video_key:
            videos[image.video_key].add(split)
    with workspace.db.read() as session:
        originals = originals_by_key(workspace, session)
    return [
        f"{originals[key].name} is too large for one split, so it is divided into stretches of "
        "time. Frames on both sides of a cut can be alike; separate videos make a fairer test."
        for key, splits in videos.items()
        if len(splits) > 1
    ]


def _sizes(workspace: Workspace, session: Session, moves: Moves = ()) -> dict[Split, SplitSize]:
    """As they would be after these moves."""
    done = ImageRow.state == "done"
    images: Counter[tuple[Split, bool]] = Counter()
    boxes: Counter[tuple[Split, int]] = Counter()
    columns = workspace.columns()
    for side in SPLITS:
        images[side, True] = int((columns.in_split(side) & columns.in_state("done")).sum())
        images[side, False] = int(columns.in_split(side).sum()) - images[side, True]
    by_class = select(ImageRow.split, BoxRow.class_id, func.count()).join(BoxRow).where(done)
    by_class = by_class.group_by(ImageRow.split, BoxRow.class_id)
    for split, class_id, count in session.execute(by_class):
        boxes[split, class_id] = count
    for image, side in moves:
        images[image.split, image.state == "done"] -= 1
        images[side, image.state == "done"] += 1
    for side in SPLITS:
        for ids in chunks([i.id for i, split in moves if split == side and i.state == "done"]):
            for split, class_id, count in session.execute(by_class.where(ImageRow.id.in_(ids))):
                boxes[split, class_id] -= count
                boxes[side, class_id] += count
    names = ClassTable(workspace, session).names
    return {
        split: SplitSize(
            images=images[split, True] + images[split, False],
            labeled=images[split, True],
            boxes={name: boxes[split, key] for key, name in names.items()},
        )
        for split in SPLITS
    }
