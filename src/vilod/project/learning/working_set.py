"""The images that stage two covers: all of a small pool, and a changing part of a large one."""

import numpy as np
from sqlalchemy import select, update

from vilod.core.arrays import Bools, Ints
from vilod.core.vocabulary import OPEN
from vilod.learn.base import Needs
from vilod.project.history import chunks
from vilod.project.workspace import Workspace
from vilod.select.working_set import draw
from vilod.store import budget
from vilod.store.columns import Columns, features_code
from vilod.store.schema import ImageRow, SuggestionRow, WorkingSetRow

RENEWED = 0.1
"""The share of the working set that makes room for other images in each round."""
BUDGET_SHARE = 0.5
"""Of the cache's budget. The rest is for thumbnails, labelled images and other projects."""
FEWEST = 10


class WorkingSet:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def size(self, needs: Needs) -> int:
        """The setting, or fewer if so many images' features would not fit in the cache."""
        room = int(BUDGET_SHARE * budget.limit() / needs.bytes)
        return min(self._workspace.settings().working_set, max(room, FEWEST))

    def in_order(self, columns: Columns, needs: Needs, pool_only: bool) -> Ints:
        """The rows to index: labelled images, suggestions, the working set, held-out images."""
        with self._workspace.db.read() as session:
            this_round = self._workspace.row(session).round
            batch = session.scalars(select(SuggestionRow.image_id).filter_by(round=this_round))
            suggested = columns.among(batch.all())
        size, done = self.size(needs), columns.pool & columns.in_state("done")
        waiting = columns.pool & ~done
        if np.count_nonzero(waiting) <= size:
            members = columns.first(waiting, size)
        else:
            members = self._members(columns, needs, size, this_round)
        claim_features(self._workspace, members=columns.content[members])
        held_out = ~columns.unreadable & ~columns.in_split("pool")
        urgent = [columns.first(done), columns.first(waiting & suggested)]
        rows = np.concatenate([*urgent, members[~suggested[members]]])
        later = columns.first(held_out, size)
        self._release(columns, np.append(rows, later), size)
        return rows if pool_only else np.append(rows, later)

    def _members(self, columns: Columns, needs: Needs, size: int, this_round: int) -> Ints:
        """The stored working set, renewed if the round or its size is another by now."""
        with self._workspace.db.read() as session:
            stored = session.get(WorkingSetRow, self._workspace.id)
        eligible = columns.learnable & columns.in_state(*OPEN) & ~columns.vouched
        ids = np.frombuffer(stored.image_ids if stored else b"", "<i8")
        rows = columns.rows(ids)
        rows = rows[eligible[rows]]
        full = min(size, int(np.count_nonzero(eligible)))
        if stored and stored.round == this_round and full <= len(ids) <= size:
            return rows
        indexed = columns.features == features_code(needs.key)
        if stored is None:
            rows = columns.first(eligible & indexed, size)
        elif stored.round != this_round:
            # The oldest go. While indexing lags behind, that would only throw work away.
            lag = int(np.count_nonzero(~indexed[rows])) + full - len(rows)
            rows = rows[max(0, int(np.ceil(RENEWED * size)) - max(lag, 0)) :]
        rows = self._filled(columns, rows[-size:], eligible, size, this_round)
        with self._workspace.db.write() as session:
            packed = columns.id[rows].astype("<i8").tobytes()
            mine = self._workspace.id
            session.merge(WorkingSetRow(project_id=mine, round=this_round, image_ids=packed))
        return rows

    def _filled(
        self, columns: Columns, rows: Ints, eligible: Bools, size: int, this_round: int
    ) -> Ints:
        rng = np.random.default_rng([self._workspace.settings().seed, this_round])
        places = np.column_stack([columns.x, columns.y])
        # Images that no model has seen get their turn before any gets a second one.
        for free in (eligible & (columns.version < 0) & (columns.features == 0), eligible):
            if len(rows) < size:
                held = columns.among(columns.id[rows])
                rows = np.append(rows, draw(places, held, free & ~held, size - len(rows), rng))
        return rows

    def _release(self, columns: Columns, wanted: Ints, size: int) -> None:
        """The others keep their last pre-labels, but new models are no longer run on them."""
        others = (columns.features != 0) & ~columns.unreadable
        others[wanted] = False
        # Images that were opened lately may stay, until there are many.
        if np.count_nonzero(others) > RENEWED * size / 2:
            for ids in chunks(columns.id[others].tolist()):
                with self._workspace.db.write() as session:
                    chosen = update(ImageRow).where(ImageRow.id.in_(ids))
                    session.execute(chosen.values(indexed_for=None))


def claim_features(workspace: Workspace, members: Ints | None = None) -> None:
    """Tells all users of the cache which images this project has labelled, and works on."""
    columns = workspace.columns()
    labelled = columns.in_state("done", "draft") & ~columns.vouched
    claims = budget.Claims(workspace.cache.folder, workspace.folder)
    claims.stake("labelled", columns.content[labelled])
    if members is not None:
        claims.stake("working", members)
