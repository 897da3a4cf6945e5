"""Adding a folder, an image or a data set to a project."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sqlalchemy.orm import Session

from vilod.core.errors import VilodError
from vilod.core.progress import Progress, silent
from vilod.core.vocabulary import Split
from vilod.formats.records import Remark
from vilod.formats.registry import read_source
from vilod.project import import_files, import_labels
from vilod.project.history import Labelling
from vilod.project.import_labels import Offer
from vilod.project.records import Record
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow


class Note(Record):
    """Something that was converted, left out, or needs a look."""

    path: str
    line: int | None
    message: str


class AddReport(Record):
    format: str
    """The label format, or `images` for a plain folder."""
    added: int
    known: int
    labeled: int
    """Images that this import made done, or whose labels it changed."""
    boxes: int
    """The boxes in those images."""
    notes: list[Note]


def add_source(
    workspace: Workspace,
    source: Path,
    *,
    split: Split | None = None,
    labels: bool = True,
    empty_is_done: bool = False,
    progress: Progress = silent,
) -> AddReport:
    """Reads everything first, then stores it in one transaction."""
    reading = read_source(source, progress)
    remarks = list(reading.remarks)
    arrivals, unreadable = import_files.inspect(workspace, reading.images, remarks, progress)
    if not arrivals:
        raise VilodError(_nothing_readable(source, list(unreadable.values())))
    offers = import_labels.offers(arrivals, remarks) if labels else []

    with workspace.db.write() as session:
        rows = import_files.image_rows(workspace, session)
        moved = import_files.relink(workspace, rows, arrivals, reading.folder)
        added, fresh = [], set()
        for arrival in arrivals:
            row = rows.get(arrival.uri)
            if row is None:
                chosen = split or arrival.found.entry.split or "pool"
                row = import_files.new_row(workspace, arrival, reading.folder, chosen)
                rows[row.uri] = row
                added.append(row)
                fresh.add(row.uri)
                continue
            recovered = row.problem is not None
            if import_files.refresh(session, row, arrival, remarks):
                workspace.touch(session, "map")
                workspace.touch(session, "predictions")
                fresh.add(row.uri)
            if recovered or split not in (None, row.split):
                row.split = split or row.split
                fresh.add(row.uri)
        for uri in unreadable.keys() & rows.keys():
            rows[uri].problem = unreadable[uri].message
            fresh.add(uri)
        session.add_all(added)
        session.flush()
        if fresh or moved:
            workspace.touch(session, "labels")
        summary = [f"Images that had moved here, with their labels: {moved:,}."] if moved else []
        done = _label(workspace, session, rows, offers, empty_is_done, remarks, summary)

    if added and not split and all(row.split != "pool" for row in rows.values()):
        summary.append("The data set holds all of these out. To label them, use --split pool.")
    copies = import_files.duplicates(workspace, list(rows.values()), fresh)
    overall = [Remark(source, None, message) for message in summary]
    return AddReport(
        format=reading.format,
        added=len(added),
        known=len(arrivals) - len(added),
        labeled=len(done),
        boxes=sum(len(labelling.boxes) for labelling in done),
        notes=[
            Note(path=_printable(str(r.path)), line=r.line, message=_printable(r.message))
            for r in dict.fromkeys([*overall, *unreadable.values(), *remarks, *copies])
        ],
    )


def _label(
    workspace: Workspace,
    session: Session,
    rows: dict[str, ImageRow],
    offers: Sequence[Offer],
    empty_is_done: bool,
    remarks: list[Remark],
    summary: list[str],
) -> list[Labelling]:
    """Stores the labels, and returns those of the images that are now done."""
    offered, bare = [], 0
    for offer in offers:
        row = rows[offer.arrival.uri]
        if offer.boxes is None and row.state == "unlabeled":
            bare += 1
            offer = replace(offer, boxes=[] if empty_is_done else None)
        offered.append((row, offer))
    if bare and not empty_is_done:
        summary.append(
            f"Images without labels in the data set: {bare:,}. They are unlabeled; "
            "--empty-is-done takes them as “nothing here”."
        )
    written = import_labels.store(workspace, session, offered, remarks)
    done = [labelling for labelling in written if labelling.state == "done"]
    if drafts := len(written) - len(done):
        summary.append(f"Images with a model's labels, kept as drafts to check: {drafts:,}.")
    return done


def _nothing_readable(source: Path, unreadable: Sequence[Remark]) -> str:
    if not unreadable:
        return f"{source} holds no images."
    first = f"{unreadable[0].path}: {unreadable[0].message}"
    if len(unreadable) > 1:
        first = f"None of the {len(unreadable):,} images in {source} can be read. {first}"
    return _printable(first)


def _printable(text: str) -> str:
    """Names that are not UTF-8 can't be sent as JSON."""
    return text.encode(errors="replace").decode()
