"""The groups of duplicates, and the leaks that they make between splits."""

import numpy as np
from sqlalchemy.orm import Session

from vilod.project.data.copies import find_copies, kept_copies
from vilod.project.data.health_records import Copy, DuplicateReport, Duplicates
from vilod.project.data.sketching import count_unsketched
from vilod.project.history import images_by_id
from vilod.project.workspace import Workspace
from vilod.store.columns import SPLITS
from vilod.store.schema import OriginalRow

AT_ONCE = 2_000
"""A project of no more images shows its exact duplicates before the comparison is over."""
ENDS = 50
"""A page lists so many of a group's first images, and of its last, so that a leak shows."""


def read_duplicates(
    workspace: Workspace, offset: int = 0, limit: int | None = None
) -> DuplicateReport:
    """As far as the images are compared. Without a `limit`, every group with all its images."""
    with workspace.db.read() as session:
        copies, waiting = kept_copies(workspace, session), 0
        if copies is None:
            waiting = count_unsketched(session)
            if len(workspace.columns()) > AT_ONCE:
                leaked = dict.fromkeys(SPLITS[1:], 0)
                return DuplicateReport(groups=[], leaked=leaked, waiting=max(waiting, 1))
            copies = find_copies(workspace, session)
        columns, sides = workspace.columns(), np.zeros(len(copies.ids), np.int64)
        for side in (1, 2):
            sides[np.isin(copies.ids, columns.id[columns.split == side])] = side
        order = np.lexsort((copies.ids, sides, copies.groups))
        ids, sides, groups = copies.ids[order], sides[order], copies.groups[order]
        sizes = np.bincount(groups)
        starts = sizes.cumsum() - sizes
        leaking = sides != sides[starts][groups]
        leaks = np.bincount(groups, leaking) > 0
        listed = {}
        for group in np.argsort(~leaks, kind="stable")[offset:][:limit].tolist():
            own = ids[starts[group] : starts[group] + sizes[group]].tolist()
            listed[group] = own if limit is None else own[:ENDS] + own[ENDS:][-ENDS:]
        images = _described(workspace, session, [key for own in listed.values() for key in own])
    return DuplicateReport(
        groups=[
            Duplicates(
                exact=bool(copies.exact[group]),
                leak=bool(leaks[group]),
                size=int(sizes[group]),
                images=[images[key] for key in own],
            )
            for group, own in listed.items()
        ],
        total=len(sizes),
        exact=int(copies.exact.sum()),
        leaked={SPLITS[side]: int((sides[leaking] == side).sum()) for side in (1, 2)},
        waiting=waiting,
    )


def _described(workspace: Workspace, session: Session, ids: list[int]) -> dict[int, Copy]:
    return {
        row.id: Copy(id=row.id, name=file.name, path=str(workspace.path(file.uri)), split=row.split)
        for row in images_by_id(session, ids)
        for file in [session.get_one(OriginalRow, row.whole_key) if row.whole_key else row]
    }
