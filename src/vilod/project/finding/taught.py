"""The cut-outs whose class a person has given: boxes, rejected objects and example images."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Select, func, literal, select

from vilod.project.classes import ClassTable
from vilod.project.library import Library
from vilod.project.reviewing.objects import OTHER
from vilod.store.schema import BoxRow, ExampleRow, ImageRow, ObjectRow

MAX_PER_CLASS = 300
"""The latest ones."""


class Cut(NamedTuple):
    image_id: int
    class_id: int
    x1: float
    y1: float
    x2: float
    y2: float


class Picture(NamedTuple):
    id: int
    class_id: int
    digest: str


@dataclass(frozen=True)
class Taught:
    cuts: list[Cut]
    pictures: list[Picture]

    @property
    def counts(self) -> Counter[int]:
        """By class id, `OTHER` included."""
        return Counter([c.class_id for c in self.cuts] + [p.class_id for p in self.pictures])

    @property
    def class_ids(self) -> list[int]:
        return sorted(self.counts.keys() - {OTHER})

    def fingerprint(self, *more: object) -> str:
        return hashlib.sha256(repr((self, more)).encode()).hexdigest()


def read_taught(library: Library) -> Taught:
    """From the pool alone, and never from a model's labels."""
    usable = library.learnable() & (ImageRow.state != "skipped")

    def latest(row: Any, class_id: Any, *conditions: Any) -> Select[*tuple[Any, ...]]:
        rank = func.row_number().over(partition_by=class_id, order_by=row.id.desc()).label("rank")
        query = select(row.image_id, class_id.label("given"), row.x1, row.y1, row.x2, row.y2, rank)
        ranked = query.join(ImageRow).where(usable, *conditions).subquery()
        return select(*list(ranked.c)[:-1]).where(ranked.c.rank <= MAX_PER_CLASS)

    boxes = latest(BoxRow, BoxRow.class_id, BoxRow.origin != "model", ~BoxRow.ignore)
    rejected = latest(ObjectRow, literal(OTHER), ObjectRow.verdict == "rejected")
    examples = select(ExampleRow.id, ExampleRow.class_id, ExampleRow.digest).order_by(ExampleRow.id)
    with library.workspace.db.read() as session:
        aliases = ClassTable(library.workspace, session).aliases
        cuts = sorted(Cut(*row) for query in (boxes, rejected) for row in session.execute(query))
        shown = session.execute(examples.where(ExampleRow.class_id.in_(aliases)))
        return Taught(cuts, [Picture(key, aliases[c], digest) for key, c, digest in shown])
