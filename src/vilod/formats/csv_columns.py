"""Recognising a table's header row, however its columns are spelled."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

from vilod.formats.text import DONE, LabelError
from vilod.media.scan import is_image

SPELLINGS = {
    "image": "filename imagename imagepath filepath imagefile imgname imgpath image file path img "
    "imageid frame",
    "class": "classname labelname categoryname class label category name object type classid "
    "categoryid labelid",
    "xmin": "xmin x1 left xtl minx",
    "ymin": "ymin y1 top ytl miny",
    "xmax": "xmax x2 right xbr maxx",
    "ymax": "ymax y2 bottom ybr maxy",
    "x": "bboxx boxx x",
    "y": "bboxy boxy y",
    "cx": "xcenter centerx xcentre centrex cx xc",
    "cy": "ycenter centery ycentre centrey cy yc",
    "w": "bboxwidth boxwidth bboxw boxw w",
    "h": "bboxheight boxheight bboxh boxh h",
    "width": "width",
    "height": "height",
    "image_width": "imagewidth imgwidth",
    "image_height": "imageheight imgheight",
    "split": "split subset set",
    "score": "score confidence conf",
    "ignore": "ignore iscrowd",
    "difficult": "difficult",
    DONE: "viloddone",
}
"""Without case, spaces and punctuation. Where a table has two, the earlier here is used."""
DELIMITERS = ",;\t|"
HEAD_LINES = 20
EXAMPLE = "such as filename,class,xmin,ymin,xmax,ymax"


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    cells: list[str]
    columns: dict[str, int]
    box: list[int]
    """The four columns of a box."""
    layout: str
    """`corners`, or `corner` or `centre` followed by the size."""


def find_header(head: str, certain: bool) -> Header | None:
    """None for a table about something else. A title may stand above the header."""
    lines = re.split("\r\n|\r|\n", head)[:HEAD_LINES]
    rows = [
        (place, delimiter, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
        for place, line in enumerate(lines, 1)
        for delimiter in DELIMITERS
    ]
    for place, delimiter, cells in rows:
        columns = _columns(cells)
        if (found := _box(columns)) and (certain or columns.keys() & {"image", "class"}):
            for needed in ("image", "class"):
                if needed not in columns:
                    message = f"No column names the {needed}. Use a header {EXAMPLE}."
                    raise LabelError(message, place)
            return Header(place, delimiter, cells, columns, *found)
    if certain or any(_is_box_row(cells) for place, _, cells in rows if place == 1):
        raise LabelError(f"No row names a box's columns. Add a header {EXAMPLE}.")
    return None


def _columns(cells: list[str]) -> dict[str, int]:
    # A unit in brackets is no part of the name.
    names = [re.sub(r"\([^()]{0,20}\)|[^a-z0-9]", "", cell.lower()) for cell in cells]
    columns = {}
    for key, spellings in SPELLINGS.items():
        if name := next((word for word in spellings.split() if word in names), None):
            columns[key] = names.index(name)
    # `name` is the class beside an image column, and the image beside a class column.
    if "image" not in columns and "name" in names and names[columns["class"]] != "name":
        columns["image"] = names.index("name")
    return columns


def _box(columns: dict[str, int]) -> tuple[list[int], str] | None:
    """Also settles whether `width` and `height` are the box's or the image's."""
    corners = ("xmin", "ymin", "xmax", "ymax")
    sized = ("w", "h") if {"w", "h"} <= columns.keys() else ("width", "height")
    for keys, layout in (
        (corners, "corners"),
        (("xmin", "ymin", *sized), "corner"),
        (("cx", "cy", *sized), "centre"),
        (("x", "y", *sized), "corner"),
    ):
        if columns.keys() >= set(keys):
            for side in {"width", "height"} & columns.keys() - set(keys):
                columns.setdefault(f"image_{side}", columns[side])
            return [columns[key] for key in keys], layout
    return None


def _is_box_row(cells: list[str]) -> bool:
    numbers = sum(bool(re.fullmatch(r"-?[\d.]+", cell.strip())) for cell in cells)
    return numbers >= 4 and any(is_image(Path(cell)) for cell in cells)
