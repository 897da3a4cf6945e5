"""“Anything missed?”: the last look at images whose objects are all settled."""

from collections.abc import Sequence

from sqlalchemy import Select, exists, func, select, update
from sqlalchemy.orm import Session, aliased

from vilod.core.errors import VilodError
from vilod.project import bulk
from vilod.project.classes import ClassTable
from vilod.project.history import Labelling, read_boxes, write_labels
from vilod.project.mapping.map_records import BulkChange, Revision
from vilod.project.records import Box, ImageCard
from vilod.project.reviewing.objects import Objects
from vilod.project.reviewing.review_records import MAX_PAGE, WholeImage, WholePage
from vilod.project.workspace import Workspace
from vilod.store.schema import BoxRow, ImageRow, ObjectRow, SearchRow


class Finishing:
    def __init__(self, workspace: Workspace, objects: Objects) -> None:
        self._workspace = workspace
        self._objects = objects

    def page(self, offset: int = 0, limit: int = 12, *, held_back: bool = False) -> WholePage:
        """Searched images with no open object of any class left. Those with boxes come first."""
        if offset < 0 or not 1 <= limit <= MAX_PAGE:
            raise VilodError(f"A page holds 1 to {MAX_PAGE} images, from an offset of 0 or more.")
        boxed = exists().where(BoxRow.image_id == ImageRow.id)
        query = self._settled().where(SearchRow.held_back == held_back)
        query = query.order_by(boxed.desc(), ImageRow.id).offset(offset).limit(limit)
        with self._workspace.db.read() as session:
            images = session.scalars(query).all()
            ids = [image.id for image in images]
            boxes = read_boxes(session, ids)
            unclassed = select(ObjectRow.image_id, func.count()).filter_by(verdict="open")
            unclassed = unclassed.where(ObjectRow.image_id.in_(ids)).group_by(ObjectRow.image_id)
            other = dict(session.execute(unclassed).all())
            total = self.counts(session).get(held_back, 0)
        shown = [
            WholeImage(
                **{
                    key: getattr(image, key)
                    for key in ("id", "revision", "name", "width", "height")
                },
                boxes=[Box.stored(box) for box in boxes[image.id]],
                other=other.get(image.id, 0),
            )
            for image in images
        ]
        return WholePage(total=total, images=shown)

    def counts(self, session: Session) -> dict[bool, int]:
        """How many images wait, by whether they are held back."""
        query = self._settled().with_only_columns(
            SearchRow.held_back, func.count(), maintain_column_froms=True
        )
        return dict(session.execute(query.group_by(SearchRow.held_back)).all())

    def finish(self, seen: Sequence[Revision | WholeImage | ImageCard]) -> BulkChange:
        """Marks images done with the boxes that they show. `bulk.undo` takes it back.

        An image that has changed since it was seen, or has an open object again, is left.
        """
        if len(seen) > MAX_PAGE:
            raise VilodError(f"At most {MAX_PAGE} images can be finished at once.")
        revisions = {entry.id: entry.revision for entry in seen}
        with self._workspace.db.write() as session:
            found = session.scalars(self._settled().where(ImageRow.id.in_(revisions)))
            images = [image for image in found if image.revision == revisions[image.id]]
            boxes = read_boxes(session, [image.id for image in images])
            table = ClassTable(self._workspace, session)
            checklist, this_round = table.checklist(table.names), self._workspace.row(session).round
            accepted = {"origin": "accepted", "author_id": self._workspace.author_id}
            changes = []
            for image in images:
                kept = [b | accepted if b["origin"] == "model" else b for b in boxes[image.id]]
                changes.append((image, Labelling("done", checklist, this_round, kept)))
            write_labels(self._workspace, session, changes, bulk.KIND)
        return bulk.report(images, len(revisions))

    def hold_back(self, image_ids: Sequence[int], held: bool = True) -> None:
        """Sets images aside for the editor, as something in them was missed."""
        if len(image_ids) > MAX_PAGE:
            raise VilodError(f"At most {MAX_PAGE} images can be held back at once.")
        with self._workspace.db.write() as session:
            chosen = update(SearchRow).where(SearchRow.image_id.in_(image_ids))
            session.execute(chosen.values(held_back=held))
            self._workspace.touch(session, "objects")

    def _settled(self) -> Select[ImageRow]:
        waiting = select(ObjectRow.image_id).filter_by(verdict="open")
        waiting = waiting.where(ObjectRow.class_id.is_not(None))
        # Said twice, or SQLite starts from the images, and walks all of them.
        searched = select(aliased(SearchRow).image_id)
        query = select(ImageRow).join(SearchRow).where(ImageRow.id.in_(searched))
        return query.where(self._objects.searchable(), ImageRow.id.not_in(waiting))
