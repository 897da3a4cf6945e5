"""CSV: a table with a row for each box."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from vilod.core.vocabulary import Split
from vilod.formats.class_lists import CLASS_LIST, lines_of, nearest
from vilod.formats.csv_cells import Numbers, guarded, unguarded
from vilod.formats.csv_columns import Header, find_header
from vilod.formats.geometry import MAX_FRACTION, around
from vilod.formats.listings import Item, Listing, read_listings
from vilod.formats.records import Dataset, Exported, Label, Labels, Remark, caution
from vilod.formats.source import Source
from vilod.formats.splits import EXPORT_NAMES, folder_split
from vilod.formats.text import (
    DONE,
    MAX_LISTING_BYTES,
    LabelError,
    class_name,
    confidence,
    flag,
    read_bytes,
    read_text,
    stated_size,
    write_lines,
)

COLUMNS = ["filename", "width", "height", "class", "xmin", "ymin", "xmax", "ymax"]
COLUMNS += ["score", "ignore", "difficult", "split", DONE]
CORNER_OR_CENTRE = (
    "x and y are read as a box's top left corner. If they are its centre, as in YOLO, "
    "name the columns x_center and y_center."
)
Row = tuple[int, list[str]]
"""A line's number and its cells."""


class Csv:
    name = "csv"
    descriptions: tuple[str, ...] = (".csv", ".tsv")
    keeps_ignore = True
    keeps_difficult = True

    def read(self, source: Source) -> Iterator[Dataset]:
        return read_listings(source, self.descriptions, partial(_listing, source))

    def image_folder(self, split: Split) -> str:
        return f"images/{EXPORT_NAMES[split]}"

    def write(self, folder: Path, classes: Sequence[str], images: Sequence[Exported]) -> list[str]:
        names = {name: guarded(name) for name in classes}
        # Excel takes a file for UTF-8 only if it starts with a byte order mark.
        with (folder / "annotations.csv").open("w", encoding="utf-8-sig", newline="") as file:
            table = csv.writer(file)
            table.writerow(COLUMNS)
            for image in images:
                start = f"{self.image_folder(image.split)}/{image.name}", image.width, image.height
                boxes = [
                    (names[b.name], *_rounded(b), b.score, int(b.ignore), int(b.difficult))
                    for b in image.boxes
                ]
                end = EXPORT_NAMES[image.split], 1
                table.writerows((*start, *box, *end) for box in boxes or [("",) * 8])
        write_lines(folder / CLASS_LIST, classes)
        changed = sum(name != cell for name, cell in names.items())
        note = f"Class names written after a ', so that a spreadsheet keeps them: {changed:,}."
        return [note] if changed else []


def _rounded(box: Label) -> list[float]:
    return [round(value, 3) for value in (box.x1, box.y1, box.x2, box.y2)]


def _listing(source: Source, file: Path) -> Listing | None:
    head = read_bytes(file, 50_000, head=True).replace(b"\0", b"").decode("utf-8-sig", "replace")
    header = find_header(head, certain=file == source.description)
    if header is None:
        return None
    images = _rows_by_image(read_text(file, MAX_LISTING_BYTES), header)
    numeric = header.box + [place for key, place in header.columns.items() if key == "score"]
    cells = (row[place] for rows in images.values() for _, row in rows for place in numeric)
    numbers = Numbers(cells, header.delimiter)
    items = []
    for (name, split), rows in images.items():
        labels: Labels | Remark | None
        try:
            labels = _labels(file, header, rows, numbers)
        except LabelError as error:
            labels = error.remark(file)
        items.append(Item(name, labels, split))

    remarks: list[Remark] = []
    boxes = [box for item in items if isinstance(item.labels, Labels) for box in item.labels.boxes]
    if boxes and all(max(box.x1, box.y1, box.x2, box.y2) <= MAX_FRACTION for box in boxes):
        remarks.append(caution(file, "No coordinate is above 1, so all are read as fractions."))
        if header.box[0] == header.columns.get("x"):
            remarks.append(caution(file, CORNER_OR_CENTRE))
        items = [
            replace(i, labels=replace(i.labels, relative=True))
            if isinstance(i.labels, Labels)
            else i
            for i in items
        ]
    return Listing(items, lines_of(nearest(source, file.parent, CLASS_LIST), remarks), remarks)


def _rows_by_image(text: str, header: Header) -> dict[tuple[str, Split | None], list[Row]]:
    lines = io.StringIO(text, newline="")
    for _ in range(header.line):
        lines.readline()
    table = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True)
    names = [cell.strip() for cell in header.cells]
    image, split = header.columns["image"], header.columns.get("split")
    images: dict[tuple[str, Split | None], list[Row]] = defaultdict(list)
    line = header.line + 1
    try:
        for row in table:
            cells = [cell.strip() for cell in row] + [""] * (len(names) - len(row))
            if any("\n" in cells[place] for place in (image, header.columns["class"], *header.box)):
                raise LabelError("A quotation mark is not closed.", line)
            if cells[image] and cells != names:
                stated = None if split is None else folder_split(cells[split])
                images[unguarded(cells[image]), stated].append((line, cells))
            elif not cells[image] and any(cells[place][-1:].isdigit() for place in header.box):
                raise LabelError("A box has no image. Name it in every row.", line)
            line = header.line + table.line_num + 1
    except csv.Error as error:
        raise LabelError(f"This is not valid CSV: {error}.", line) from error
    return images


def _labels(file: Path, header: Header, rows: list[Row], numbers: Numbers) -> Labels | None:
    boxes = []
    for line, cells in rows:
        if any(cells[len(header.cells) :]):
            raise LabelError("The row has more cells than the header.", line)
        row = {key: cells[place] for key, place in header.columns.items()}
        if not row["class"] and not any(cells[place] for place in header.box):
            continue
        x1, y1, x2, y2 = [numbers(cells[place], line) for place in header.box]
        if header.layout == "corner":
            x2, y2 = x1 + x2, y1 + y2
        elif header.layout == "centre":
            x1, y1, x2, y2 = around(x1, y1, x2, y2)
        score = confidence(numbers(row["score"], line), line) if row.get("score") else None
        flags = flag(row.get("ignore")), flag(row.get("difficult"))
        name = class_name(unguarded(row["class"]), line)
        boxes.append(Label(name, x1, y1, x2, y2, score, *flags, line))
    if not boxes and not flag(row.get(DONE)):
        return None
    size = stated_size(row.get("image_width"), row.get("image_height"))
    return Labels(file, tuple(boxes), stated_size=size)
