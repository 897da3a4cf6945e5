"""Writing a project's done images as a data set."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from vilod.core.errors import ImageError, VilodError
from vilod.core.progress import Progress, silent
from vilod.formats import FORMAT_NAMES
from vilod.formats.records import Exported, Format, Label
from vilod.formats.registry import FORMATS
from vilod.formats.source import folded
from vilod.media.images import ImageFile, for_export
from vilod.project.classes import ClassTable
from vilod.project.export_folder import export_folder
from vilod.project.history import read_boxes
from vilod.project.import_files import image_rows, real_paths
from vilod.project.records import Record
from vilod.project.workspace import Workspace

MAX_STEM_BYTES = 235
"""Leaves room for a number and a suffix in the 255 bytes that file systems allow."""


class ExportReport(Record):
    format: str
    folder: str
    images: int
    boxes: int
    notes: list[str]


def export_dataset(
    workspace: Workspace, format: str, out: Path, *, progress: Progress = silent
) -> ExportReport:
    writer = FORMATS.get(format.lower())
    if writer is None:
        raise VilodError(f"There is no format “{format}”. Use {', '.join(FORMAT_NAMES)}.")
    with workspace.db.read() as session:
        rows = image_rows(workspace, session).values()
        done = [row for row in rows if row.state == "done"]
        boxes = read_boxes(session, [row.id for row in done])
        table = ClassTable(workspace, session)
        names, unchecked = table.names, table.unchecked()
    if not done:
        raise VilodError("No image is done yet, so there is nothing to export. Label some first.")

    out = out.expanduser().resolve()
    paths = {row.id: workspace.path(row.uri) for row in rows}
    images: list[Exported] = []
    failures: list[str] = []
    counts: Counter[str] = Counter()
    with export_folder(out, list(map(real_paths(), paths.values()))) as folder:
        for row, stem in zip(done, unique_stems([row.name for row in done]), strict=True):
            try:
                copy = for_export(ImageFile(paths[row.id], row.digest, row.width, row.height))
            except ImageError as error:
                failures.append(str(error))
            else:
                target = folder / writer.image_folder(row.split) / (stem + copy.suffix)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(copy.data)
                labels = _labels(boxes[row.id], names, writer, counts)
                images.append(Exported(target.name, row.width, row.height, row.split, labels))
                if copy.orientation != 1:
                    counts["Images whose EXIF orientation a reader must apply"] += 1
                if unchecked.get(row.checklist_id or 0):
                    counts["Images that were not checked for every class"] += 1
            progress("Exporting", len(images) + len(failures), len(done))
        if not images:
            raise VilodError(f"None of the done images can be read. {failures[0]}")
        notes = writer.write(folder, list(names.values()), images)
    notes += [f"{what}: {count:,}." for what, count in counts.items()]
    return ExportReport(
        format=writer.name,
        folder=str(out),
        images=len(images),
        boxes=sum(len(image.boxes) for image in images),
        notes=[f"Left out {failure}" for failure in failures] + notes,
    )


def unique_stems(names: Sequence[str]) -> list[str]:
    """A name keeps its stem if no other has it. Else its folders, then a number, set it apart."""
    paths = [PurePosixPath(name) for name in names]
    own = [_safe(path.stem) for path in paths]
    # The label file of `classes.jpg` would be read as the list of classes.
    uses = Counter(map(folded, [*own, "classes"]))
    taken = {stem for stem, count in uses.items() if count == 1} | {"classes"}
    numbers: dict[str, itertools.count[int]] = {}
    stems = []
    for path, stem in zip(paths, own, strict=True):
        if uses[folded(stem)] > 1:
            stem = base = _safe("_".join((*path.parent.parts, stem)))
            while folded(stem) in taken:
                stem = f"{base}_{next(numbers.setdefault(base, itertools.count(2)))}"
            taken.add(folded(stem))
        stems.append(stem)
    return stems


def _safe(stem: str) -> str:
    """Without what Windows, a line of a list or a scan for visible files would trip over."""
    stem = stem.encode()[:MAX_STEM_BYTES].decode(errors="ignore")
    return re.sub(r'[\x00-\x1f\\<>:"|?*]|^[\s.]|\s$', "_", stem)


def _labels(
    boxes: list[dict[str, Any]], names: dict[int, str], writer: Format, counts: Counter[str]
) -> list[Label]:
    labels = []
    for box in boxes:
        if box["ignore"] and not writer.keeps_ignore:
            counts["Ignore regions left out, as this format has none"] += 1
            continue
        if box["difficult"] and not writer.keeps_difficult:
            counts["Difficult boxes written as ordinary ones"] += 1
        # A box that a person accepted is theirs, so the model's score stays behind.
        fields = {key: box[key] for key in ("x1", "y1", "x2", "y2", "ignore", "difficult")}
        labels.append(Label(names[box["class_id"]], **fields))
    return labels
