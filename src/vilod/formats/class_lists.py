"""The order of the classes, for formats that name a class only where a box has it."""

from collections.abc import Iterable
from pathlib import Path

from vilod.formats.records import Labels, Remark
from vilod.formats.source import Source
from vilod.formats.text import LabelError, read_lines

CLASS_LIST = "classes.txt"


def lines_of(file: Path | None, remarks: list[Remark]) -> list[str]:
    """Of a list that a data set can do without."""
    if file is not None:
        try:
            return [line for _, line in read_lines(file)]
        except LabelError as error:
            remarks.append(error.remark(file))
    return []


def nearest(source: Source, folder: Path, *names: str) -> Path | None:
    """The file or folder with one of these names that is nearest, within the data set."""
    near = (above for above in source.upward(folder) if above.is_relative_to(source.root))
    return next(filter(None, (source.find(above, name) for above in near for name in names)), None)


def class_order(listed: Iterable[str], read: Iterable[Labels | Remark | None]) -> list[str]:
    """The listed classes, then the others that are in use, sorted."""
    used = {box.name for labels in read if isinstance(labels, Labels) for box in labels.boxes}
    return list(dict.fromkeys([*listed, *sorted(used)]))
