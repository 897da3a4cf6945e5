"""Running the model in use on a folder of images."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from vilod.core.arrays import Floats, Ints
from vilod.core.errors import VilodError
from vilod.core.parallel import each
from vilod.project.classes import ClassTable
from vilod.project.library import Library
from vilod.project.records import Record
from vilod.project.versions import Versions

BATCH = 32


class PredictReport(Record):
    file: str
    model_version: int
    images: int
    boxes: int
    unreadable: dict[str, str]
    """The files that were left out, with the reason."""


def predict_folder(
    library: Library, versions: Versions, folder: Path, out: Path, min_score: float | None
) -> PredictReport:
    from vilod.formats.coco import write_predictions
    from vilod.media.scan import find_images, probe_all

    if not folder.is_dir():
        raise VilodError(f"{folder} is not a folder.")
    _check_target(out)
    loaded = versions.load()
    if loaded is None:
        raise VilodError("The project has no model yet. Run `vilod train` first.")
    files, unreadable = probe_all(find_images(folder), library.progress)
    if not files:
        raise VilodError(f"There is no readable image in {folder}.")
    out.parent.mkdir(parents=True, exist_ok=True)  # Fails now, and not after the indexing.
    with library.workspace.db.read() as session:
        table = ClassTable(library.workspace, session)
    positions = np.array([list(table.names).index(table.aliases[c]) for c in loaded.row.class_ids])
    thresholds = loaded.model.thresholds
    if min_score is not None:
        thresholds = np.full_like(thresholds, min_score)
    images = [library.see(file) for file in files]
    list(each(lambda i: i.prepare(loaded.model.needs), images, "Indexing images", library.progress))
    boxes = 0

    def rows() -> Iterator[tuple[str, int, int, Floats, Ints, Floats]]:
        nonlocal boxes
        for start in range(0, len(images), BATCH):
            library.progress("Predicting", start, len(images))
            batch = images[start : start + BATCH]
            for image, found in zip(batch, loaded.model.predict(batch), strict=True):
                kept = found.above(thresholds)
                boxes += len(kept)
                name = image.file.path.relative_to(folder).as_posix()
                yield name, *image.size, kept.boxes, positions[kept.classes], kept.scores

    write_predictions(out, list(table.names.values()), rows())
    return PredictReport(
        file=str(out),
        model_version=loaded.row.version,
        images=len(files),
        boxes=boxes,
        unreadable={str(path): reason for path, reason in unreadable},
    )


def _check_target(out: Path) -> None:
    """Earlier predictions may be replaced, but no other file: it could hold someone's labels."""
    if out.is_dir():
        raise VilodError(f"{out} is a folder. Name a JSON file to write.")
    if out.is_file() and out.stat().st_size and not _holds_predictions(out):
        raise VilodError(f"{out} exists and is not a file of predictions. Choose another name.")


def _holds_predictions(path: Path) -> bool:
    try:
        return all("score" in found for found in json.loads(path.read_bytes())["annotations"])
    except (ValueError, KeyError, TypeError):
        return False
