"""A reviewer's word on a finished image: approved, or sent back with a comment."""

from dataclasses import replace

import numpy as np
from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session, aliased

from vilod.core import boxes as geometry
from vilod.core.errors import ConflictError, VilodError
from vilod.core.names import is_text
from vilod.core.vocabulary import ReviewVerdict
from vilod.project.classes import ClassTable
from vilod.project.history import Labelling, read_boxes, write_labels
from vilod.project.stored_boxes import Boxes, corners_of
from vilod.project.together.records import MAX_COMMENT, HandIn, SignOffQueue
from vilod.project.together.standing import finishes, sent_back_to
from vilod.project.workspace import Workspace
from vilod.store.schema import AuthorRow, ChangeRow, ImageRow, ReviewRow

KIND = "review"
SAME_OBJECT = 0.5
"""The IoU from which two boxes of one class agree."""


class SignOff:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def queue(self, labeler: str | None = None, limit: int = 100) -> SignOffQueue:
        """The images that a person finished, and that nobody has approved as they now stand."""
        review = aliased(ReviewRow)
        of_image = review.image_id == ImageRow.id
        approved = exists().where(
            of_image, review.verdict == "approved", review.revision == ImageRow.revision
        )
        comment = select(review.comment).where(of_image, review.verdict == "sent_back")
        query = select(ImageRow.id.label("image_id"), ImageRow.name, ImageRow.revision)
        query = query.join_from(ImageRow, ChangeRow).join_from(ChangeRow, AuthorRow)
        query = query.where(ChangeRow.id.in_(finishes()), ~approved)
        if labeler is not None:
            query = query.where(AuthorRow.name == labeler)
        first = query.add_columns(
            AuthorRow.name.label("labeler"),
            ChangeRow.at,
            comment.order_by(review.id.desc()).limit(1).scalar_subquery().label("comment"),
        ).order_by(ChangeRow.author_id == self._workspace.author_id, ChangeRow.id)
        with self._workspace.db.read() as session:
            return SignOffQueue(
                total=session.scalars(select(func.count()).select_from(query.subquery())).one(),
                first=[HandIn(**row) for row in session.execute(first.limit(limit)).mappings()],
            )

    def sent_back(self) -> list[int]:
        """This person's images that were sent back and wait for them, oldest first."""
        with self._workspace.db.read() as session:
            return list(session.scalars(sent_back_to(self._workspace)))

    def approve(self, image_id: int, comment: str = "", *, revision: int | None = None) -> None:
        """`revision` is the one that the reviewer saw. The approval lasts until the next change."""
        with self._workspace.db.write() as session:
            image = self._workspace.image(session, image_id)
            same = select(ReviewRow.id).filter_by(image_id=image_id, revision=image.revision)
            if revision in (None, image.revision) and session.scalar(same):
                return
            approved = self._review(session, image, "approved", comment, revision)
            aliases = ClassTable(self._workspace, session).aliases
            reviews = select(ReviewRow).filter_by(image_id=image_id).order_by(ReviewRow.id.desc())
            for first in {row.labeler_id: row for row in session.scalars(reviews)}.values():
                # Agreeing with oneself says nothing.
                if first.labeler_id != self._workspace.author_id:
                    first.matched, first.compared = agreeing(first.handed_in, approved, aliases)

    def send_back(self, image_id: int, comment: str, *, revision: int | None = None) -> None:
        """Makes the image a draft again, with its boxes. Its labeler gets it before any other."""
        if not comment.strip():
            raise VilodError("Say what the labeler should change.")
        with self._workspace.db.write() as session:
            image = self._workspace.image(session, image_id)
            done = Labelling.of(image, self._review(session, image, "sent_back", comment, revision))
            draft = replace(done, state="draft", checklist_id=None, done_round=None)
            write_labels(self._workspace, session, [(image, draft)], KIND)

    def _review(
        self,
        session: Session,
        image: ImageRow,
        verdict: ReviewVerdict,
        comment: str,
        revision: int | None,
    ) -> Boxes:
        """Records the review, and returns the boxes that it is about."""
        if len(comment) > MAX_COMMENT or not is_text(comment):
            raise VilodError(f"A comment is plain text of up to {MAX_COMMENT:,} characters.")
        if revision not in (None, image.revision):
            raise ConflictError(f"{image.name} has changed since it was shown. Look at it again.")
        finish = session.scalar(select(ChangeRow).where(ChangeRow.id.in_(finishes(image.id))))
        if finish is None:
            raise VilodError(f"{image.name} can't be reviewed, as no person has finished it.")
        boxes = read_boxes(session, [image.id])[image.id]
        others = select(ChangeRow.before).filter_by(image_id=image.id, undone=False)
        others = others.where(ChangeRow.id > finish.id, ChangeRow.author_id != finish.author_id)
        others = others.where(ChangeRow.kind.not_in(["merge", "delete"])).order_by(ChangeRow.id)
        before_others = session.scalar(others.limit(1))
        session.add(
            ReviewRow(
                image_id=image.id,
                author_id=self._workspace.author_id,
                labeler_id=finish.author_id,
                verdict=verdict,
                comment=comment.strip(),
                revision=image.revision,
                finish=finish.id,
                handed_in=before_others["boxes"] if before_others else boxes,
            )
        )
        self._workspace.touch(session, "labels")
        return boxes


def agreeing(given: Boxes, approved: Boxes, aliases: dict[int, int]) -> tuple[int, int]:
    """How many boxes of both lists have a partner in the other, and how many there are."""
    sides = [[box for box in side if not box["ignore"]] for side in (given, approved)]
    if not any(sides):
        return 2, 2  # “Nothing here” from both counts as one pair.
    ours, theirs = map(corners_of, sides)
    classes = ([aliases.get(box["class_id"], 0) for box in side] for side in sides)
    overlaps = geometry.iou(ours, theirs) * np.equal.outer(*classes)
    matches = geometry.match(overlaps, overlaps.max(axis=1, initial=0), SAME_OBJECT)
    return 2 * int((matches >= 0).sum()), len(ours) + len(theirs)
