"""Running the model in use on a folder of images, one image, or a video."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image

from vilod.core.arrays import Floats, Ints
from vilod.core.boxes import at_most
from vilod.core.errors import VilodError
from vilod.core.parallel import each
from vilod.core.progress import silent
from vilod.media import drawing, video
from vilod.media.images import ImageFile
from vilod.media.read_ahead import expecting
from vilod.project.classes import ClassTable
from vilod.project.learning.versions import Versions
from vilod.project.library import Library
from vilod.project.records import Record
from vilod.project.seen import Glimpse, SeenImage
from vilod.project.transfer.export_folder import export_folder

BATCH = 16
LARGEST_DRAWING = 4_096
_Row = tuple[str, int, int, Floats, Ints, Floats]


class PredictReport(Record):
    file: str
    model_version: int
    images: int
    boxes: int
    unreadable: dict[str, str]
    """The files that were left out, with the reason."""


@dataclass(frozen=True)
class _Shot:
    name: str
    image: SeenImage
    seconds: float = 0


def predict_source(
    library: Library,
    versions: Versions,
    source: Path,
    out: Path,
    min_score: float | None,
    every: float = 0,
    draw: Path | None = None,
) -> PredictReport:
    from vilod.formats.coco import write_predictions

    if not source.exists():
        raise VilodError(f"{source} does not exist.")
    if not every >= 0:
        raise VilodError("The seconds between frames must be 0 or more.")
    _check_target(out)
    loaded = versions.require()
    filmed = source.is_file() and video.is_video(source)
    unreadable: dict[str, str] = {}
    shots = _frames(library, source, every) if filmed else _files(library, source, unreadable)
    out.parent.mkdir(parents=True, exist_ok=True)  # Fails now, and not after the indexing.
    with library.workspace.db.read() as session:
        table = ClassTable(library.workspace, session)
    names, positions = list(table.names.values()), table.positions(loaded.row.class_ids)
    model = loaded.model
    thresholds = model.thresholds if min_score is None else np.full(len(positions), min_score)

    def rows(save: Callable[[_Shot, Image.Image], None] | None) -> Iterator[_Row]:
        while batch := list(islice(shots, BATCH)):
            images = [shot.image for shot in batch]
            with expecting(image.file for image in images):
                list(each(lambda image: image.prepare(model.needs), images, "", silent))
            for shot, every_box in zip(batch, model.predict(images), strict=True):
                found = every_box.above(thresholds)
                classes = positions[found.classes]
                if save:
                    pairs = zip(classes, found.scores, strict=True)
                    texts = [f"{names[kind]} {score:.2f}" for kind, score in pairs]
                    save(shot, _drawn(shot.image, found.boxes, classes, texts))
                yield shot.name, *shot.image.size, found.boxes, classes, found.scores

    with ExitStack() as stack:
        save = None if draw is None else _saver(stack, draw, source, filmed)
        predicted = list(rows(save))
    write_predictions(out, names, predicted)
    return PredictReport(
        file=str(out),
        model_version=loaded.row.version,
        images=len(predicted),
        boxes=sum(len(row[-1]) for row in predicted),
        unreadable=unreadable,
    )


def _files(library: Library, source: Path, unreadable: dict[str, str]) -> Iterator[_Shot]:
    from vilod.media.scan import find_images, probe_all

    folder = source if source.is_dir() else source.parent
    files, left = probe_all(find_images(source) if source.is_dir() else [source], library.progress)
    unreadable.update((str(path), reason) for path, reason in left)
    if not files:
        cause = next(iter(unreadable.values()), "")
        raise VilodError(f"There is no readable image in {source}. {cause}".strip())
    for done, file in enumerate(files):
        library.progress("Predicting", done, len(files))
        yield _Shot(file.path.relative_to(folder).as_posix(), library.see(file))


def _frames(library: Library, source: Path, every: float) -> Iterator[_Shot]:
    models = library.models
    for frame in video.read_frames(source, every, library.progress):
        file = ImageFile(source, "", *frame.image.size)
        image = Glimpse(file, library.workspace.cache, models, frame.image)
        yield _Shot(f"{source.stem}_{round(frame.seconds * 1000):09}.jpg", image, frame.seconds)


def _drawn(image: SeenImage, boxes: Floats, classes: Ints, texts: list[str]) -> Image.Image:
    picture = Image.fromarray(image.pixels(at_most(image.size, LARGEST_DRAWING)))
    scale = max(picture.size) / max(image.size)
    return drawing.with_boxes(picture, boxes * scale, classes, texts)


def _saver(
    stack: ExitStack, draw: Path, source: Path, filmed: bool
) -> Callable[[_Shot, Image.Image], None]:
    if draw.resolve().is_relative_to(source.resolve()):
        raise VilodError(f"{draw} is inside {source}. Choose a folder outside it for the drawings.")
    folder = stack.enter_context(export_folder(draw, lambda: [source.resolve()]))
    if filmed:
        add = stack.enter_context(drawing.video_writer(folder / f"{source.stem}.mp4"))
        return lambda shot, picture: add(picture, shot.seconds)

    def save(shot: _Shot, picture: Image.Image) -> None:
        # The old suffix stays, as x.jpg and x.png are two images.
        name = shot.name if shot.name.endswith(".jpg") else f"{shot.name}.jpg"
        # In a bucket, a folder may be called anything.
        file = folder.joinpath(*(p if p.strip(".") else f"_{p}" for p in name.split("/")))
        file.parent.mkdir(parents=True, exist_ok=True)
        picture.save(file, quality=90)

    return save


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
