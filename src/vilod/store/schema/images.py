"""Images, and the imports that brought them."""

import time
from typing import Any

from sqlalchemy import BigInteger, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from vilod.core.vocabulary import (
    KeptFor,
    Split,
    State,
)
from vilod.store.schema.base import Row
from vilod.store.schema.stamps import stamp_of


class ImportRow(Row):
    """An import, with what it takes to undo it."""

    __tablename__ = "imports"
    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    author_id: Mapped[int] = mapped_column(ForeignKey("authors.id"))
    at: Mapped[float] = mapped_column(default=time.time)
    source: Mapped[str]
    format: Mapped[str]
    home: Mapped[str | None]
    """The folder in `uploads` that holds the files of a zip or an upload."""
    added: Mapped[int] = mapped_column(default=0)
    labeled: Mapped[int] = mapped_column(default=0)
    boxes: Mapped[int] = mapped_column(default=0)
    drafts: Mapped[int] = mapped_column(default=0)
    class_ids: Mapped[list[int]] = mapped_column(default=list)
    """The classes that it made."""
    moves: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """The split before and after, for each known image that it moved, by id."""
    report: Mapped[dict[str, Any]] = mapped_column(default=dict, deferred=True)
    finished: Mapped[bool] = mapped_column(default=False)
    undone: Mapped[bool] = mapped_column(default=False)

    @property
    def changed_something(self) -> bool:
        return any((self.added, self.labeled, self.drafts, self.class_ids, self.moves))


class OriginalRow(Row):
    """A video or a large image, which the project holds as frames or tiles."""

    __tablename__ = "originals"
    key: Mapped[str] = mapped_column(primary_key=True)
    """Names the folder of its pieces."""
    uri: Mapped[str]
    name: Mapped[str]
    digest: Mapped[str]
    file_size: Mapped[int] = mapped_column(BigInteger)
    modified_ns: Mapped[int] = mapped_column(BigInteger)
    cut: Mapped[dict[str, Any]]
    """How it was cut: `every` and `change`, or `width`, `height`, `side` and `overlap`."""
    problem: Mapped[str | None]


class SketchRow(Row):
    """What near duplicates are told by."""

    __tablename__ = "sketches"
    digest: Mapped[str] = mapped_column(primary_key=True)
    cells: Mapped[bytes]


class ImageRow(Row):
    __tablename__ = "images"
    # An undone import frees ids that pages and jobs may still hold, so none is used twice.
    __table_args__ = (UniqueConstraint("project_id", "uri"), {"sqlite_autoincrement": True})
    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    import_id: Mapped[int | None] = mapped_column(ForeignKey("imports.id"), index=True)
    uri: Mapped[str]
    name: Mapped[str]
    """The path below the folder that was added, with forward slashes."""
    digest: Mapped[str] = mapped_column(index=True)
    """SHA-256 of the file."""
    file_size: Mapped[int] = mapped_column(BigInteger)
    modified_ns: Mapped[int] = mapped_column(BigInteger)
    width: Mapped[int]
    height: Mapped[int]
    split: Mapped[Split] = mapped_column(default="pool")
    state: Mapped[State] = mapped_column(default="unlabeled", index=True)
    revision: Mapped[int] = mapped_column(default=0)
    checklist_id: Mapped[int | None] = mapped_column(ForeignKey("checklists.id"))
    done_round: Mapped[int | None]
    """The round in which a person finished it. An import belongs to none."""
    vouched: Mapped[bool] = mapped_column(default=False)
    """A draft whose labels “Label the rest” accepted, and that no person has touched since."""
    kept: Mapped[KeptFor | None]
    """Why the prediction endpoint kept it. None for an image that a person added."""
    indexed_for: Mapped[str | None]
    """Names the stage-two features that were last cached for this image."""
    problem: Mapped[str | None]
    """Why the file can't be read any more. Its labels stay."""
    video_key: Mapped[str | None] = mapped_column(ForeignKey("originals.key"))
    seconds: Mapped[float | None]
    """A frame's time in its video."""
    whole_key: Mapped[str | None] = mapped_column(ForeignKey("originals.key"))
    tile_x: Mapped[int | None]
    tile_y: Mapped[int | None]
    """A tile's top left corner in the whole image."""
    stamp: Mapped[int] = stamp_of("images")


class PointRow(Row):
    """An image's embedding (float16) and its place on the map."""

    __tablename__ = "points"
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), primary_key=True)
    x: Mapped[float | None]
    y: Mapped[float | None]
    cluster: Mapped[int | None]
    embedding: Mapped[bytes]
    sharpness: Mapped[float | None]
    stamp: Mapped[int] = stamp_of("points")
