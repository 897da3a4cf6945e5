"""Storing an import's images with their labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from vilod.core.progress import Progress
from vilod.core.vocabulary import Split
from vilod.project.data.leaving_pool import FROM_SCRATCH, left_pool
from vilod.project.transfer import import_files, import_labels
from vilod.project.transfer.import_files import Arrival
from vilod.project.transfer.import_labels import Offer, Tally
from vilod.project.transfer.import_report import Notes
from vilod.project.turns import FEWEST, in_turns
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, ImportRow


@dataclass
class Batches:
    """An image and its labels are stored in one transaction, so a stop leaves none half done."""

    workspace: Workspace
    import_id: int
    folder: Path
    """Images are named by their path below it."""
    split: Split | None
    labels: bool
    empty_is_done: bool
    notes: Notes
    tally: Tally = field(default_factory=Tally)
    added: Counter[Split] = field(default_factory=Counter)
    fresh: dict[str, str] = field(default_factory=dict)
    """By URI, the digests of the images that are new, or have another content or split."""

    def store(self, arrivals: Sequence[Arrival], progress: Progress) -> None:
        # Each batch rewrites the import's whole list of moves, so a long one needs large batches.
        fewest = max(FEWEST, len(arrivals) // 100 if self.split else 0)
        for batch in in_turns(arrivals, "Storing", progress, fewest):
            # Fitted ahead of the transaction, to keep that short.
            offers = import_labels.offers(batch, self.notes, self.tally) if self.labels else []
            with self.workspace.db.write() as session:
                self._store(session, batch, offers)

    def _store(self, session: Session, batch: Sequence[Arrival], offers: Sequence[Offer]) -> None:
        record = session.get_one(ImportRow, self.import_id)
        rows = self._images(session, record, batch)
        offered = [(rows[offer.arrival.uri], offer) for offer in offers]
        written = import_labels.store(
            self.workspace, session, record, offered, self.empty_is_done, self.notes, self.tally
        )
        done = [labelling for labelling in written if labelling.state == "done"]
        record.labeled += len(done)
        record.drafts += len(written) - len(done)
        record.boxes += sum(len(labelling.boxes) for labelling in done)

    def _images(
        self, session: Session, record: ImportRow, batch: Sequence[Arrival]
    ) -> dict[str, ImageRow]:
        workspace, before = self.workspace, len(self.fresh)
        query = select(ImageRow).filter_by(project_id=workspace.id)
        query = query.where(ImageRow.uri.in_([arrival.uri for arrival in batch]))
        rows = {row.uri: row for row in session.scalars(query)}
        moves, new, held_out = {}, [], []
        for arrival in batch:
            row = rows.get(arrival.uri)
            if row is None:
                split = self.split or arrival.found.entry.split or "pool"
                columns = import_files.new_row(workspace, arrival, self.folder, split)
                new.append(columns | {"import_id": record.id})
                record.added += 1
                self.added[split] += 1
                self.fresh[arrival.uri] = arrival.file.digest
                continue
            if not arrival.is_copy:
                if row.problem is not None:
                    self.fresh[row.uri] = arrival.file.digest
                if import_files.refresh(session, row, arrival, self.notes.warnings):
                    workspace.touch(session, "map")
                    workspace.touch(session, "predictions")
                    self.fresh[row.uri] = arrival.file.digest
            if self.split and self.split != row.split:
                moves[str(row.id)] = [row.split, self.split]
                held_out += [row] * (row.split == "pool")
                row.split = self.split
                self.fresh[row.uri] = row.digest
        if moves:
            record.moves = record.moves | moves
        if left_pool(workspace, session, held_out):
            self.notes.summary.append(FROM_SCRATCH)
        if new:
            # One statement. A flush would send one for each row, to learn its id.
            session.execute(insert(ImageRow).execution_options(render_nulls=True), new)
            rows = {row.uri: row for row in session.scalars(query)}
        if len(self.fresh) > before:
            workspace.touch(session, "labels")
        return rows
