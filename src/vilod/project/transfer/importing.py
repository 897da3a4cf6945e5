"""Adding a folder, a zip, an image or a data set to a project."""

import copy
from collections.abc import Generator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sqlalchemy import bindparam, select, update

from vilod.core.collector import collector_paused
from vilod.core.errors import VilodError
from vilod.core.progress import Progress, silent
from vilod.core.vocabulary import Split
from vilod.formats.records import Remark
from vilod.formats.registry import read_source
from vilod.formats.source import tidy
from vilod.media.bucket_visit import visiting
from vilod.project.classes import ClassTable
from vilod.project.data.leaving_pool import left_pool
from vilod.project.data.pieces import Cutting, shelf
from vilod.project.transfer import import_copies, import_files, import_labels
from vilod.project.transfer.import_batches import Batches
from vilod.project.transfer.import_frames import take_frames
from vilod.project.transfer.import_report import AddReport, Notes, printable
from vilod.project.transfer.import_tiles import Tiler
from vilod.project.transfer.imports import marked, one_at_a_time, recorded
from vilod.project.transfer.related import related_images, with_copies
from vilod.project.transfer.scratch import scratch
from vilod.project.workspace import Workspace
from vilod.store.database import FILE_NAME, Database
from vilod.store.schema import ImageRow, ImportRow

FETCHED = ".fetched"
"""Copies of the label files in buckets."""


@collector_paused()
def add_source(
    workspace: Workspace,
    source: Path,
    *,
    split: Split | None = None,
    labels: bool = True,
    empty_is_done: bool = False,
    dry_run: bool = False,
    cutting: Cutting | None = None,
    progress: Progress = silent,
) -> AddReport:
    """Reads everything first, then stores it in batches. A dry run stores it in a throwaway."""
    notes, cutting = Notes(), cutting or Cutting()
    fence = workspace.fence()
    fence.require(tidy(source))
    with ExitStack() as stack:
        if dry_run:
            workspace = stack.enter_context(_throwaway(workspace))
        else:
            stack.enter_context(one_at_a_time(workspace, progress))
            stack.enter_context(marked(workspace))
        stack.enter_context(visiting(progress, workspace.folder / FETCHED))
        place = stack.enter_context(import_copies.placed(workspace, source, dry_run, progress))
        reading = read_source(place.path, progress, fence.around(place.path))
        notes.summary += place.remarks
        known = related_images(workspace, reading, place.is_copy)
        arrivals, unreadable = import_files.inspect(
            workspace, known, reading.images, notes.warnings, progress
        )
        notes.left_out += unreadable.values()
        pieces = stack.enter_context(shelf(workspace, known, dry_run))
        frames = take_frames(pieces, reading, cutting, place.is_copy, notes, progress)
        if not (arrivals or frames):
            raise VilodError(_nothing_readable(place.path, notes.left_out))
        notes.file(reading.remarks)
        if labels:
            import_labels.check_classes(arrivals)

        pool = {row.id for row in known.values() if row.split == "pool"}
        moved, ousted = import_files.relink(workspace, known, arrivals, reading.folder)
        notes.warnings += [
            Remark(Path(row.name), None, "It is gone, and another image has its name now.")
            for row in ousted
        ]
        broken = {uri: unreadable[uri] for uri in unreadable.keys() & known}
        _update_known(workspace, moved + ousted, pool, broken)
        arrivals = import_copies.match(workspace, known, arrivals, place, notes)
        import_id = stack.enter_context(recorded(workspace, place, reading.format))
        batches = Batches(workspace, import_id, reading.folder, split, labels, empty_is_done, notes)
        arrivals = Tiler(pieces, batches, cutting, place.is_copy).cut(arrivals + frames, progress)
        pieces.save()
        batches.store(arrivals, progress)
        import_copies.drop_copies(arrivals, place)

        with workspace.db.read() as session:
            rows = with_copies(session, sorted(set(batches.fresh.values())))
            pool_image = session.scalar(select(ImageRow.id).filter_by(split="pool").limit(1))
        notes.warnings += import_files.duplicates(workspace, rows, batches.fresh)
        _summarise(batches, pool_image is not None, len(moved))
        return _report(batches, place, len(arrivals), dry_run)


@contextmanager
def _throwaway(workspace: Workspace) -> Generator[Workspace]:
    """The project with a copy of its database, so that a dry run takes a real import's steps."""
    with scratch(workspace) as folder:
        workspace.db.snapshot(folder / FILE_NAME)
        twin = copy.copy(workspace)
        twin.db = Database(folder / FILE_NAME)
        try:
            yield twin
        finally:
            twin.db.close()


def _update_known(
    workspace: Workspace, moved: Sequence[ImageRow], pool: set[int], broken: dict[str, Remark]
) -> None:
    if moved or broken:
        with workspace.db.write() as session:
            # Files may have swapped names, and no two images share a place even for a moment.
            if moved:
                away = update(ImageRow).filter_by(id=bindparam("image"))
                ids = [{"image": row.id} for row in moved]
                session.connection().execute(away.values(uri="moving:" + ImageRow.uri), ids)
            session.add_all(moved)
            left_pool(workspace, session, [r for r in moved if r.id in pool and r.split != "pool"])
            for uri, remark in broken.items():
                image = update(ImageRow).filter_by(project_id=workspace.id, uri=uri)
                session.execute(image.values(problem=remark.message))
            workspace.touch(session, "labels")


def _summarise(batches: Batches, has_pool: bool, moved: int) -> None:
    notes, tally = batches.notes, batches.tally
    if moved:
        notes.summary.append(f"Images that had moved here, with their labels: {moved:,}.")
    if tally.bare and not batches.empty_is_done:
        notes.summary.append(
            f"Images without labels in the data set: {tally.bare:,}. They are unlabeled; "
            "--empty-is-done takes them as “nothing here”."
        )
    if batches.added and not batches.split and not has_pool:
        notes.summary.append(
            "The data set holds all of these out. To label them, use --split pool."
        )
    notes.converted += [
        Remark(folder, None, f"Polygons or rotated boxes that became their enclosing box: {n:,}.")
        for folder, n in (+tally.converted).items()
    ]


def _report(batches: Batches, place: import_copies.Place, images: int, dry_run: bool) -> AddReport:
    with batches.workspace.db.write() as session:
        record = session.get_one(ImportRow, batches.import_id)
        if record.drafts:
            batches.notes.summary.append(
                f"Images with a model's labels, kept as drafts to check: {record.drafts:,}."
            )
        names = ClassTable(batches.workspace, session).names
        batches.notes.summary += import_labels.namesakes(names, record.class_ids)
        report = AddReport(
            id=record.id if record.changed_something and not dry_run else None,
            dry_run=dry_run,
            source=record.source,
            format=record.format,
            added=record.added,
            splits=batches.added,
            known=images - record.added,
            labeled=record.labeled,
            boxes=record.boxes,
            drafts=record.drafts,
            new_classes=[names[key] for key in record.class_ids if key in names],
            notes=batches.notes.listed(place.path, place.shown),
        )
        # This one, and those that were stopped: it has done their rest.
        unfinished = update(ImportRow).filter_by(source=record.source, finished=False)
        session.execute(unfinished.values(report=report.model_dump(), finished=True))
    return report


def _nothing_readable(source: Path, unreadable: Sequence[Remark]) -> str:
    if not unreadable:
        return f"{source} holds no images."
    first = f"{unreadable[0].path}: {unreadable[0].message}"
    if len(unreadable) > 1:
        first = f"None of the {len(unreadable):,} images in {source} can be read. {first}"
    return printable(first)
