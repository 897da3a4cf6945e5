"""Keeping the columns in step with the tables, by reading only the rows that have changed."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from sqlalchemy import ColumnElement, case, func, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from vilod.core.arrays import Ints
from vilod.core.collector import collector_paused
from vilod.disk.replacing import replacing
from vilod.store.cache import pack, unpack
from vilod.store.columns import SPLITS, STATES, Columns, contents, features_code
from vilod.store.database import Database
from vilod.store.schema import BoxRow, ImageRow, PointRow, PredictionRow, ProjectRow
from vilod.store.schema.stamps import same_stamps

FILE_NAME = ".columns"
CHUNK = 5_000
WORTH_SAVING = 10_000
"""Changed rows from which a new process reads the file faster than the tables."""
STAMPED = (
    (ImageRow.id, ImageRow.stamp),
    (PointRow.image_id, PointRow.stamp),
    (PredictionRow.image_id, PredictionRow.stamp),
)
MARKS = select(
    ProjectRow.epoch,
    *(select(func.coalesce(func.max(stamp), 0)).scalar_subquery() for _, stamp in STAMPED),
)
SOURCES = {
    "id": ImageRow.id,
    "content": ImageRow.digest,
    "split": case({name: code for code, name in enumerate(SPLITS)}, value=ImageRow.split),
    "state": case({name: code for code, name in enumerate(STATES)}, value=ImageRow.state),
    "vouched": ImageRow.vouched,
    "kept": ImageRow.kept.is_not(None),
    "unreadable": ImageRow.problem.is_not(None),
    "tile": ImageRow.whole_key.is_not(None),
    "checklist": func.coalesce(ImageRow.checklist_id, 0),
    "features": ImageRow.indexed_for,
    "embedded": PointRow.image_id.is_not(None),
    "x": PointRow.x,
    "y": PointRow.y,
    "cluster": func.coalesce(PointRow.cluster, -1),
    "version": func.coalesce(PredictionRow.model_version, -1),
    "confidence": PredictionRow.confidence,
    "predicted": func.coalesce(PredictionRow.class_id, 0),
    "best": case((PredictionRow.confidence == 0, PredictionRow.detections)),
}
Marks = tuple[int, ...]
"""The project's epoch, and the highest stamp in each table."""


class Mirror:
    """The tables hold the truth. The file in `folder` only spares a new process reading them."""

    def __init__(self, db: Database, folder: Path) -> None:
        self._db, self._file = db, folder / FILE_NAME
        self._lock = threading.Lock()
        self._columns = Columns.of({})
        self._marks: Marks = ()
        self._unsaved = 0

    def read(self) -> Columns:
        """As of the last commit. While nothing changes, it is the same object."""
        with self._lock, self._db.read() as session:
            now = tuple(session.execute(MARKS).one())
            if now != self._marks:
                self._catch_up(session, now)
            return self._columns

    def _catch_up(self, session: Session, now: Marks) -> None:
        changed = _changed(session, self._marks, now, WORTH_SAVING)
        if changed is None:
            self._load(now)
            changed = _changed(session, self._marks, now, max(len(self._columns) // 2, CHUNK))
        if changed is None:
            self._columns = _read_all(session)
            self._unsaved = len(self._columns)
        else:
            self._read_again(session, changed)
            if now[0] != self._marks[0]:
                self._follow_removals(session)
        self._marks = now
        if self._unsaved >= WORTH_SAVING:
            self._save()

    def _read_again(self, session: Session, ids: Sequence[int]) -> None:
        chunks = (ids[start : start + CHUNK] for start in range(0, len(ids), CHUNK))
        parts = [_read(session, ImageRow.id.in_(chunk)) for chunk in chunks]
        self._columns = self._columns.updated(_joined(parts))
        self._unsaved += len(ids)

    def _follow_removals(self, session: Session) -> None:
        gone = _gone(session, ImageRow.id, self._columns.id)
        if len(gone):
            left = ~self._columns.among(gone)
            self._columns = Columns(**{k: v[left] for k, v in self._columns.arrays().items()})
        columns = self._columns
        emptied = np.union1d(
            _gone(session, PointRow.image_id, columns.id[columns.embedded]),
            _gone(session, PredictionRow.image_id, columns.id[columns.version >= 0]),
        )
        self._read_again(session, emptied.tolist())
        self._unsaved += len(columns)  # Finding them took a look at all ids.

    def _load(self, now: Marks) -> None:
        """Takes the file's columns, if they are of these tables and no older than its own."""
        with suppress(OSError, KeyError):
            arrays = unpack(self._file.read_bytes()) or {}
            marks = arrays.pop("marks").tolist()
            whole = set(arrays) == set(Columns.of({}).arrays())
            older = _precedes(self._marks, now) and not _precedes(self._marks, marks)
            if whole and _precedes(marks, now) and not older:
                self._columns, self._marks, self._unsaved = Columns(**arrays), tuple(marks), 0

    def _save(self) -> None:
        arrays, self._unsaved = self._columns.arrays(), 0
        marks = np.array(self._marks, np.int64)
        # On a full disk, the next process reads the tables.
        with suppress(OSError), replacing(self._file, durable=False) as partial:
            partial.write_bytes(pack(arrays | {"marks": marks}))


def _precedes(then: Sequence[int], now: Sequence[int]) -> bool:
    if not then or not same_stamps(then[0], now[0]):
        return False
    return all(a <= b for a, b in zip(then, now, strict=True))


def _gone(session: Session, key: InstrumentedAttribute[int], known: Ints) -> Ints:
    """Of the known ids, which are all of the table's and maybe more, those that it lacks."""
    if session.scalar(select(func.count()).select_from(key.class_)) == len(known):
        return known[:0]
    present = np.fromiter(session.connection().scalars(select(key)), np.int64)
    return known[~np.isin(known, present)]


def _changed(session: Session, then: Marks, now: Marks, most: int) -> list[int] | None:
    """The images with a newer stamp. None if there are more than `most`, or nobody can tell."""
    if not _precedes(then, now):
        return None
    found: set[int] = set()
    for (key, stamp), old, new in zip(STAMPED, then[1:], now[1:], strict=True):
        if new > old:
            found.update(session.scalars(select(key).where(stamp > old).limit(most + 1)))
        if len(found) > most:
            return None
    return sorted(found)


def _read_all(session: Session) -> Columns:
    last = session.scalar(select(func.max(ImageRow.id))) or 0
    spans = (ImageRow.id.between(start, start + CHUNK - 1) for start in range(0, last + 1, CHUNK))
    with collector_paused():
        return _joined([_read(session, span) for span in spans])


def _read(session: Session, chosen: ColumnElement[bool]) -> Columns:
    query = select(*SOURCES.values()).select_from(ImageRow).outerjoin(PointRow)
    query = query.outerjoin(PredictionRow).where(chosen).order_by(ImageRow.id)
    rows = session.connection().execute(query).all()
    if not rows:
        return Columns.of({})
    values: dict[str, Any] = dict(zip(SOURCES, zip(*rows, strict=True), strict=True))
    codes = {key: features_code(key) for key in set(values["features"])}
    values["features"] = [codes[key] for key in values["features"]]
    values["content"] = contents(values["content"])
    values["best"] = [
        safetensors.numpy.load(blob)["scores"].max(initial=0) if blob else 1
        for blob in values["best"]
    ]
    values["boxes"], values["drawn"] = _boxes(session, chosen, np.array(values["id"]))
    return Columns.of(values)


def _boxes(session: Session, chosen: ColumnElement[bool], ids: Ints) -> tuple[Ints, Ints]:
    groups = BoxRow.image_id, BoxRow.class_id
    query = select(*groups, func.count()).join(ImageRow).where(chosen).group_by(*groups)
    found = session.connection().execute(query.order_by(func.count(), BoxRow.class_id.desc()))
    counted = list(map(tuple, found))
    owners, classes, counts = np.array(counted, np.int64).reshape(-1, 3).T
    rows, drawn = np.searchsorted(ids, owners), np.zeros(len(ids), np.int64)
    drawn[rows] = classes  # An image's last group is its commonest.
    return np.bincount(rows, counts, len(ids)).astype(np.int64), drawn


def _joined(parts: Sequence[Columns]) -> Columns:
    arrays = [part.arrays() for part in (Columns.of({}), *parts)]
    return Columns(**{name: np.concatenate([each[name] for each in arrays]) for name in arrays[0]})
