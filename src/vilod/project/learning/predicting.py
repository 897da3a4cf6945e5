"""Running the model in use on a folder of images, one image, or a video."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import batched
from pathlib import Path

import numpy as np
from PIL import Image

from vilod.core.arrays import Floats, Ints
from vilod.core.boxes import at_most
from vilod.core.detections import Detections
from vilod.core.errors import ImageError, VilodError
from vilod.media import drawing, video
from vilod.media.images import ImageFile
from vilod.project.batches import Detect
from vilod.project.classes import ClassTable
from vilod.project.learning.versions import Loaded, Versions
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
    found: Detections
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
    shots = (
        _frames(library, loaded, source, every)
        if filmed
        else _files(library, loaded, source, unreadable)
    )
    out.parent.mkdir(parents=True, exist_ok=True)  # Fails now, and not after the indexing.
    with library.workspace.db.read() as session:
        table = ClassTable(library.workspace, session)
    names, positions = list(table.names.values()), table.positions(loaded.row.class_ids)
    usual = table.output_thresholds(loaded.row.class_ids, loaded.model.thresholds)
    thresholds = usual if min_score is None else np.full(len(positions), min_score)
    counts = Counter[str]()

    def rows() -> Generator[_Row]:
        with ExitStack() as stack:
            save = None if draw is None else _saver(stack, draw, source, filmed)
            for shot in shots:
                found = shot.found.above(thresholds)
                classes = positions[found.classes]
                if save:
                    pairs = zip(classes, found.scores, strict=True)
                    texts = [f"{names[kind]} {score:.2f}" for kind, score in pairs]
                    save(shot, _drawn(shot.image, found.boxes, classes, texts))
                counts.update(images=1, boxes=len(found))
                yield shot.name, *shot.image.size, found.boxes, classes, found.scores
            if not (filmed or counts):
                cause = next(iter(unreadable.values()), "")
                raise VilodError(f"There is no readable image in {source}. {cause}".strip())

    with closing(rows()) as predicted:
        write_predictions(out, names, predicted)
    return PredictReport(
        file=str(out),
        model_version=loaded.row.version,
        images=counts["images"],
        boxes=counts["boxes"],
        unreadable=unreadable,
    )


def _files(
    library: Library, loaded: Loaded, source: Path, unreadable: dict[str, str]
) -> Iterator[_Shot]:
    from vilod.media.scan import find_images, probe_all

    folder = source if source.is_dir() else source.parent
    paths = find_images(source) if source.is_dir() else [source]
    task, done = Detect(loaded.carried, remember=loaded.model.needs.pixels), 0
    while done < len(paths):
        part = paths[done : done + library.slice(BATCH)]
        library.progress("Predicting", done, len(paths))
        files, left = probe_all(part)
        unreadable.update((str(path), reason) for path, reason in left)
        for file, found in zip(files, library.outcomes(task, files, bulk=True), strict=True):
            if isinstance(found, ImageError):
                unreadable[str(file.path)] = str(found)
            else:
                yield _Shot(file.path.relative_to(folder).as_posix(), library.see(file), found)
        done += len(part)


def _frames(library: Library, loaded: Loaded, source: Path, every: float) -> Iterator[_Shot]:
    """On this machine, as only one can decode the video in order."""
    cache, models = library.workspace.cache, library.models
    frames = video.read_frames(source, every, library.progress)
    for batch in batched(frames, BATCH, strict=False):
        images = [
            Glimpse(ImageFile(source, "", *f.image.size), cache, models, f.image) for f in batch
        ]
        for frame, image, found in zip(batch, images, Detect(loaded.carried)(images), strict=True):
            assert not isinstance(found, ImageError)  # It is decoded already.
            name = f"{source.stem}_{round(frame.seconds * 1000):09}.jpg"
            yield _Shot(name, image, found, frame.seconds)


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
    from vilod.formats.coco import holds_predictions

    if out.is_dir():
        raise VilodError(f"{out} is a folder. Name a JSON file to write.")
    if out.is_file() and out.stat().st_size and not holds_predictions(out):
        raise VilodError(f"{out} exists and is not a file of predictions. Choose another name.")
