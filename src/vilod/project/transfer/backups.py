"""A project as one zip, taken while it runs, and a project made from such a zip."""

import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from sqlalchemy import bindparam, delete, func, or_, select, update

from vilod.core.errors import VilodError
from vilod.core.fence import Fence
from vilod.core.progress import Progress, silent
from vilod.disk.leftovers import held_folder
from vilod.disk.replacing import sync
from vilod.media.bucket_visit import current, visiting
from vilod.media.objects import ObjectPath
from vilod.project.learning.thinning import files_lock
from vilod.project.records import Record
from vilod.project.transfer import zips
from vilod.project.transfer.import_copies import UPLOADS
from vilod.project.transfer.imports import one_at_a_time
from vilod.project.transfer.moving import BEFORE_MOVE, settle
from vilod.project.transfer.scratch import scratch
from vilod.project.workspace import Workspace
from vilod.store.database import FILE_NAME, Database
from vilod.store.schema import JobRow, Row

RESTORING = ".restoring-"
NOT_KEPT = frozenset(
    {FILE_NAME, f"{FILE_NAME}-wal", f"{FILE_NAME}-shm", BEFORE_MOVE}
    | {"token", "server.lock", "exports"}
)
"""At the top of a project. The token would let whoever holds the backup into the server."""


class BackupReport(Record):
    file: str
    bytes: int
    outside: int
    """Source files outside the project's folder that the backup only points to."""
    missing: list[str]
    """Files that should be in the backup, but are gone."""


def back_up(
    workspace: Workspace, out: Path, *, images: bool = False, progress: Progress = silent
) -> BackupReport:
    if out.is_dir():
        raise VilodError(f"{out} is a folder. Name a zip to write, such as {out / 'backup.zip'}.")
    zips.check_free(out, zips.BACKUP)
    fence = workspace.fence()
    with (
        one_at_a_time(workspace, progress),
        files_lock(workspace),
        scratch(workspace) as folder,
        visiting(progress),
    ):
        # The database comes first: a file is on disk before a row names it.
        progress("Copying the database", 0, 0)
        workspace.db.snapshot(folder / FILE_NAME)
        with closing(Database(folder / FILE_NAME)) as snapshot:
            sources, outside = _sources(workspace, snapshot, images)
        files = {FILE_NAME: folder / FILE_NAME} | dict(_own_files(workspace.folder)) | sources
        present = {name: file for name, file in files.items() if _packable(file, fence)}
        zips.write_zip(out, zips.BACKUP, present, progress)
    missing = [str(file) for name, file in files.items() if name not in present]
    return BackupReport(file=str(out), bytes=out.stat().st_size, outside=outside, missing=missing)


def _packable(file: Path, fence: Fence) -> bool:
    """A source file may have become a link to somewhere else since it was added."""
    return file.is_file() and (fence.holds(file) or file.resolve() == file)


def _own_files(project: Path) -> Iterator[tuple[str, Path]]:
    for folder, folders, names in os.walk(project):
        passed = NOT_KEPT if folder == str(project) else frozenset()
        folders[:] = [name for name in folders if name[0] != "." and name not in passed]
        for file in (Path(folder, name) for name in names if name[0] != "." and name not in passed):
            if file.suffix != ".zip" or zips.kind_of(file) != zips.BACKUP:
                yield file.relative_to(project).as_posix(), file


def _sources(workspace: Workspace, snapshot: Database, take: bool) -> tuple[dict[str, Path], int]:
    """The source files to pack, by name, and how many stay outside. Points the snapshot at them."""
    files: dict[str, Path] = {}
    homes: dict[Path, Path] = {}
    outside = 0
    # A name of its own, as a restored project that is backed up again has such a folder already.
    taken = {path.name for path in workspace.folder.glob(f"{UPLOADS}/restored-*")}
    base = next(n for i in range(len(taken) + 1) if (n := f"restored-{i + 1}") not in taken)
    with snapshot.write() as session:
        session.execute(delete(JobRow))
        for table in (table for table in Row.metadata.sorted_tables if "uri" in table.c):
            moves = []
            query = select(table.c.uri).distinct()
            if not take:
                starts = "project:", workspace.folder.as_uri()
                near = or_(*(table.c.uri.startswith(start, autoescape=True) for start in starts))
                far = select(func.count()).select_from(query.where(~near).subquery())
                outside, query = outside + session.scalars(far).one(), query.where(near)
            uris = session.scalars(query)
            paths = {uri: workspace.path(uri) for uri in uris}
            if take:
                current().survey(path for path in paths.values() if isinstance(path, ObjectPath))
            for uri, path in paths.items():
                place = path
                if not path.is_relative_to(workspace.folder):
                    if not take:
                        outside += 1
                        continue
                    home = workspace.folder / UPLOADS / base / str(len(homes) + 1)
                    place = homes.setdefault(path.parent, home) / path.name
                    if path.is_file():
                        moves.append({"old": uri, "new": workspace.uri(place)})
                files[place.relative_to(workspace.folder).as_posix()] = path
            if moves:
                own = [table.c.project_id == workspace.id] if "project_id" in table.c else []
                moved = update(table).where(*own, table.c.uri == bindparam("old"))
                session.connection().execute(moved.values(uri=bindparam("new")), moves)
    return files, outside


def restore(backup: Path, folder: Path, progress: Progress = silent) -> None:
    """Makes a project in a new or empty folder. It is there whole, or not at all."""
    if folder.is_file() or any(not path.name.startswith(RESTORING) for path in folder.glob("*")):
        raise VilodError(f"{folder} is not empty. Restore into a new folder.")
    is_new = not folder.exists()
    try:
        if zips.kind_of(backup) != zips.BACKUP:
            raise VilodError(f"{backup} is not a vilod backup, or it is cut short.")
        folder.mkdir(parents=True, exist_ok=True)
        with held_folder(folder, RESTORING) as staging:
            _extract(backup, staging, progress)
            settle(staging / FILE_NAME, progress)  # Refuses a damaged or a newer one.
            # The database comes last, as it is what makes the folder a project.
            for path in sorted(staging.iterdir(), key=lambda path: path.name == FILE_NAME):
                path.rename(folder / path.name)
        sync(folder)
    except (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError) as error:
        raise VilodError(f"{backup} is damaged ({error}). Nothing was restored.") from error
    except OSError as error:
        raise VilodError(f"Can't restore {backup}: {error.strerror or error}.") from error
    finally:
        if is_new and folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()


def _extract(backup: Path, folder: Path, progress: Progress) -> None:
    # Not `formats.archive`, which tidies names: here they must stay as the database has them.
    with ZipFile(backup) as archive:
        archive.getinfo(FILE_NAME)
        members = [info for info in archive.infolist() if info.filename != "token"]
        size, free = sum(info.file_size for info in members), shutil.disk_usage(folder).free
        if size > free:
            raise VilodError(
                f"{backup} unpacks to {size / 1e9:,.1f} GB, and {free / 1e9:,.1f} GB are free."
            )
        for done, info in enumerate(members):
            progress("Restoring", done, len(members))
            sync(Path(archive.extract(info, folder)))  # `extract` keeps names inside the folder.
