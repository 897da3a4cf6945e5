"""This round: what was labelled in it, and when it is over."""

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from vilod.core.errors import VilodError
from vilod.project.choosing.suggestions import Suggestions
from vilod.project.classes import ClassTable
from vilod.project.labels import Labels
from vilod.project.learning.reports import Balance, Round
from vilod.project.mapping.map_records import PAGE
from vilod.project.records import Edit, ImageCard
from vilod.project.workspace import Workspace
from vilod.store.schema import BoxRow, ChangeRow, ImageRow


class Rounds:
    def __init__(self, workspace: Workspace, labels: Labels, suggestions: Suggestions) -> None:
        self._workspace = workspace
        self._labels = labels
        self._suggestions = suggestions
        self._done = (ImageRow.split == "pool") & (ImageRow.state == "done")

    def current(self) -> Round:
        settings = self._workspace.settings()
        with self._workspace.db.read() as session:
            now = self._now(session)
            finished = select(ImageRow.id).join(ChangeRow).where(self._done, now)
            finished = finished.group_by(ImageRow.id).order_by(func.max(ChangeRow.id).desc())
            boxes = select(BoxRow.class_id, func.count().filter(~now), func.count().filter(now))
            boxes = boxes.join(ImageRow).where(self._done, ~BoxRow.ignore).group_by(BoxRow.class_id)
            counts = {key: (earlier, current) for key, earlier, current in session.execute(boxes)}
            return Round(
                number=self._workspace.row(session).round,
                budget=settings.batch_size,
                auto_train=settings.auto_train,
                done=self._finished(session),
                image_ids=list(session.scalars(finished.limit(PAGE))),
                balance=[
                    Balance(class_id=key, earlier=earlier, current=current)
                    for key in ClassTable(self._workspace, session).names
                    for earlier, current in [counts.get(key, (0, 0))]
                ],
            )

    def budget_is_met(self) -> bool:
        with self._workspace.db.read() as session:
            return self._finished(session) >= self._workspace.settings().batch_size

    def top_up(self) -> None:
        """Suggests as many images as the budget has room for, within this round."""
        now = self.current()
        room = max(1, now.budget - now.done)
        self._suggestions.top_up(room)

    def take_back(self, image_id: int) -> ImageCard:
        """Puts a done image back among those to label. A person's boxes stay, as a draft."""
        card = self._labels.card(image_id)
        if card.state != "done":
            raise VilodError(f"{card.name} is not done, so there is no label to undo.")
        edit = Edit(state="unlabeled", revision=card.revision)
        if any(box.origin != "accepted" for box in card.boxes):
            edit = Edit(state="draft", boxes=card.boxes, revision=card.revision)
        return self._labels.save(image_id, edit)

    def _finished(self, session: Session) -> int:
        query = select(func.count(ImageRow.id)).where(self._done, self._now(session))
        return session.scalars(query).one()

    def _now(self, session: Session) -> ColumnElement[bool]:
        return ImageRow.done_round.is_not_distinct_from(self._workspace.row(session).round)
