"""Making validation and test splits, and closing leaks between them."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vilod.core.arrays import Floats, Ints
from vilod.core.errors import VilodError
from vilod.core.vocabulary import Split
from vilod.project.classes import ClassTable
from vilod.project.data.duplicates import SPLITS, copy_numbers
from vilod.project.data.health_records import Shares, SplitReport, SplitSize
from vilod.project.data.leaving_pool import FROM_SCRATCH, left_pool
from vilod.project.data.originals import kinship, originals_by_key
from vilod.project.transfer.import_files import image_rows
from vilod.project.workspace import Workspace
from vilod.store.schema import BoxRow, ImageRow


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
    same = copy_numbers(workspace)
    with workspace.db.write() as session:
        # In the order of their content, so that names and the order of adding play no part.
        query = select(ImageRow).filter_by(project_id=workspace.id)
        images = list(session.scalars(query.order_by(ImageRow.digest, ImageRow.id)))
        if not images:
            raise VilodError("The project has no images yet. Add some with `vilod add`.")
        notes = []
        holds = _holds(workspace, session, images)
        if not holds[:, -1].any():
            holds[:, -1] = 1
            notes.append("No image is done, so the shares are of all images, whatever they show.")

        pieces = kinship(images, shares[shares > 0].min() * len(images))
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

        moves = [(image, SPLITS[side]) for image, side in zip(images, sides, strict=True)]
        moved = _move(workspace, session, moves, notes)
        notes += _shortfalls(holds[:, -1], sides, shares) + _cuts(workspace, session, images)
        report = SplitReport(sizes=_sizes(workspace, session), moved=moved, notes=notes)
        if dry_run:
            session.rollback()
    return report


def fix_leaks(workspace: Workspace) -> SplitReport:
    """Gathers each picture's copies in the least held-out split that has one.

    The other way round, a test would count a picture twice, and one that a model may know.
    """
    same = copy_numbers(workspace)
    with workspace.db.write() as session:
        copies = [row for row in image_rows(workspace, session).values() if row.id in same]
        copies.sort(key=lambda row: SPLITS.index(row.split))
        lowest: dict[int, Split] = {}
        moves = [(row, lowest.setdefault(same[row.id], row.split)) for row in copies]
        moved = _move(workspace, session, moves, [])
        return SplitReport(sizes=_sizes(workspace, session), moved=moved, notes=[])


def _holds(workspace: Workspace, session: Session, images: Sequence[ImageRow]) -> Floats:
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


def _move(
    workspace: Workspace, session: Session, moves: list[tuple[ImageRow, Split]], notes: list[str]
) -> int:
    moves = [(image, split) for image, split in moves if image.split != split]
    if left_pool(workspace, session, [image for image, _ in moves if image.split == "pool"]):
        notes.append(FROM_SCRATCH)
    for image, split in moves:
        image.split = split
    if moves:
        for part in ("labels", "map", "suggestions"):
            workspace.touch(session, part)
    return len(moves)


def _shortfalls(counted: Floats, sides: Ints, shares: Floats) -> list[str]:
    return [
        f"The {SPLITS[side]} split stays empty: there are too few images, or too few that are "
        "not tiles, neighbouring frames or copies of each other."
        for side in (1, 2)
        if shares[side] and not counted[sides == side].any()
    ]


def _cuts(workspace: Workspace, session: Session, images: Sequence[ImageRow]) -> list[str]:
    videos: dict[str, set[Split]] = defaultdict(set)
    for image in images:
        if image.video_key:
            videos[image.video_key].add(image.split)
    originals = originals_by_key(workspace, session)
    return [
        f"{originals[key].name} is too large for one split, so it is divided into stretches of "
        "time. Frames on both sides of a cut can be alike; separate videos make a fairer test."
        for key, splits in videos.items()
        if len(splits) > 1
    ]


def _sizes(workspace: Workspace, session: Session) -> dict[Split, SplitSize]:
    names = ClassTable(workspace, session).names
    done = ImageRow.state == "done"
    mine = select(ImageRow.split).filter_by(project_id=workspace.id)
    counts = mine.add_columns(func.count(), func.count().filter(done)).group_by(ImageRow.split)
    images = {split: rest for split, *rest in session.execute(counts)}
    boxes: dict[str, Counter[int]] = defaultdict(Counter)
    by_class = mine.add_columns(BoxRow.class_id, func.count()).join(BoxRow).where(done)
    for split, class_id, count in session.execute(
        by_class.group_by(ImageRow.split, BoxRow.class_id)
    ):
        boxes[split][class_id] = count
    return {
        split: SplitSize(
            images=images.get(split, [0, 0])[0],
            labeled=images.get(split, [0, 0])[1],
            boxes={name: boxes[split][key] for key, name in names.items()},
        )
        for split in SPLITS
    }
