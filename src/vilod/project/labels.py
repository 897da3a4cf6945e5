"""Reading and editing an image's labels."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from vilod.core.errors import ConflictError, VilodError
from vilod.core.vocabulary import OPEN
from vilod.models.frozen import VERSION
from vilod.project.classes import ClassTable
from vilod.project.data.originals import frame_source, tile_source
from vilod.project.history import BOOKKEEPING, Labelling, chunks, read_boxes, write_labels
from vilod.project.learning.stored_detections import unpack_detections
from vilod.project.mapping.lookups import holdings_in
from vilod.project.records import Box, Edit, ImageCard, Proposal
from vilod.project.stored_boxes import SIDES, corners
from vilod.project.together.standing import remarks, require_free
from vilod.project.workspace import Workspace
from vilod.store.schema import ChangeRow, ImageRow, LeaseRow, ObjectRow, PredictionRow

SHOWN_SCORE = 0.02
"""Detections below this score are left out of a card."""


class Labels:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def card(self, image_id: int) -> ImageCard:
        return self.cards([image_id])[0]

    def cards(self, image_ids: Sequence[int] | None = None) -> list[ImageCard]:
        """These images in this order, or all of them."""
        with self._workspace.db.read() as session:
            if image_ids is None:
                every = select(ImageRow.id).filter_by(project_id=self._workspace.id)
                image_ids = session.scalars(every.order_by(ImageRow.id)).all()
            return [card for part in chunks(image_ids) for card in self._cards(session, part)]

    def proposals(self, image_id: int) -> list[Proposal]:
        """The general detector's boxes, best first. Empty until the image is indexed."""
        with self._workspace.db.read() as session:
            image = self._workspace.image(session, image_id)
            own = self._workspace.row(session).detector.get("key")
        # Any DETR's will do, which spares the server finding and hashing the weights.
        cache = self._workspace.cache
        for kind in cache.kinds(f"own-{own}-proposals-" if own else f"proposals-v{VERSION}-"):
            if found := cache.read(kind, image.digest):
                boxes = found["boxes"] * ([image.width, image.height] * 2)
                rows = zip(boxes.tolist(), found["objectness"].tolist(), strict=True)
                return [Proposal(x1=a, y1=b, x2=c, y2=d, score=s) for (a, b, c, d), s in rows]
        return []

    def save(self, image_id: int, edit: Edit) -> ImageCard:
        """Replaces an image's labels. They are on disk when this returns."""
        with self._workspace.db.write() as session:
            image = self._workspace.image(session, image_id)
            table = ClassTable(self._workspace, session)
            old = Labelling.of(image, read_boxes(session, [image_id])[image_id])
            done = edit.state == "done"
            this_round = self._workspace.row(session).round
            done_round = old.done_round if old.state == "done" else this_round
            new = Labelling(
                state="draft" if edit.state == "unlabeled" and edit.boxes else edit.state,
                checklist_id=table.checklist(table.names) if done else None,
                done_round=done_round if done else None,
                boxes=self._stored_boxes(image, edit, old, table),
            )
            # An edit that is sent twice, after a lost answer, is no conflict.
            if new != old:
                if edit.revision not in (None, image.revision):
                    raise ConflictError(f"{image.name} was changed elsewhere since it was opened.")
                require_free(self._workspace, session, image)
                write_labels(self._workspace, session, [(image, new)], "edit")
                if new.state not in (*OPEN, old.state):
                    session.execute(delete(LeaseRow).filter_by(image_id=image_id))
            return self._cards(session, [image_id])[0]

    def undo(self, image_id: int) -> ImageCard:
        """Takes back the image's latest edit or import that still stands."""
        with self._workspace.db.write() as session:
            image = self._workspace.image(session, image_id)
            standing = select(ChangeRow).filter_by(image_id=image_id, undone=False)
            standing = standing.where(ChangeRow.kind.not_in(BOOKKEEPING))
            change = session.scalar(standing.order_by(ChangeRow.id.desc()).limit(1))
            if change is None:
                raise VilodError(f"{image.name} has no change to undo.")
            require_free(self._workspace, session, image)
            change.undone = True
            table = ClassTable(self._workspace, session)
            boxes = table.today(change.before["boxes"])
            before = replace(Labelling(**change.before), boxes=boxes)
            write_labels(self._workspace, session, [(image, before)], "undo")
            return self._cards(session, [image_id])[0]

    def to_recheck(self, limit: int | None = None) -> list[int]:
        """Done images that were not checked for every class, those likeliest to hold one first."""
        columns, holdings = self._workspace.columns(), holdings_in(self._workspace)
        with self._workspace.db.read() as session:
            table = ClassTable(self._workspace, session)
            unchecked, aliases = table.unchecked(), table.aliases
        lacking, likelihood = np.zeros(len(columns), bool), np.zeros(len(columns))
        for class_id in set().union(*unchecked.values()):
            checklists = [key for key, missing in unchecked.items() if class_id in missing]
            open_to = columns.in_state("done") & np.isin(columns.checklist, checklists)
            if open_to.any():
                same = [key for key, today in aliases.items() if today == class_id]
                best = holdings.best_scores(self._workspace, columns, same)
                lacking |= open_to
                likelihood = np.maximum(likelihood, best * open_to)
        order = np.argsort(-likelihood[lacking], kind="stable")[:limit]
        return columns.id[lacking][order].tolist()

    def _stored_boxes(
        self, image: ImageRow, edit: Edit, old: Labelling, table: ClassTable
    ) -> list[dict[str, Any]]:
        # A box that is left as it was keeps its author.
        authors = {(box["class_id"], corners(box)): box["author_id"] for box in old.boxes}
        stored = []
        # An editor that was open when a class was deleted must still get the rest saved.
        for box in (b for b in edit.boxes if edit.revision is None or table.lives(b.class_id)):
            x1, x2 = sorted(min(max(x, 0.0), image.width) for x in (box.x1, box.x2))
            y1, y2 = sorted(min(max(y, 0.0), image.height) for y in (box.y1, box.y2))
            if x1 == x2 or y1 == y2:
                raise VilodError(f"A box in {image.name} has no area inside the image.")
            row = box.model_dump() | {"x1": x1, "y1": y1, "x2": x2, "y2": y2}
            row["class_id"] = table.row(box.class_id).id
            row["author_id"] = authors.get(
                (row["class_id"], corners(row)), self._workspace.author_id
            )
            if edit.state == "done" and box.origin == "model":
                row |= {"origin": "accepted", "author_id": self._workspace.author_id}
            stored.append(row)
        return stored

    def _cards(self, session: Session, image_ids: Sequence[int]) -> list[ImageCard]:
        table = ClassTable(self._workspace, session)
        unchecked = table.unchecked()
        boxes = read_boxes(session, image_ids)
        query = select(ImageRow, PredictionRow).outerjoin(PredictionRow)
        rows = {row[0].id: row for row in session.execute(query.where(ImageRow.id.in_(image_ids)))}
        pending = _pending(session, image_ids)
        sent_back = remarks(session, image_ids)
        cards = []
        for image_id in image_ids:
            image = self._workspace.image(session, image_id)
            prediction = rows[image_id][1]
            cards.append(
                ImageCard(
                    id=image.id,
                    name=image.name,
                    path=str(self._workspace.path(image.uri)),
                    width=image.width,
                    height=image.height,
                    split=image.split,
                    state=image.state,
                    revision=image.revision,
                    problem=image.problem,
                    boxes=[Box.stored(box) for box in boxes[image_id]],
                    unchecked=unchecked.get(image.checklist_id or 0, []),
                    predictions=_predicted(prediction, table) if prediction else [],
                    model_version=prediction.model_version if prediction else None,
                    pending=pending[image_id],
                    vouched=image.vouched,
                    frame=frame_source(self._workspace, session, image),
                    tile=tile_source(self._workspace, session, image),
                    sent_back=sent_back.get(image_id),
                    kept=image.kept,
                )
            )
        return cards


def _pending(session: Session, image_ids: Sequence[int]) -> dict[int, list[Box]]:
    edited = select(ChangeRow.image_id).filter_by(kind="edit", undone=False)
    edited = edited.where(ChangeRow.image_id.in_(image_ids))
    query = select(ObjectRow).filter_by(verdict="open").join(ImageRow).filter_by(state="draft")
    query = query.where(ImageRow.id.in_(image_ids), ImageRow.id.not_in(edited), ~ImageRow.vouched)
    found: dict[int, list[Box]] = defaultdict(list)
    for row in session.scalars(query.where(ObjectRow.class_id.is_not(None))):
        values = {key: getattr(row, key) for key in (*SIDES, "class_id", "score")}
        found[row.image_id].append(Box(**values, origin="model"))
    return found


def _predicted(prediction: PredictionRow, table: ClassTable) -> list[Box]:
    found, known = unpack_detections(prediction.detections)
    class_ids = known[found.classes].tolist()
    rows = zip(found.boxes.tolist(), class_ids, found.scores.tolist(), strict=True)
    return [
        Box(class_id=table.row(key).id, x1=x1, y1=y1, x2=x2, y2=y2, origin="model", score=score)
        for (x1, y1, x2, y2), key, score in rows
        if score >= SHOWN_SCORE
    ]
