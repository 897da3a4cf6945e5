"""Finding source files again that have moved, by themselves or with the project."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from vilod.core.errors import VilodError
from vilod.core.progress import Progress, silent
from vilod.media.bucket_visit import together, visiting
from vilod.media.scan import find_files
from vilod.project.data.health_records import RelinkReport
from vilod.project.data.whereabouts import (
    FileRow,
    digest_of,
    file_rows,
    flag_files,
    holds,
    in_buckets,
    store_changes,
    survey,
)
from vilod.project.transfer.import_files import MISSING, nowhere, real_paths, stamp
from vilod.project.workspace import Workspace
from vilod.store.database import FILE_NAME
from vilod.store.schema import ImageRow


def relink(workspace: Workspace, folder: Path, progress: Progress = silent) -> RelinkReport:
    """Points each file that is gone or changed at one below `folder` with the bytes it had.

    The objects of a bucket that is out of reach count as gone.
    """
    with visiting(progress):
        return _relink(workspace, folder, progress)


def _relink(workspace: Workspace, folder: Path, progress: Progress) -> RelinkReport:
    fence = workspace.fence()
    candidates = find_files(fence.require(folder).resolve(), fence.holds)
    away = tuple(survey(in_buckets(workspace)))
    flag_files(workspace, progress, away)
    rows = file_rows(workspace)
    lost = [row for row in rows if row.problem or row.uri.startswith(away)]
    sizes, real = {row.file_size for row in lost}, real_paths()
    taken = {real(workspace.path(row.uri)) for row in rows if not row.problem}
    candidates = [p for p in candidates if stamp(p)[0] in sizes and real(p) not in taken]
    by_digest: dict[str | None, list[Path]] = defaultdict(list)
    digests = together(digest_of, candidates, "Looking for the files", progress)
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

        rows = [row for row in file_rows(workspace) if row.uri.startswith("file:")]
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


def _named(path: Path, row: FileRow) -> bool:
    return path.as_posix().endswith(f"/{row.name}")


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
    store_changes(workspace, changes, at_once=bool(wanted & {row.uri for row in (*found, *lost)}))
