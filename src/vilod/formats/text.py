"""Reading label files, with errors that name the place and the cause."""

import math
from pathlib import Path

from vilod.formats.records import Remark


class LabelError(Exception):
    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line

    def remark(self, path: Path) -> Remark:
        return Remark(path, self.line, str(self))


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise LabelError(f"The file can't be read: {error.strerror}.") from error


def read_lines(path: Path) -> list[tuple[int, str]]:
    """The lines that are not blank, stripped, each with its number."""
    try:
        lines = [line.decode("utf-8-sig").strip() for line in read_bytes(path).splitlines()]
    except UnicodeDecodeError as error:
        raise LabelError("The file is not UTF-8 text. Save it as UTF-8.") from error
    return [(number, line) for number, line in enumerate(lines, 1) if line]


def write_lines(path: Path, lines: list[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())


def number(value: object, line: int | None = None) -> float:
    try:
        result = float(str(value))
    except ValueError:
        result = math.nan
    if not math.isfinite(result):
        raise LabelError(f"{value!r:.40} is not a number.", line)
    return result


def flag(value: object) -> bool:
    return str(value).strip().lower() in ("1", "1.0", "true", "yes")


def stated_size(width: object, height: object) -> tuple[float, float] | None:
    """None where a tool wrote nothing useful. The image has the real size anyway."""
    try:
        size = number(width), number(height)
    except LabelError:
        return None
    return size if min(size) > 0 else None
