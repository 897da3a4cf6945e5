"""Writing a project's labelled images as a data set."""

import itertools
import re
from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path, PurePosixPath

from vilod.core.collector import collector_paused
from vilod.core.errors import ImageError, VilodError
from vilod.core.progress import Progress, silent
from vilod.core.vocabulary import Split
from vilod.formats import FORMAT_NAMES
from vilod.formats.records import Exported, Format
from vilod.formats.registry import FORMATS
from vilod.formats.source import folded
from vilod.media.images import ImageFile, for_export
from vilod.media.objects import ObjectPath
from vilod.media.read_ahead import expecting
from vilod.media.scan import find_files
from vilod.project.data.originals import whole_file
from vilod.project.records import Record
from vilod.project.transfer import zips
from vilod.project.transfer.export_folder import export_folder
from vilod.project.transfer.export_labels import Selection, choose
from vilod.project.transfer.related import sources_near
from vilod.project.transfer.scratch import scratch
from vilod.project.workspace import Workspace

LABEL_SUFFIXES = (".json", ".xml", ".csv", ".yaml", ".txt")
MAX_STEM_BYTES = 235
"""Leaves room for a number and a suffix in the 255 bytes that file systems allow."""


class ExportReport(Record):
    format: str
    folder: str
    """The folder or the zip."""
    images: int
    boxes: int
    by_model: int
    """How many of the images have a model's labels."""
    notes: list[str]


@collector_paused()
def export_dataset(
    workspace: Workspace,
    format: str,
    out: Path,
    *,
    link: bool = False,
    model_labels: bool = False,
    tiles: bool = False,
    progress: Progress = silent,
) -> ExportReport:
    """Writes a folder, or a zip if `out` is named like one."""
    writer = FORMATS.get(format.lower())
    if writer is None:
        raise VilodError(f"There is no format “{format}”. Use {', '.join(FORMAT_NAMES)}.")
    out = out.expanduser().resolve()
    as_zip = out.suffix.lower() == ".zip" and not out.is_dir()
    if out.suffix.lower() in LABEL_SUFFIXES and not out.is_dir():
        raise VilodError(
            f"{out.name} is named like one file, but an export holds the images too. "
            "Name a folder, or a .zip."
        )
    if as_zip and link:
        raise VilodError("A zip can't hold links to images. Export to a folder, or copy them.")
    counts: Counter[str] = Counter()
    chosen = choose(workspace, writer, model_labels, tiles, counts)
    if not chosen.labels:
        raise VilodError("No image is done yet, so there is nothing to export. Label some first.")

    sources = partial(sources_near, workspace, out)
    target = _zipped(workspace, out, progress) if as_zip else export_folder(out, sources)
    files = {row.id: whole_file(workspace, row) for row in chosen.rows if row.id in chosen.labels}
    with target as folder, expecting(files.values()):
        images, failures = _write_images(files, chosen, writer, folder, link, counts, progress)
        if not images:
            raise VilodError(f"None of the done images can be read. {failures[0]}")
        progress("Writing the labels", 0, 0)
        notes = writer.write(folder, chosen.classes, images)
    notes += [f"{what}: {count:,}." for what, count in counts.items()]
    return ExportReport(
        format=writer.name,
        folder=str(out),
        images=len(images),
        boxes=sum(len(image.boxes) for image in images),
        by_model=sum(any(box.score is not None for box in image.boxes) for image in images),
        notes=[f"Left out {failure}" for failure in failures] + notes,
    )


@contextmanager
def _zipped(workspace: Workspace, out: Path, progress: Progress) -> Generator[Path]:
    zips.check_free(out, zips.EXPORT)
    with scratch(workspace) as folder:
        yield folder
        files = {file.relative_to(folder).as_posix(): file for file in find_files(folder)}
        zips.write_zip(out, zips.EXPORT, files, progress)


def _write_images(
    files: Mapping[int, ImageFile],
    chosen: Selection,
    writer: Format,
    folder: Path,
    link: bool,
    counts: Counter[str],
    progress: Progress,
) -> tuple[list[Exported], list[str]]:
    """The images that were written, and why the others were not."""

    @cache
    def home(split: Split) -> Path:
        (folder / writer.image_folder(split)).mkdir(parents=True, exist_ok=True)
        return folder / writer.image_folder(split)

    rows = [row for row in chosen.rows if row.id in chosen.labels]
    images: list[Exported] = []
    failures: list[str] = []
    for row, stem in zip(rows, unique_stems([row.name for row in rows]), strict=True):
        progress("Exporting", len(images) + len(failures), len(rows))
        file = files[row.id]
        try:
            copy = for_export(file)
        except ImageError as error:
            failures.append(str(error))
            continue
        target = home(row.split) / (stem + copy.suffix)
        if link and (remote := isinstance(file.path, ObjectPath)):
            counts["Images that were copied, as a link can't lead into a bucket"] += 1
        if link and not (copy.converted or remote):
            target.symlink_to(file.path)
        else:
            target.write_bytes(copy.data)
        images.append(
            Exported(target.name, row.width, row.height, row.split, chosen.labels[row.id])
        )
        if copy.orientation != 1:
            counts["Images whose EXIF orientation a reader must apply"] += 1
    return images, failures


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
    return re.sub(r'[\x00-\x1f/\\<>:"|?*]|^[\s.]|\s$', "_", stem)
