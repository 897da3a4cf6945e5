"""Source files that changed, vanished or moved. Their labels stay, whatever happens to them."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from vilod.core.errors import BucketError, VilodError
from vilod.core.progress import Progress, silent
from vilod.media.bucket_visit import current, together, visiting
from vilod.media.objects import ObjectPath
from vilod.media.scan import find_files
from vilod.media.video import file_digest
from vilod.project.data.health_records import FileProblem, RelinkReport
from vilod.project.data.originals import first_pieces
from vilod.project.history import images_by_id
from vilod.project.transfer.import_files import MISSING, nowhere, real_paths, stamp
from vilod.project.turns import in_turns
from vilod.project.workspace import Workspace
from vilod.store.database import FILE_NAME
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
        away = _survey(_in_buckets(workspace)) if buckets else {}
        _check(workspace, progress, tuple(away) if buckets else (BUCKETS,))
    for error in away.values():
        raise error
    return file_problems(workspace)


def _check(workspace: Workspace, progress: Progress, passed: tuple[str, ...]) -> None:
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
        elif (row.problem or "").endswith((MISSING, CHANGED)) and _digest(path) == row.digest:
            changes.append((row, {"problem": None}))
    _store(workspace, changes)


def _in_buckets(workspace: Workspace) -> list[str]:
    images = select(ImageRow.uri).filter_by(project_id=workspace.id)
    with workspace.db.read() as session:
        return [
            *session.scalars(images.where(ImageRow.uri.startswith(BUCKETS))),
            *session.scalars(select(OriginalRow.uri).where(OriginalRow.uri.startswith(BUCKETS))),
        ]


def _survey(uris: Iterable[str]) -> dict[str, BucketError]:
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
        away = tuple(_survey(row.uri for row in rows))
        for row in (row for row in rows if not row.uri.startswith(away)):
            path, was_changed = workspace.path(row.uri), CHANGED in str(row.problem)
            # Some editors keep a file's time, so that alone can't clear a change that was seen.
            if holds(path, row) and (not was_changed or _digest(path) == row.digest):
                changes.append((row, {"modified_ns": stamp(path)[1], "problem": None}))
    _store(workspace, changes)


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


def relink(workspace: Workspace, folder: Path, progress: Progress = silent) -> RelinkReport:
    """Points each file that is gone or changed at one below `folder` with the bytes it had.

    The objects of a bucket that is out of reach count as gone.
    """
    with visiting(progress):
        return _relink(workspace, folder, progress)


def _relink(workspace: Workspace, folder: Path, progress: Progress) -> RelinkReport:
    fence = workspace.fence()
    candidates = find_files(fence.require(folder).resolve(), fence.holds)
    away = tuple(_survey(_in_buckets(workspace)))
    _check(workspace, progress, away)
    rows = _files(workspace)
    lost = [row for row in rows if row.problem or row.uri.startswith(away)]
    sizes, real = {row.file_size for row in lost}, real_paths()
    taken = {real(workspace.path(row.uri)) for row in rows if not row.problem}
    candidates = [p for p in candidates if stamp(p)[0] in sizes and real(p) not in taken]
    by_digest: dict[str | None, list[Path]] = defaultdict(list)
    digests = together(_digest, candidates, "Looking for the files", progress)
    for path, digest in zip(candidates, digests, strict=True):
        by_digest[digest].append(path)

    found: dict[FileRow, Path] = {}
    # Copies may have different labels, so those that kept their names are paired first.
    for by_name in (True, False):
        for row in lost:
            fitting = (p for p in by_digest[row.digest] if not by_name or _named(p, row))
            if row not in found and (chosen := next(fitting, None)):
                by_digest[row.digest].remove(chosen)
                found[row] = chosen
    _move(workspace, found, [row for row in lost if row not in found])
    return RelinkReport(found=len(found), missing=len(lost) - len(found))


def follow_project(workspace: Workspace) -> None:
    """After the project has moved, finds the files that lie beside it as they did before."""
    with workspace.db.read() as session:
        before = workspace.row(session).folder
    if before == str(workspace.folder):
        return
    if before is not None:
        if workspace.db.shares_tables_with(Path(before, FILE_NAME)):
            raise VilodError(
                f"{workspace.folder} is a copy of {before}, and both point to the same tables in "
                "PostgreSQL. Delete one of them. To copy a project, back it up and restore it."
            )

        @cache
        def moved(folder: Path) -> Path:
            try:
                way = os.path.relpath(folder.resolve(), before)
            except ValueError:  # On another drive.
                return folder
            return (workspace.folder / way).resolve()

        rows = [row for row in _files(workspace) if row.uri.startswith("file:")]
        taken, found = {row.uri for row in rows}, {}
        for row in rows:
            old = workspace.path(row.uri)
            new = moved(old.parent) / old.name
            if workspace.uri(new) not in taken and holds(new, row):
                taken.add(workspace.uri(new))
                found[row] = new
        _move(workspace, found)
    with workspace.db.write() as session:
        workspace.row(session).folder = str(workspace.folder)


def source_files(workspace: Workspace) -> list[Path]:
    """Where the project's images and videos lie."""
    return [workspace.path(row.uri) for row in _files(workspace)]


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


def _files(workspace: Workspace) -> list[FileRow]:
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


def _named(path: Path, row: FileRow) -> bool:
    return path.as_posix().endswith(f"/{row.name}")


def holds(path: Path, row: FileRow) -> bool:
    size, modified = stamp(path)
    return size == row.file_size and (modified == row.modified_ns or _digest(path) == row.digest)


def _digest(path: Path) -> str | None:
    try:
        return file_digest(path)
    except OSError:
        return None


def _move(workspace: Workspace, found: dict[FileRow, Path], lost: Sequence[FileRow] = ()) -> None:
    # Files may have swapped names, and no two images share a place even for a moment.
    places = {row: workspace.uri(path) for row, path in found.items()}
    wanted = set(places.values())
    changes: list[tuple[FileRow, dict[str, object]]] = [
        (row, {"uri": f"moving:{row.uri}"}) for row in found if row.uri in wanted
    ]
    changes += [
        (row, {"uri": nowhere(row), "problem": MISSING})
        for row in lost
        if isinstance(row, ImageRow) and row.uri in wanted
    ]
    for row, path in found.items():
        changes.append((row, {"uri": places[row], "modified_ns": stamp(path)[1], "problem": None}))
    _store(workspace, changes, at_once=bool(wanted & {row.uri for row in (*found, *lost)}))


def _store(
    workspace: Workspace, changes: list[tuple[FileRow, dict[str, object]]], at_once: bool = False
) -> None:
    for batch in [changes] if at_once and changes else in_turns(changes):
        with workspace.db.write() as session:
            for row, values in batch:
                amend(session, row, **values)
            workspace.touch(session, "labels")
