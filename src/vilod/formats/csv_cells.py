"""Text and numbers as spreadsheets read and write them."""

import re
from collections.abc import Iterable

from vilod.formats.text import LabelError, number

_NOT_TEXT = re.compile(
    r"'*(?:[-=+@＝＋－＠]|(?:true|false)$|(?!(?:0|[1-9]\d{0,9})$)[\d.][-\d.,/:%e ]*$)",
    re.IGNORECASE,
)
"""A formula, or what would be shown as another number or a date."""
_GROUPED = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_THOUSANDS = re.compile(r"-?\d{1,3}(,\d{3}\.\d+|\.\d{3},\d+|\s\d{3}([.,]\d+)?)")
"""Grouped digits that can be read in only one way."""
_SPACES = re.compile(r"\s")


def guarded(text: str) -> str:
    return f"'{text}" if _NOT_TEXT.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NOT_TEXT.match(cell) else cell


class Numbers:
    """Reads a table's numbers with the decimal mark that its cells show."""

    def __init__(self, cells: Iterable[str], delimiter: str) -> None:
        odd = [cell for cell in cells if "," in cell or _SPACES.search(cell)]
        marked = [cell for cell in odd if cell.rfind(",") > cell.rfind(".")]
        # Spreadsheets turn to semicolons where the comma is the decimal mark.
        self._commas = any(delimiter == ";" or not _GROUPED.fullmatch(cell) for cell in marked)
        self._plain = not odd

    def __call__(self, cell: str, line: int) -> float:
        if self._plain:
            return number(cell, line)
        if _GROUPED.fullmatch(cell) and ("," in cell) != self._commas:
            message = f"“{cell}” is ambiguous. Save the numbers without thousands separators."
            raise LabelError(message, line)
        if _THOUSANDS.fullmatch(cell):
            cell = re.sub(r"\s|[.,](?=.*[.,])", "", cell)
        return number(cell if "." in cell else cell.replace(",", "."), line)
