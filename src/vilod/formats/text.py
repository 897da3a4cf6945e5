"""Reading label files, with errors that name the place and the cause."""

import math
import reprlib
import stat
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from vilod.core.errors import DeniedError
from vilod.formats.records import Remark
from vilod.media import bucket_visit
from vilod.media.objects import ObjectPath

MB = 10**6
MAX_LISTING_BYTES = 2_000 * MB
"""For a file that may speak of a whole data set. COCO's largest has 470 MB."""
MAX_TEXT_BYTES = 50 * MB
"""For one image's boxes, or a list of names."""
DONE = "vilod_done"
"""Marks an image as checked. Other tools also list images that nobody has looked at."""


class LabelError(Exception):
    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line

    def remark(self, path: Path) -> Remark:
        return Remark(path, self.line, str(self))


def read_bytes(path: Path, limit: int = MAX_TEXT_BYTES, *, head: bool = False) -> bytes:
    """With `head`, a longer file is cut at the limit instead of refused."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise LabelError("This is not an ordinary file.")
        if status.st_size > limit and not head:
            raise LabelError(f"The file is larger than the limit of {limit // MB:,} MB.")
        if isinstance(path, ObjectPath):
            return bucket_visit.current().read(path, limit)
        with path.open("rb", buffering=0) as file:
            return file.read(limit) if status.st_size > limit else file.readall()
    except DeniedError as error:
        raise LabelError("The file can't be read: access is denied.") from error
    except OSError as error:
        raise LabelError(f"The file can't be read: {error.strerror}.") from error


def holds(data: bytes, *marks: bytes) -> bool:
    """Whether a file has one of these ASCII marks, also if it is UTF-16."""
    if b"\0" in data[:8]:
        data = data.replace(b"\0", b"")
    return any(mark in data for mark in marks)


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    try:
        return read_bytes(path, limit).decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise LabelError("The file is not UTF-8 text. Save it as UTF-8.", line) from error


def read_lines(path: Path) -> list[tuple[int, str]]:
    """The lines that are not blank, stripped, each with its number."""
    # Files that were joined have a byte order mark at the start of a later line too.
    text = read_text(path).replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    return [(place, line) for place, line in enumerate(map(str.strip, text.split("\n")), 1) if line]


def write_text(path: Path, text: str) -> None:
    try:
        path.write_bytes(text.encode())
    except FileNotFoundError:
        path.parent.mkdir(parents=True)
        path.write_bytes(text.encode())


def write_lines(path: Path, lines: Iterable[str]) -> None:
    write_text(path, "".join([f"{line}\n" for line in lines]))


def number(value: Any, line: int | None = None) -> float:
    try:
        result = float(value)
    except ValueError, TypeError, OverflowError:
        result = math.nan
    if not math.isfinite(result) or isinstance(value, bool):
        raise LabelError(f"{reprlib.repr(value)} is not a number.", line)
    return result


def confidence(value: object, line: int | None = None) -> float | None:
    if value is None or value == "":
        return None
    score = number(value, line)
    if not 0 <= score <= 1:
        raise LabelError(f"{score:g} is no confidence from 0 to 1.", line)
    return score


def class_name(value: object, line: int | None = None) -> str:
    name = str(value).strip() if isinstance(value, str | int | float) else ""
    if not name:
        raise LabelError("A box has no class.", line)
    return name


def flag(value: object) -> bool:
    return bool(value) and str(value).strip().lower() in ("1", "1.0", "true", "yes")


def stated_size(width: object, height: object) -> tuple[float, float] | None:
    """None where a tool wrote nothing useful. The image has the real size anyway."""
    try:
        size = number(width), number(height)
    except LabelError:
        return None
    return size if min(size) > 0 else None
