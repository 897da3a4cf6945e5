"""The audit: likely mistakes among the labels, each to be fixed or dismissed."""

import time
from collections import Counter, defaultdict
from dataclasses import replace
from typing import get_args

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from vilod.core.errors import ConflictError, NotFoundError, VilodError
from vilod.core.vocabulary import FindingState, Mistake
from vilod.project.assuring.assure_records import AuditReport, Finding
from vilod.project.assuring.findings import applies, describe, without
from vilod.project.classes import ClassTable
from vilod.project.history import Labelling, chunks, read_boxes, write_labels
from vilod.project.learning.examples import Lesson, lesson_of
from vilod.project.learning.held_out import blind_detections, train_if_stale
from vilod.project.learning.prelabels import RESCORE_SLICE, Prelabels
from vilod.project.learning.training import require_boxes
from vilod.project.learning.versions import Versions
from vilod.project.library import Library
from vilod.project.stored_boxes import Boxes
from vilod.store.schema import AuditRow, FindingRow, ImageRow


class Audit:
    def __init__(self, library: Library, versions: Versions, prelabels: Prelabels) -> None:
        self._library = library
        self._workspace = library.workspace
        self._versions = versions
        self._prelabels = prelabels

    def run(self) -> list[Finding]:
        """Audits the done images of the pool and the validation split. Worst first.

        It trains first if the labels have changed. What was dismissed is not found again.
        """
        from vilod.project.assuring.audit_search import as_findings, search

        require_boxes(self._library)
        train_if_stale(self._library, self._versions)
        model, lesson = self._versions.current(), self._lesson()
        blind = blind_detections(self._library, self._versions)
        if model is None or not (blind or model.summary["quality"]):
            raise VilodError("An audit needs three done images with a box that differ. Label more.")
        image_ids = [key for key in lesson.labels if key not in blind]
        for part in chunks(image_ids, RESCORE_SLICE):
            self._prelabels.refresh(part)
        audited = list(search(self._library, lesson, blind))
        with self._workspace.db.write() as session:
            session.execute(delete(FindingRow).filter_by(state="open"))
            dismissed = defaultdict(list)
            for row in session.scalars(select(FindingRow).filter_by(state="dismissed")):
                dismissed[row.image_id].append(row)
            boxes = read_boxes(session, [image.id for image, found in audited if found])
            for image, found in audited:
                now = session.get(ImageRow, image.id) if found else None
                if now and now.revision == image.revision:
                    labels = [box for box in boxes[image.id] if not box["ignore"]]
                    old = dismissed[image.id]
                    session.add_all(as_findings(image, found, labels, lesson.class_ids, old))
            summary = {"images": len(audited), "fingerprint": lesson.fingerprint}
            session.merge(AuditRow(project_id=self._workspace.id, **summary))
            self._workspace.touch(session, "labels")
        return self.report().findings

    def report(self, kind: Mistake | None = None, limit: int | None = None) -> AuditReport:
        """The last audit's findings, less those that were settled or edited away since."""
        query = select(FindingRow, ImageRow.uri).join(ImageRow).where(FindingRow.state == "open")
        query = query.where(ImageRow.state == "done", ImageRow.split != "test")
        counted = select(FindingRow.state, func.count()).group_by(FindingRow.state)
        settled = select(FindingRow.id).where(FindingRow.state != "open")
        with self._workspace.db.read() as session:
            table = ClassTable(self._workspace, session)
            last = session.get(AuditRow, self._workspace.id)
            rows = session.execute(query.order_by(FindingRow.score.desc(), FindingRow.id)).all()
            boxes = read_boxes(session, list({row.image_id for row, _ in rows}))
            states = dict(session.execute(counted).all())
            latest = session.scalar(settled.order_by(FindingRow.settled_at.desc()).limit(1))
        standing = [(row, uri) for row, uri in rows if applies(row, boxes[row.image_id], table)]
        kinds = Counter(row.kind for row, _ in standing)
        listed = [(row, uri) for row, uri in standing if kind in (None, row.kind)][:limit]
        return AuditReport(
            images=last.images if last else None,
            outdated=last is not None and last.fingerprint != self._lesson().fingerprint,
            open={name: kinds[name] for name in get_args(Mistake)},
            fixed=states.get("fixed", 0),
            dismissed=states.get("dismissed", 0),
            last_settled=latest,
            findings=[describe(row, str(self._workspace.path(uri)), table) for row, uri in listed],
        )

    def fix(self, finding_id: int) -> Finding:
        """Changes the labels as the finding proposes. The image stays done."""
        return self._settle(finding_id, "fixed")

    def dismiss(self, finding_id: int) -> Finding:
        """Says that the labels are right. No later audit raises it again."""
        return self._settle(finding_id, "dismissed")

    def reopen(self, finding_id: int) -> Finding:
        """Undoes a fix or a dismissal. Other edits to the image stay."""
        return self._settle(finding_id, "open")

    def _settle(self, finding_id: int, state: FindingState) -> Finding:
        with self._workspace.db.write() as session:
            row = session.get(FindingRow, finding_id)
            if row is None:
                raise NotFoundError(
                    f"There is no finding {finding_id}. A later audit may have replaced it."
                )
            if state != row.state and "open" not in (state, row.state):
                raise ConflictError(f"Finding {finding_id} was {row.state} already.")
            image = self._workspace.image(session, row.image_id)
            table = ClassTable(self._workspace, session)
            if state != row.state and "fixed" in (state, row.state):
                self._swap(session, image, row, table)
            row.state, row.settled_at = state, time.time()
            return describe(row, str(self._workspace.path(image.uri)), table)

    def _swap(self, session: Session, image: ImageRow, row: FindingRow, table: ClassTable) -> None:
        """Puts the proposed boxes in the place of the labels, or the other way round."""
        old = Labelling.of(image, read_boxes(session, [image.id])[image.id])
        mine: Boxes = [box | {"author_id": self._workspace.author_id} for box in row.proposed]
        fixing = row.state == "open"
        gone, added = (row.labels, mine) if fixing else (mine, row.labels)
        left = without(old.boxes, table.today(gone))
        if left is None or old.state != "done" or (fixing and not applies(row, old.boxes, table)):
            raise ConflictError(f"These boxes of {image.name} were changed since. Use the editor.")
        new = replace(old, boxes=left + table.today(added))
        write_labels(self._workspace, session, [(image, new)], "audit")

    def _lesson(self) -> Lesson:
        return lesson_of(
            self._workspace, self._library.readable() & ~self._library.held_out(["test"])
        )
