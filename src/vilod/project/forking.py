"""A second project over the same image files."""

import re
import shutil
from contextlib import closing
from pathlib import Path

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from vilod.core.errors import VilodError
from vilod.disk.replacing import replacing
from vilod.project.transfer.moving import settle
from vilod.project.workspace import Workspace
from vilod.store import schema
from vilod.store.database import FILE_NAME, Database
from vilod.store.schema import BoxRow, ChangeRow, ImageRow, OriginalRow, ProjectRow, ReviewRow

# Named one by one, so that a later table of keys or of volunteers is never copied by oversight.
_FORKED = (
    ProjectRow,
    schema.AuthorRow,
    schema.ClassRow,
    schema.ChecklistRow,
    schema.ExampleRow,
    schema.ImportRow,
    OriginalRow,
    ImageRow,
    schema.SketchRow,
    schema.PointRow,
    BoxRow,
    ChangeRow,
    ReviewRow,
)


def beside(folder: Path, name: str) -> Path:
    """The folder for a new project that a person has named in the page."""
    if not re.fullmatch(r"\w[\w .-]*", name):
        raise VilodError("The name becomes a folder's. Use letters, digits, spaces and dashes.")
    return folder.with_name(name)


def fork_into(workspace: Workspace, folder: Path, name: str | None, labels: bool) -> None:
    """A fork for a person to work in. It is there whole, or not at all."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise VilodError(f"{folder} is not empty. Fork into a new folder.")
    if folder.resolve().is_relative_to(workspace.folder):
        raise VilodError(f"{folder} is inside the project. Fork into a folder beside it.")
    try:
        fork(workspace, folder, pool_labels=labels, name=name or folder.name)
        settle(folder / FILE_NAME)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def fork(
    workspace: Workspace, folder: Path, *, pool_labels: bool = True, name: str | None = None
) -> None:
    """Copies the images' rows, the classes, the map and the labels. No model, object or file.

    Without `pool_labels`, the pool's done images become unlabeled. A fork without a `name` is a
    simulation's, which can label no others: there the rest of the pool is skipped.
    """
    with replacing(folder / FILE_NAME) as partial:
        workspace.db.snapshot(partial)
        with closing(Database(partial)) as copy, copy.write() as session:
            kept = {table.__table__ for table in _FORKED}
            for table in reversed(schema.Row.metadata.sorted_tables):
                if table not in kept:
                    session.execute(delete(table))
            fresh = {"round": 0, "model_version": None, "split_after_model": 0}
            session.execute(update(ProjectRow).values(**fresh, cancelled_fingerprint=None))
            marked = ImageRow.indexed_for.is_not(None) | ImageRow.done_round.is_not(None)
            plain = {"indexed_for": None, "done_round": None, "vouched": False}
            session.execute(update(ImageRow).where(marked | ImageRow.vouched).values(plain))
            if name:
                own = {"name": name, "folder": str(folder.resolve()), "paused": False}
                session.execute(update(ProjectRow).values(own))
            _share_files(workspace, session, folder if name else None)
            if not pool_labels:
                _unlabel_pool(session, skip_the_rest=not name)


def _share_files(workspace: Workspace, session: Session, folder: Path | None) -> None:
    """Links the files that lie in the project's folder, so that the fork outlives the project.

    A file that can't be linked, as on another drive, is pointed to where it lies.
    """
    images = session.scalars(select(ImageRow).where(ImageRow.uri.like("project:%")))
    originals = session.scalars(select(OriginalRow).where(OriginalRow.uri.like("project:%")))
    rows: list[ImageRow | OriginalRow] = [*images, *originals]
    for row in rows:
        file = workspace.path(row.uri)
        if not (folder and _link(file, folder / file.relative_to(workspace.folder))):
            row.uri = file.as_uri()


def _link(file: Path, link: Path) -> bool:
    try:
        link.parent.mkdir(parents=True, exist_ok=True)
        link.hardlink_to(file)
    except OSError:
        return False
    return True


def _unlabel_pool(session: Session, skip_the_rest: bool) -> None:
    pool = select(ImageRow.id).filter_by(split="pool")
    for table in (ReviewRow, BoxRow, ChangeRow):
        session.execute(delete(table).where(table.image_id.in_(pool)))
    change = update(ImageRow).filter_by(split="pool").values(checklist_id=None)
    if skip_the_rest:
        session.execute(change.where(ImageRow.state != "done").values(state="skipped"))
        change = change.filter_by(state="done")
    session.execute(change.values(state="unlabeled"))
