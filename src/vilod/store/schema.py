"""The tables. A change here needs a migration in `migrations/versions`."""

import time
from typing import Any, ClassVar

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, MetaData, String, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from vilod.core.vocabulary import (
    FindingState,
    Mistake,
    ObjectSource,
    ObjectVerdict,
    Origin,
    Split,
    State,
)


class Row(DeclarativeBase):
    # SQLite can only alter constraints that have a name.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        float: Double,
        dict[str, Any]: JSON,
        list[int]: JSON,
        Split: String,
        State: String,
        Origin: String,
        Mistake: String,
        FindingState: String,
        ObjectSource: String,
        ObjectVerdict: String,
    }


class ProjectRow(Row):
    __tablename__ = "projects"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    folder: Mapped[str | None]
    """Where the project was last opened. Images that moved along with it are found from there."""
    split_after_model: Mapped[int] = mapped_column(default=0)
    """Models up to this version may have learned from images that are now held out."""
    settings: Mapped[dict[str, Any]] = mapped_column(default=dict)
    paused: Mapped[bool] = mapped_column(default=False)
    round: Mapped[int] = mapped_column(default=0)
    model_version: Mapped[int | None]
    cancelled_fingerprint: Mapped[str | None]
    """Names the labels whose training was cancelled, so that it does not start again by itself."""
    map_fitted: Mapped[int] = mapped_column(default=0)
    """How many images the layout was fitted to; the others are placed by their neighbours."""
    map_provisional: Mapped[bool] = mapped_column(default=False)
    """The layout was fitted early in the first indexing, which is not over yet."""
    map_layout: Mapped[dict[str, Any]] = mapped_column(default=dict)
    # Each serial grows when that part changes, so that a page knows what to fetch again.
    labels_serial: Mapped[int] = mapped_column(default=0)
    map_serial: Mapped[int] = mapped_column(default=0)
    predictions_serial: Mapped[int] = mapped_column(default=0)
    suggestions_serial: Mapped[int] = mapped_column(default=0)
    objects_serial: Mapped[int] = mapped_column(default=0)


class AuthorRow(Row):
    __tablename__ = "authors"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)


class ClassRow(Row):
    """A class. Classes are listed and exported in the order of their ids."""

    __tablename__ = "classes"
    __table_args__ = (UniqueConstraint("project_id", "name"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    name: Mapped[str]
    merged_into: Mapped[int | None] = mapped_column(ForeignKey("classes.id"))
    """A merged class stays, because older models, history and label files still name it."""
    is_old_name: Mapped[bool] = mapped_column(default=False)
    """Left behind by a rename. It never was a class of its own."""


class ChecklistRow(Row):
    """A set of classes that done images were checked for. Many images share one."""

    __tablename__ = "checklists"
    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    class_ids: Mapped[list[int]]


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


class BoxRow(Row):
    __tablename__ = "boxes"
    id: Mapped[int] = mapped_column(primary_key=True)
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), index=True)
    class_id: Mapped[int] = mapped_column(ForeignKey("classes.id"), index=True)
    x1: Mapped[float]
    y1: Mapped[float]
    x2: Mapped[float]
    y2: Mapped[float]
    author_id: Mapped[int] = mapped_column(ForeignKey("authors.id"))
    origin: Mapped[Origin]
    score: Mapped[float | None]
    ignore: Mapped[bool] = mapped_column(default=False)
    difficult: Mapped[bool] = mapped_column(default=False)


class ChangeRow(Row):
    """One change to an image's labels, with what stood there before it."""

    __tablename__ = "changes"
    id: Mapped[int] = mapped_column(primary_key=True)
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), index=True)
    author_id: Mapped[int] = mapped_column(ForeignKey("authors.id"))
    kind: Mapped[str]
    """`edit`, `bulk`, `import`, `model`, `audit`, `merge` or `undo`."""
    at: Mapped[float] = mapped_column(default=time.time)
    import_id: Mapped[int | None] = mapped_column(ForeignKey("imports.id"), index=True)
    """The import that made it, or whose undoing did."""
    before: Mapped[dict[str, Any]]
    undone: Mapped[bool] = mapped_column(default=False)


class PointRow(Row):
    """An image's embedding (float16) and its place on the map."""

    __tablename__ = "points"
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), primary_key=True)
    x: Mapped[float | None]
    y: Mapped[float | None]
    cluster: Mapped[int | None]
    embedding: Mapped[bytes]
    sharpness: Mapped[float | None]


class ModelRow(Row):
    __tablename__ = "models"
    __table_args__ = (UniqueConstraint("project_id", "version"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    version: Mapped[int]
    learner: Mapped[str]
    created: Mapped[float] = mapped_column(default=time.time)
    fingerprint: Mapped[str]
    """Names the labels that the model learned from."""
    class_ids: Mapped[list[int]]
    """The class behind each of the model's outputs."""
    summary: Mapped[dict[str, Any]]
    details: Mapped[dict[str, Any]] = mapped_column(default=dict, deferred=True)
    """The training curve and the confusion matrix, which are too large to read with each status."""


class PredictionRow(Row):
    """The latest detections in an image, as safetensors, and a summary for the map."""

    __tablename__ = "predictions"
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), primary_key=True)
    model_version: Mapped[int]
    confidence: Mapped[float]
    class_id: Mapped[int | None] = mapped_column(ForeignKey("classes.id"))
    detections: Mapped[bytes]
    held_out: Mapped[bool] = mapped_column(default=False)
    """The version learned from this image; these are by a part of it that did not."""


class SuggestionRow(Row):
    __tablename__ = "suggestions"
    id: Mapped[int] = mapped_column(primary_key=True)
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), index=True)
    round: Mapped[int] = mapped_column(index=True)
    strategy: Mapped[str]
    reason: Mapped[str]
    random: Mapped[bool]
    replaced: Mapped[bool] = mapped_column(default=False)
    """The image was skipped, and another has joined the batch for it."""


class ChoiceRow(Row):
    """How this round's batch was chosen."""

    __tablename__ = "choices"
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    strategy: Mapped[str]
    within: Mapped[list[int] | None]
    """The images of the lasso or filter, if there was one."""
    utility: Mapped[bytes]


class ObjectRow(Row):
    """A candidate box, which a person's verdict settles."""

    __tablename__ = "objects"
    # A page may still hold the id of an object that a new search has replaced.
    __table_args__ = ({"sqlite_autoincrement": True},)
    id: Mapped[int] = mapped_column(primary_key=True)
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), index=True)
    x1: Mapped[float]
    y1: Mapped[float]
    x2: Mapped[float]
    y2: Mapped[float]
    score: Mapped[float]
    source: Mapped[ObjectSource]
    word: Mapped[str | None]
    class_id: Mapped[int | None] = mapped_column(ForeignKey("classes.id"))
    """The proposed class, or the accepted one. None is “other”."""
    doubt: Mapped[float]
    similarity: Mapped[float | None]
    verdict: Mapped[ObjectVerdict] = mapped_column(default="open", index=True)


class CutoutRow(Row):
    """The embedding (float16) of an object's cut-out, apart so that objects are quick to list."""

    __tablename__ = "cutouts"
    object_id: Mapped[int] = mapped_column(
        ForeignKey("objects.id", ondelete="CASCADE"), primary_key=True
    )
    kind: Mapped[str]
    """Names the model that made it."""
    embedding: Mapped[bytes]


class WordSearchRow(Row):
    """The latest search by words, and how far it has come."""

    __tablename__ = "word_searches"
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    run: Mapped[int]
    search: Mapped[dict[str, Any]]
    running: Mapped[bool]
    after: Mapped[int]
    """The id of the last image that it has searched."""
    images: Mapped[int]
    objects: Mapped[int]
    answer: Mapped[dict[str, Any] | None]
    problem: Mapped[str | None]
    source: Mapped[ObjectSource | None]
    class_ids: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """For each word that names a class."""


class PreviewRow(Row):
    """What the latest words found in a few images."""

    __tablename__ = "previews"
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    content: Mapped[dict[str, Any]]


class ExampleRow(Row):
    """A picture of a class, as a small JPEG."""

    __tablename__ = "examples"
    __table_args__ = ({"sqlite_autoincrement": True},)
    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    class_id: Mapped[int] = mapped_column(ForeignKey("classes.id"))
    name: Mapped[str]
    digest: Mapped[str]
    picture: Mapped[bytes] = mapped_column(deferred=True)


class ClasserRow(Row):
    """What classes the cut-outs, as safetensors."""

    __tablename__ = "classers"
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    arrays: Mapped[bytes]
    details: Mapped[dict[str, Any]]


class SearchRow(Row):
    """An image in which objects were looked for, whether or not any were found."""

    __tablename__ = "searches"
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), primary_key=True)
    held_back: Mapped[bool] = mapped_column(default=False)
    """A person saw that something was missed."""


class ObjectViewRow(Row):
    """The object map's layout, or the latest search for more like a box."""

    __tablename__ = "object_views"
    name: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[dict[str, Any]]


class VerdictRow(Row):
    """One verdict on an object, with what stood there before it."""

    __tablename__ = "verdicts"
    id: Mapped[int] = mapped_column(primary_key=True)
    step: Mapped[int] = mapped_column(index=True)
    """Shared by the verdicts that were given at once, and are undone at once."""
    object_id: Mapped[int] = mapped_column(ForeignKey("objects.id", ondelete="CASCADE"), index=True)
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), index=True)
    author_id: Mapped[int] = mapped_column(ForeignKey("authors.id"))
    at: Mapped[float] = mapped_column(default=time.time)
    before: Mapped[dict[str, Any]]
    undone: Mapped[bool] = mapped_column(default=False)


class RunRow(Row):
    """The standing run of “Label the rest”."""

    __tablename__ = "runs"
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    model_version: Mapped[int]
    precision: Mapped[float]
    expected_precision: Mapped[float | None]
    expected_recall: Mapped[float | None]
    sample: Mapped[int]
    """How many of the accepted images a person is to check."""


class RunImageRow(Row):
    """An image that the run accepted or queued, with the mistakes that it expected there."""

    __tablename__ = "run_images"
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), primary_key=True)
    accepted: Mapped[bool]
    place: Mapped[int]
    """In the queue; or among the accepted images, in the random order of the check."""
    boxes: Mapped[int]
    wrong: Mapped[float]
    missed: Mapped[float]
    reason: Mapped[str]
    detections: Mapped[bytes | None]
    """The labels as they were accepted."""


class AuditRow(Row):
    """The last audit."""

    __tablename__ = "audits"
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    images: Mapped[int]
    fingerprint: Mapped[str]


class FindingRow(Row):
    """A likely mistake: boxes as the `boxes` table has them, and those to take their place."""

    __tablename__ = "findings"
    # A page may still hold the id of a finding that a later audit has replaced.
    __table_args__ = ({"sqlite_autoincrement": True},)
    id: Mapped[int] = mapped_column(primary_key=True)
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), index=True)
    kind: Mapped[Mistake]
    score: Mapped[float]
    labels: Mapped[list[dict[str, Any]]] = mapped_column(JSON)
    proposed: Mapped[list[dict[str, Any]]] = mapped_column(JSON)
    state: Mapped[FindingState] = mapped_column(default="open")
    settled_at: Mapped[float | None]


class JobRow(Row):
    __tablename__ = "jobs"
    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    kind: Mapped[str]
    arguments: Mapped[dict[str, Any]]
    priority: Mapped[int]
    state: Mapped[str] = mapped_column(default="queued")
    """`queued`, `running` or `failed`. A finished job's row is deleted."""
    queued_at: Mapped[float] = mapped_column(default=time.time)
    worker: Mapped[str | None]
    lease_until: Mapped[float | None]
    attempts: Mapped[int] = mapped_column(default=0)
    step: Mapped[str] = mapped_column(default="")
    done: Mapped[int] = mapped_column(BigInteger, default=0)
    total: Mapped[int] = mapped_column(BigInteger, default=0)
    seconds_left: Mapped[float | None]
    error: Mapped[str | None]
    curve: Mapped[list[dict[str, Any]]] = mapped_column(JSON, default=list)

    @property
    def asked(self) -> bool:
        return bool(self.arguments.get("asked"))
