"""An import's videos, as frames."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from vilod.core.errors import ImageError
from vilod.core.progress import Progress
from vilod.core.vocabulary import Split
from vilod.formats.records import Entry, Remark
from vilod.formats.registry import Found, Reading
from vilod.media.images import ImageFile
from vilod.media.video import Frame, distinct, file_digest, read_frames
from vilod.project.data.pieces import Cutting, Shelf
from vilod.project.transfer.import_files import Arrival, Stamp, stamp
from vilod.project.transfer.import_report import Notes, printable
from vilod.store.schema import OriginalRow

EVERY = 1.0
EVERY_FOR_CHANGE = 0.2

Taken = dict[float, tuple[ImageFile, Stamp]]


def take_frames(
    shelf: Shelf,
    reading: Reading,
    cutting: Cutting,
    is_copy: bool,
    notes: Notes,
    progress: Progress,
) -> list[Arrival]:
    """A frame is known by its video's content and its time, so no copy or rename repeats it."""
    arrivals: list[Arrival] = []
    first: dict[str, Path] = {}
    for path in reading.videos:
        try:
            video = _original(shelf, path, path.relative_to(reading.folder).as_posix())
        except ImageError as error:
            notes.left_out.append(Remark(path, None, str(error)))
            continue
        if first.setdefault(video.key, path) != path:
            message = f"A duplicate of {first[video.key]}. Its frames are added once."
            notes.warnings.append(Remark(path, None, message))
        elif taken := _take(shelf, video, path, cutting, notes, progress):
            shelf.note(video, path, is_copy)
            arrivals += _arrivals(shelf, video, taken)
    return arrivals


def _original(shelf: Shelf, path: Path, name: str) -> OriginalRow:
    if printable(str(path)) != str(path):
        raise ImageError("The file's name is not valid UTF-8. Rename it.")
    if not path.is_file():
        raise ImageError("This is not a regular file.")
    same = shelf.files.get(shelf.workspace.uri(path))
    if isinstance(same, OriginalRow) and (same.file_size, same.modified_ns) == stamp(path):
        return same
    try:
        digest = file_digest(path)
    except OSError as error:
        raise ImageError(f"The file can't be read: {error.strerror}.") from error
    key = digest[:16]
    return shelf.originals.get(key) or OriginalRow(key=key, name=name, digest=digest, cut={})


def _take(
    shelf: Shelf, video: OriginalRow, path: Path, cutting: Cutting, notes: Notes, progress: Progress
) -> Taken:
    def place(seconds: float) -> Path:
        return shelf.path(video, f"{round(seconds * 1000):09}.jpg")

    every = EVERY if cutting.change is None else EVERY_FOR_CHANGE
    cut = {
        "every": every if cutting.every is None else cutting.every,
        "change": cutting.change or 0,
    }
    if video.cut and cutting.every is None and cutting.change is None:
        cut = {name: video.cut[name] for name in cut}
    if video.cut.items() >= cut.items() and video.cut["times"]:
        kept = {time: found for time in video.cut["times"] if (found := shelf.find(place(time)))}
        if len(kept) == len(video.cut["times"]):
            return kept

    taken: Taken = {}
    looked_at = 0

    def frames() -> Iterator[Frame]:
        nonlocal looked_at
        for frame in read_frames(path, cut["every"], progress):
            looked_at += 1
            yield frame

    try:
        for frame in distinct(frames(), cut["change"]):
            target = place(frame.seconds)
            taken[frame.seconds] = shelf.find(target) or shelf.put(target, frame.image)
    except ImageError as error:
        rest = f" Its frames up to {max(taken):.1f} s are added." if taken else ""
        notes.left_out.append(Remark(path, None, str(error).removeprefix(f"{path}: ") + rest))
    if taken:
        message = (
            f"Frames taken: {len(taken):,} of {looked_at:,}, looking every {cut['every']:g} s."
        )
        dropped = " The others were too like the one before." if len(taken) < looked_at else ""
        notes.converted.append(Remark(path, None, message + dropped))
        video.cut = {**cut, "times": list(taken)}
    return taken


def _arrivals(shelf: Shelf, video: OriginalRow, taken: Taken) -> Iterator[Arrival]:
    known = (row for row in shelf.known.values() if row.video_key == video.key)
    sides = (
        sorted((row.seconds or 0, row.split) for row in known)
        if video.key in shelf.originals
        else []
    )
    stem = PurePosixPath(video.name).with_suffix("")
    for seconds, (file, stamped) in taken.items():
        found = Found(Entry(file.path, _nearest(sides, seconds), None))
        piece = {"name": f"{stem}_{file.path.name}", "video_key": video.key, "seconds": seconds}
        yield Arrival(found, shelf.workspace.uri(file.path), file, stamped, piece=piece)


def _nearest(sides: Sequence[tuple[float, Split]], seconds: float) -> Split | None:
    """A further frame of a known video joins its neighbour, or it would leak into the pool."""
    after = bisect_left(sides, seconds, key=lambda side: side[0])
    around = sides[max(after - 1, 0) : after + 1]
    return min(around, key=lambda side: abs(side[0] - seconds))[1] if around else None
