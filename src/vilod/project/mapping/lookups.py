"""What only some filters need. It is read when first asked for, and then only as it changes."""

import threading
from collections.abc import Collection
from weakref import WeakKeyDictionary

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vilod.core.arrays import Floats, Ints
from vilod.core.collector import collector_paused
from vilod.project.history import CHUNK
from vilod.project.learning.stored_detections import unpack_detections
from vilod.project.workspace import Workspace
from vilod.store.columns import Columns
from vilod.store.database import Database
from vilod.store.schema import BoxRow, ImageRow, PredictionRow

END = b"\xff"
"""Ends a name. No UTF-8 holds this byte."""
SCANNED = 2**22


class Names:
    """All names as one array of bytes."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._epoch, self._stamp = -1, -1
        self._forget()

    def _forget(self) -> None:
        self._ids: Ints = np.empty(0, np.int64)
        self._ends: Ints = np.empty(0, np.int64)
        self._letters: Ints = np.empty(0, np.uint8)

    def containing(self, workspace: Workspace, part: str) -> Ints:
        """The ids of the images with this in their name, in any case."""
        first, *others = part.casefold().encode()
        with self._lock:
            with workspace.db.read() as session, collector_paused():
                self._catch_up(session, workspace.row(session).epoch)
            letters, found = self._letters, np.zeros(len(self._ids), bool)
            for start in range(0, len(letters), SCANNED):
                hits = start + np.flatnonzero(letters[start : start + SCANNED] == first)
                for letter in others:
                    hits = hits[letters[hits + 1] == letter] + 1
                found[np.searchsorted(self._ends, hits)] = True
            return self._ids[found]

    def _catch_up(self, session: Session, epoch: int) -> None:
        if epoch != self._epoch or self._any_renamed(session):
            self._forget()
        query = select(ImageRow.id, ImageRow.name).order_by(ImageRow.id)
        query = query.where(ImageRow.id > int(self._ids.max(initial=0)))
        found = session.connection().execute(query.execution_options(yield_per=CHUNK))
        ids, letters = [self._ids], [self._letters]
        for rows in found.partitions():
            keys, names = zip(*rows, strict=True)
            ids.append(np.array(keys))
            letters.append(np.frombuffer(b"".join(map(_spelled, names)), np.uint8))
        if len(ids) > 1:
            self._ids, self._letters = np.concatenate(ids), np.concatenate(letters)
            self._ends = np.flatnonzero(self._letters == END[0])
        self._epoch, self._stamp = epoch, session.scalar(select(func.max(ImageRow.stamp))) or 0

    def _any_renamed(self, session: Session) -> bool:
        changed = select(ImageRow.id, ImageRow.name).where(ImageRow.stamp > self._stamp)
        for key, name in session.connection().execute(changed):
            if (row := self._ids.searchsorted(key)) < len(self._ids):
                start = self._ends[row - 1] + 1 if row else 0
                if self._letters[start : self._ends[row] + 1].tobytes() != _spelled(name):
                    return True
        return False


def _spelled(name: str) -> bytes:
    return name.casefold().encode() + END


class _Entries:
    """Rows of image, class and score, of which an image's are replaced together."""

    KIND = np.dtype([("image", np.int64), ("class", np.int32), ("score", np.float32)])

    def __init__(self) -> None:
        self.rows, self.stamp = np.empty(0, self.KIND), -1

    def replace(self, image_ids: Ints, new: list[np.ndarray], stamp: int) -> None:
        kept = self.rows[~np.isin(self.rows["image"], image_ids)]
        self.rows, self.stamp = np.concatenate([kept, *new]), stamp

    def of(self, class_ids: Collection[int]) -> tuple[Ints, Floats]:
        rows = self.rows[np.isin(self.rows["class"], list(class_ids))]
        return rows["image"], rows["score"]


class Holdings:
    """The classes in each image. A class that was merged since may be under either id."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._epoch: int | None = None
        self._drawn, self._detected = _Entries(), _Entries()

    def drawn(self, workspace: Workspace, class_ids: Collection[int], *, ignored: bool) -> Ints:
        """The images with a box of one of these classes. With `ignored`, such boxes count too."""
        with self._lock, workspace.db.read() as session:
            self._follow_epoch(workspace, session)
            known = self._drawn
            if (stamp := session.scalar(select(func.max(ImageRow.stamp))) or 0) > known.stamp:
                changed = select(ImageRow.id).where(ImageRow.stamp > known.stamp)
                query = select(BoxRow.image_id, BoxRow.class_id, ~BoxRow.ignore).distinct()
                if known.stamp >= 0:
                    query = query.where(BoxRow.image_id.in_(changed))
                found = session.connection().execute(query)
                new = np.fromiter(map(tuple, found), known.KIND)
                stale = np.fromiter(session.scalars(changed) if len(known.rows) else (), np.int64)
                known.replace(stale, [new], stamp)
            image_ids, counted = known.of(class_ids)
        return image_ids if ignored else image_ids[counted > 0]

    def best_scores(
        self, workspace: Workspace, columns: Columns, class_ids: Collection[int]
    ) -> Floats:
        """Each image's highest score for one of these classes; -1 without a detection."""
        with self._lock, workspace.db.read() as session:
            self._follow_epoch(workspace, session)
            known = self._detected
            if (stamp := session.scalar(select(func.max(PredictionRow.stamp))) or 0) > known.stamp:
                query = select(PredictionRow.image_id, PredictionRow.detections)
                query = query.where(PredictionRow.stamp > known.stamp)
                found = session.connection().execute(query.execution_options(yield_per=CHUNK))
                stale, new = [], []
                for rows in found.partitions():
                    stale += [key for key, _ in rows]
                    pairs = [(key, *pair) for key, blob in rows for pair in _best(blob).items()]
                    new.append(np.array(pairs, known.KIND))
                known.replace(np.array(stale), new, stamp)
            image_ids, scores = known.of(class_ids)
        best, present = np.full(len(columns), -1, np.float32), np.isin(image_ids, columns.id)
        np.maximum.at(best, columns.rows(image_ids[present]), scores[present])
        return best

    def _follow_epoch(self, workspace: Workspace, session: Session) -> None:
        if (epoch := workspace.row(session).epoch) != self._epoch:
            self._epoch, self._drawn, self._detected = epoch, _Entries(), _Entries()


def _best(blob: bytes) -> dict[int, float]:
    found, class_ids = unpack_detections(blob)
    order = found.scores.argsort()
    pairs = class_ids[found.classes[order]].tolist(), found.scores[order].tolist()
    return dict(zip(*pairs, strict=True))


# By database, which a project shares with its twins that act as other people.
_names: WeakKeyDictionary[Database, Names] = WeakKeyDictionary()
_holdings: WeakKeyDictionary[Database, Holdings] = WeakKeyDictionary()


def names_in(workspace: Workspace) -> Names:
    return _names.setdefault(workspace.db, Names())


def holdings_in(workspace: Workspace) -> Holdings:
    return _holdings.setdefault(workspace.db, Holdings())
