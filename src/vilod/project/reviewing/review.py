"""The objects as a person pages through them."""

from collections import Counter
from typing import Any

import numpy as np
from sqlalchemy import Select, UnaryExpression, func, select
from sqlalchemy.orm import Session

from vilod.core.errors import NotFoundError, VilodError
from vilod.project.class_list import Classes
from vilod.project.classes import ClassTable
from vilod.project.history import chunks
from vilod.project.learning.stored_detections import in_classes_of_today
from vilod.project.reviewing.finishing import Finishing
from vilod.project.reviewing.objects import Found, Objects
from vilod.project.reviewing.review_records import (
    Collected,
    ObjectCard,
    ObjectPage,
    ObjectQuery,
    Order,
    ReviewSummary,
)
from vilod.project.workspace import Workspace
from vilod.store.schema import BoxRow, ImageRow, ObjectRow, PredictionRow

MAX_COLLECTED = 10_000
"""Images at a time. Each of their objects is cut out and embedded."""
ORDERS: dict[Order, UnaryExpression[Any]] = {
    "doubt": ObjectRow.doubt.desc(),
    "certainty": ObjectRow.doubt.asc(),
    "similarity": ObjectRow.similarity.desc().nulls_last(),
}


class Review:
    def __init__(self, workspace: Workspace, objects: Objects, finishing: Finishing) -> None:
        self._workspace = workspace
        self._objects = objects
        self._finishing = finishing

    def collect(self) -> Collected:
        """Makes objects of the pre-labels that there are, in place of earlier open ones.

        Images that already hold a model's labels are left alone.
        """
        classes = Classes(self._workspace).all()
        if all(known.threshold is None for known in classes):
            raise VilodError(
                "There is no model yet. Finish a few images, or find objects by words."
            )
        limits = np.array([np.inf if c.threshold is None else c.threshold for c in classes])
        class_ids = np.array([known.id for known in classes])
        columns, found = self._workspace.columns(), {}
        with self._workspace.db.read() as session:
            labelled = session.scalars(select(BoxRow.image_id).filter_by(origin="model")).all()
            wanted = columns.among(self._objects.searchable_ids()) & ~columns.among(labelled)
            seen = columns.id[wanted & (columns.version >= 0)]
            table = ClassTable(self._workspace, session)
            query = select(PredictionRow.image_id, PredictionRow.detections)
            for ids in chunks(seen[:MAX_COLLECTED].tolist()):
                for image_id, blob in session.execute(query.where(PredictionRow.image_id.in_(ids))):
                    shown = in_classes_of_today(blob, table).above(limits)
                    found[image_id] = Found(shown.boxes, shown.scores, class_ids[shown.classes])
        added = self._objects.add(found, "model", replace=True)
        waiting, left = int(wanted.sum()) - len(seen), len(seen[MAX_COLLECTED:])
        return Collected(objects=added, images=len(found), waiting=waiting, left=left)

    def summary(self) -> ReviewSummary:
        groups = ObjectRow.verdict, ObjectRow.class_id
        query = self._shown().with_only_columns(*groups, func.count()).group_by(*groups)
        with self._workspace.db.read() as session:
            rows = session.execute(query).all()
            images = self._finishing.counts(session)
        by_class = {class_id: count for verdict, class_id, count in rows if verdict == "open"}
        totals: Counter[str] = Counter()
        for verdict, _, count in rows:
            totals[verdict] += count
        return ReviewSummary(
            open={key: count for key, count in by_class.items() if key is not None},
            other=by_class.get(None, 0),
            accepted=totals["accepted"],
            rejected=totals["rejected"],
            unsure=totals["unsure"],
            ready=images.get(False, 0),
            held_back=images.get(True, 0),
        )

    def page(self, wanted: ObjectQuery | None = None) -> ObjectPage:
        """Objects of images that are not finished, class by class."""
        wanted = wanted or ObjectQuery()
        query = self._shown().where(ObjectRow.verdict == wanted.verdict)
        with self._workspace.db.read() as session:
            if wanted.ids is not None:
                there = set(session.scalars(query.where(ObjectRow.id.in_(wanted.ids))))
                ids = [key for key in dict.fromkeys(wanted.ids) if key in there]
                total, ids = len(ids), ids[wanted.offset : wanted.offset + wanted.limit]
            else:
                if wanted.other:
                    query = query.where(ObjectRow.class_id.is_(None))
                elif wanted.class_id is not None:
                    class_id = ClassTable(self._workspace, session).row(wanted.class_id).id
                    query = query.where(ObjectRow.class_id == class_id)
                elif wanted.verdict == "open":
                    query = query.where(ObjectRow.class_id.is_not(None))
                total = session.scalar(query.with_only_columns(func.count())) or 0
                order = ObjectRow.class_id, ORDERS[wanted.order], ObjectRow.doubt, ObjectRow.id
                query = query.order_by(*order).offset(wanted.offset).limit(wanted.limit)
                ids = list(session.scalars(query))
            return ObjectPage(total=total, objects=_cards(session, ids))

    def card(self, object_id: int) -> ObjectCard:
        with self._workspace.db.read() as session:
            if session.get(ObjectRow, object_id) is None:
                raise NotFoundError(f"The project has no object {object_id}.")
            return _cards(session, [object_id])[0]

    def _shown(self) -> Select[int]:
        query = select(ObjectRow.id).select_from(ObjectRow).join(ImageRow)
        return query.where(self._objects.searchable())


def _cards(session: Session, ids: list[int]) -> list[ObjectCard]:
    query = select(ObjectRow.__table__, ImageRow.name.label("image")).join(ImageRow)
    rows = {row.id: row for row in session.execute(query.where(ObjectRow.id.in_(ids)))}
    return [ObjectCard.model_validate(rows[key], from_attributes=True) for key in ids]
