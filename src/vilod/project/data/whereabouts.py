"""Source files that changed or vanished. Their labels stay, whatever happens to them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from vilod.core.errors import BucketError
from vilod.core.progress import Progress, silent
from vilod.media.bucket_visit import current, visiting
from vilod.media.objects import ObjectPath
from vilod.media.video import file_digest
from vilod.project.data.health_records import FileProblem
from vilod.project.data.originals import first_pieces
from vilod.project.history import images_by_id
from vilod.project.transfer.import_files import MISSING, real_paths, stamp
from vilod.project.turns import in_turns
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, OriginalRow

FileRow = ImageRow | OriginalRow
BUCKETS = "s3://"
CHANGED = "The file has changed since it was added. Add it again."


def check_files(
    workspace: Workspace, progress: Progress = silent, *, buckets: bool = True
) -> list[FileProblem]:
    """Flags the files that changed or vanished, clears those that are back, and lists the flags.

    A bucket that is out of reach flags nothing, and raises once all other files are checked.
    """
    with visiting(progress):
        away = survey(in_buckets(workspace)) if buckets else {}
        flag_files(workspace, progress, tuple(away) if buckets else (BUCKETS,))
    for error in away.values():
        raise error
    return file_problems(workspace)


def flag_files(workspace: Workspace, progress: Progress, passed: tuple[str, ...]) -> None:
    """`passed` is what the URIs start with that are left alone."""
    changes: list[tuple[FileRow, dict[str, object]]] = []
    rows = _suspects(workspace, passed)
    for done, row in enumerate(rows):
        path = workspace.path(row.uri)
        now = stamp(path)
        if now != (row.file_size, row.modified_ns):
            progress("Checking files", done, len(rows))
            if holds(path, row):
                changes.append((row, {"modified_ns": now[1], "problem": None}))
            elif (problem := f"{path}: {CHANGED if now[0] >= 0 else MISSING}") != row.problem:
                changes.append((row, {"problem": problem}))
        elif (row.problem or "").endswith((MISSING, CHANGED)) and digest_of(path) == row.digest:
            changes.append((row, {"problem": None}))
    store_changes(workspace, changes)


def in_buckets(workspace: Workspace) -> list[str]:
    images = select(ImageRow.uri).filter_by(project_id=workspace.id)
    with workspace.db.read() as session:
        return [
            *session.scalars(images.where(ImageRow.uri.startswith(BUCKETS))),
            *session.scalars(select(OriginalRow.uri).where(OriginalRow.uri.startswith(BUCKETS))),
        ]


def survey(uris: Iterable[str]) -> dict[str, BucketError]:
    """Looks objects up in bulk. Returns the buckets that are out of reach, as starts of URIs."""
    by_bucket: dict[str, list[ObjectPath]] = defaultdict(list)
    for path in (ObjectPath.stored(uri) for uri in uris if uri.startswith(BUCKETS)):
        by_bucket[f"{BUCKETS}{path.bucket}/"].append(path)
    away = {}
    for start, paths in by_bucket.items():
        try:
            current().survey(paths)
        except BucketError as error:
            away[start] = error
    return away


def forgive(workspace: Workspace) -> None:
    """Clears the flags of the images whose file is what it was when it was added."""
    flagged = select(ImageRow).filter_by(project_id=workspace.id)
    with workspace.db.read() as session:
        rows = session.scalars(flagged.where(ImageRow.problem.is_not(None))).all()
    changes: list[tuple[FileRow, dict[str, object]]] = []
    with visiting():
        away = tuple(survey(row.uri for row in rows))
        for row in (row for row in rows if not row.uri.startswith(away)):
            path, was_changed = workspace.path(row.uri), CHANGED in str(row.problem)
            # Some editors keep a file's time, so that alone can't clear a change that was seen.
            if holds(path, row) and (not was_changed or digest_of(path) == row.digest):
                changes.append((row, {"modified_ns": stamp(path)[1], "problem": None}))
    store_changes(workspace, changes)


def file_problems(
    workspace: Workspace, offset: int = 0, limit: int | None = None
) -> list[FileProblem]:
    """The flags as they stand."""
    columns = workspace.columns()
    flagged = columns.id[columns.unreadable]
    with workspace.db.read() as session:
        ids = flagged[offset:][:limit].tolist()
        images = images_by_id(session, ids, ImageRow.problem.is_not(None))
        rows: list[tuple[FileRow, int]] = [(row, row.id) for row in images]
        if session.scalar(func.count(OriginalRow.problem)):
            originals = [pair for pair in first_pieces(workspace, session) if pair[0].problem]
            rows += originals[max(0, offset - len(flagged)) :]
    return [
        FileProblem(
            id=image_id,
            kind="image"
            if isinstance(row, ImageRow)
            else "tiled image"
            if "side" in row.cut
            else "video",
            name=row.name,
            path=(path := str(workspace.path(row.uri))),
            problem=str(row.problem).removeprefix(f"{path}: "),
        )
        for row, image_id in rows[:limit]
    ]


def source_files(workspace: Workspace) -> list[Path]:
    """Where the project's images and videos lie."""
    return [workspace.path(row.uri) for row in file_rows(workspace)]


def images_in(workspace: Workspace, places: Sequence[Path]) -> list[int]:
    """The images whose file is one of these real paths, or lies below one."""
    real, query = real_paths(), select(ImageRow.id, ImageRow.uri).order_by(ImageRow.id)
    with workspace.db.read() as session:
        paths = ((key, real(workspace.path(uri))) for key, uri in session.execute(query))
        return [key for key, path in paths if any(map(path.is_relative_to, places))]


def amend(session: Session, row: FileRow, **values: object) -> None:
    """Changes a row that was read earlier, unless it has been removed or added again since."""
    table = type(row)
    same = {"id": row.id} if isinstance(row, ImageRow) else {"key": row.key}
    change = update(table).filter_by(**same, digest=row.digest).values(values)
    session.execute(change, execution_options={"synchronize_session": False})


def file_rows(workspace: Workspace) -> list[FileRow]:
    with workspace.db.read() as session:
        images = session.scalars(select(ImageRow).filter_by(project_id=workspace.id))
        return [*images, *(row for row, _ in first_pieces(workspace, session))]


def _suspects(workspace: Workspace, passed: tuple[str, ...]) -> list[FileRow]:
    """The files worth a closer look. Nearly all are as they were, and need no whole row."""
    columns = ImageRow.id, ImageRow.uri, ImageRow.file_size, ImageRow.modified_ns, ImageRow.problem
    with workspace.db.read() as session:
        every = session.execute(select(*columns).filter_by(project_id=workspace.id))
        odd = [
            image_id
            for image_id, uri, size, modified, problem in every
            if not uri.startswith(passed)
            and (problem or stamp(workspace.path(uri)) != (size, modified))
        ]
        originals = (row for row, _ in first_pieces(workspace, session))
        wholes = [row for row in originals if not row.uri.startswith(passed)]
        return [*wholes, *images_by_id(session, odd)]


def holds(path: Path, row: FileRow) -> bool:
    size, modified = stamp(path)
    return size == row.file_size and (modified == row.modified_ns or digest_of(path) == row.digest)


def digest_of(path: Path) -> str | None:
    try:
        return file_digest(path)
    except OSError:
        return None


def store_changes(
    workspace: Workspace, changes: list[tuple[FileRow, dict[str, object]]], at_once: bool = False
) -> None:
    for batch in [changes] if at_once and changes else in_turns(changes):
        with workspace.db.write() as session:
            for row, values in batch:
                amend(session, row, **values)
            workspace.touch(session, "labels")
