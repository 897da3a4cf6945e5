"""A bulk action on a selection of any size, a page at a time."""

from sqlalchemy import func, select

from vilod.project.bulk import KIND, Bulk, Verdict
from vilod.project.history import last_change
from vilod.project.mapping.browsing import Browsing
from vilod.project.mapping.map_records import PAGE, BulkPart, ImageFilter, Revision, Span
from vilod.project.workspace import Workspace
from vilod.store.schema import ChangeRow, ImageRow


class Sweep:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._bulk = Bulk(workspace)

    def mark(self, wanted: ImageFilter, verdict: Verdict, after: int = 0) -> BulkPart:
        """`Bulk.mark`, for the next page of the images that meet a filter."""
        ids = Browsing(self._workspace).ids(wanted)
        ids = ids[ids > after]
        before = self._latest_change()
        change = self._bulk.mark(ids[:PAGE].tolist(), verdict)
        return BulkPart(
            changed=len(change.changed),
            left=change.left,
            span=Span(after=before, last=self._latest_change()),
            after=int(ids[PAGE - 1]) if len(ids) > PAGE else None,
        )

    def undo(self, span: Span) -> BulkPart:
        """Takes back one `mark` of this person's, in the images that have not changed since."""
        marked = select(ChangeRow.image_id).where(ChangeRow.id.between(span.after + 1, span.last))
        marked = marked.filter_by(kind=KIND, author_id=self._workspace.author_id)
        latest = select(func.max(ChangeRow.id)).filter_by(image_id=ImageRow.id).scalar_subquery()
        query = select(ImageRow.id, ImageRow.revision, latest).where(ImageRow.id.in_(marked))
        with self._workspace.db.read() as session:
            rows = session.execute(query.order_by(ImageRow.id)).all()
        same = [Revision(id=key, revision=now) for key, now, last in rows if last <= span.last]
        changed = len(self._bulk.undo(same).changed)
        return BulkPart(changed=changed, left=len(rows) - changed, span=span, after=None)

    def _latest_change(self) -> int:
        with self._workspace.db.read() as session:
            return last_change(session)
