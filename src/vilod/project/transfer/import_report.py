"""What an import tells of itself."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from vilod.core.vocabulary import Split
from vilod.formats.records import Remark
from vilod.project.records import Record

Kind = Literal["summary", "conflict", "left_out", "converted", "warning"]


class Note(Record):
    kind: Kind
    path: str
    line: int | None
    message: str


class AddReport(Record):
    id: int | None
    """Names the import for an undo. None for a dry run, and where nothing changed."""
    dry_run: bool
    source: str
    format: str
    """The label format, or `images` for a plain folder."""
    added: int
    splits: dict[Split, int]
    """Where the added images went."""
    known: int
    labeled: int
    """Images that this import made done, or whose labels it changed."""
    boxes: int
    """The boxes in those images."""
    drafts: int
    """Images that got a model's labels, to be checked."""
    new_classes: list[str]
    notes: list[Note]


@dataclass
class Notes:
    """An import's remarks by kind, as they are gathered."""

    summary: list[str] = field(default_factory=list)
    conflicts: list[Remark] = field(default_factory=list)
    left_out: list[Remark] = field(default_factory=list)
    converted: list[Remark] = field(default_factory=list)
    warnings: list[Remark] = field(default_factory=list)

    def file(self, remarks: Iterable[Remark]) -> None:
        """Sorts what a reader says into what was left out and what needs a look."""
        for remark in remarks:
            (self.left_out if remark.left_out else self.warnings).append(remark)

    def listed(self, source: Path, shown: str) -> list[Note]:
        """Each remark once. Paths in `source` start with `shown`, the name its user knows it by."""
        kinds: dict[Kind, list[Remark]] = {
            "summary": [Remark(source, None, message) for message in self.summary],
            "conflict": self.conflicts,
            "left_out": self.left_out,
            "converted": self.converted,
            "warning": self.warnings,
        }
        return [
            Note(
                kind=kind,
                path=printable(str(remark.path).replace(str(source), shown)),
                line=remark.line,
                message=printable(remark.message.replace(str(source), shown)),
            )
            for kind, remarks in kinds.items()
            for remark in dict.fromkeys(remarks)
        ]


def printable(text: str) -> str:
    """Names that are not UTF-8 can't be sent as JSON."""
    return text.encode(errors="replace").decode()
