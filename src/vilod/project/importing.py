"""Adding a folder, an image or a data set to a project."""

from pathlib import Path

from sqlalchemy import select

from vilod.core.errors import VilodError
from vilod.core.progress import Progress, silent
from vilod.core.vocabulary import Split
from vilod.media.scan import find_images, probe_all
from vilod.project.records import Record
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow


class Note(Record):
    path: str
    line: int | None
    message: str


class AddReport(Record):
    format: str
    added: int
    known: int
    labeled: int
    boxes: int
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
    source = source.resolve()
    good, bad = probe_all(find_images(source), progress)
    if not good:
        raise VilodError(f"{source} holds no readable images.")
    with workspace.db.write() as session:
        known = set(session.scalars(select(ImageRow.uri)))
        new = [file for file in good if workspace.uri(file.path) not in known]
        session.add_all(
            ImageRow(
                project_id=workspace.id,
                uri=workspace.uri(file.path),
                name=file.path.relative_to(source).as_posix(),
                digest=file.digest,
                file_size=file.path.stat().st_size,
                modified_ns=file.path.stat().st_mtime_ns,
                width=file.width,
                height=file.height,
                split=split or "pool",
            )
            for file in new
        )
        workspace.touch(session, "labels")
    notes = [Note(path=str(path), line=None, message=why) for path, why in bad]
    return AddReport(
        format="images", added=len(new), known=len(good) - len(new), labeled=0, boxes=0, notes=notes
    )
