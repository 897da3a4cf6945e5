"""Builds a large project quickly: `python -m benchmarks.synthetic FOLDER IMAGES`.

Its embeddings, places and detections are made up, and no model has computed them. Each image is
one of a few drawn scenes with its id appended, so that no two are copies. A file exists only once
`write_files` has made it, which is why the project is paused and does not train by itself.
"""

import hashlib
import io
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageOps
from sqlalchemy import Table, insert, select, update

from vilod import Project
from vilod.core.arrays import Floats, Ints
from vilod.core.detections import Detections, majority
from vilod.project.learning.stored_detections import pack_detections
from vilod.project.records import Box, Edit
from vilod.select.mean_confidence import mean_confidence
from vilod.store.schema import ImageRow, PointRow, PredictionRow, ProjectRow

CLASSES = ("disc", "block", "wedge")
COLOURS = ("#d9480f", "#1c7ed6", "#f2c200")
WIDTH, HEIGHT = 320, 240
TOPICS, SPOTS, DIMENSIONS = 36, 4_096, 384
TRAINED_ON, DONE, SCORED = 9, 120, 20_000
BATCH = 20_000


@dataclass(frozen=True)
class Scene:
    jpeg: bytes
    boxes: Floats
    classes: Ints


@cache
def scene(topic: int) -> Scene:
    rng = np.random.default_rng(topic)
    top, bottom = (tuple(rng.integers(130, 250, 3).tolist()) for _ in range(2))
    image = ImageOps.colorize(Image.linear_gradient("L"), top, bottom).resize((WIDTH, HEIGHT))
    pen, boxes, kind = ImageDraw.Draw(image), [], topic % len(CLASSES)
    for column in range(rng.integers(1, 4)):
        x, y, side = 105 * column + 10, int(rng.integers(10, 140)), int(rng.integers(55, 90))
        boxes.append((x, y, x + side, y + side))
        wedge = [(x, y + side), (x + side, y + side), (x + side // 2, y)]
        draw = (pen.ellipse, pen.rectangle, pen.polygon)[kind]
        draw(wedge if kind == 2 else boxes[-1], COLOURS[kind])
    file = io.BytesIO()
    image.save(file, "JPEG")
    return Scene(file.getvalue(), np.array(boxes, np.float32), np.full(len(boxes), kind))


def name_of(image_id: int) -> str:
    return f"camera-{image_id % TOPICS:02}/frame-{image_id:07}.jpg"


def write_files(folder: Path, image_ids: Iterable[int]) -> None:
    """Makes these images' files, so that they can be shown, indexed and learned from."""
    for key in image_ids:
        file = folder / "images" / name_of(key)
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(scene(key % TOPICS).jpeg + b"%07d" % key)


def labelled(image_id: int) -> Edit:
    shown = scene(image_id % TOPICS)
    return Edit(
        boxes=[
            Box(class_id=kind + 1, x1=x1, y1=y1, x2=x2, y2=y2)
            for kind, (x1, y1, x2, y2) in zip(shown.classes, shown.boxes.tolist(), strict=True)
        ]
    )


def build(folder: Path, images: int, *, model: bool = True) -> None:
    """With `model`, one is trained on nine images, and 20,000 have pre-labels."""
    if folder.exists():
        raise SystemExit(f"{folder} exists. Name a new folder.")
    with Project(folder) as project:
        for name in CLASSES:
            project.classes.add(name)
        project.configure(auto_train=False, semi_supervised=False)
        project.background.pause(True)
        _add_images(project, images)
        done = range(1, min(DONE, images // 2) + 1)
        write_files(folder, done)
        for key in done:
            project.labels.save(key, labelled(key))
            if model and key == TRAINED_ON:
                project.train()
        if model:
            open_ids = np.arange(TRAINED_ON + 1, images + 1)
            _add_detections(
                project, np.sort(np.random.default_rng(0).permutation(open_ids)[:SCORED])
            )
        project.workspace.columns()


def _spots(rng: np.random.Generator) -> tuple[Floats, Floats]:
    """For each topic, places in an island of the map, and embeddings that vary with the place."""
    turns = np.arange(TOPICS) * np.pi * (3 - 5**0.5)
    radii = 0.85 * np.sqrt((np.arange(TOPICS) + 0.5) / TOPICS)
    centres = (radii * np.array([np.cos(turns), np.sin(turns)])).T
    shapes = 0.04 * np.eye(2) + rng.normal(0, 0.014, (TOPICS, 2, 2))
    places = centres[:, None] + rng.normal(size=(TOPICS, SPOTS // TOPICS, 2)) @ shapes
    waves = np.cos(places @ rng.normal(0, 12, (2, DIMENSIONS)) + rng.uniform(0, 7, DIMENSIONS))
    return places, (waves + rng.normal(0, 0.5, (TOPICS, 1, DIMENSIONS))).astype(np.float32)


def _add_images(project: Project, count: int) -> None:
    rng = np.random.default_rng(0)
    places, embeddings = _spots(rng)
    hashed = [hashlib.sha256(scene(topic).jpeg) for topic in range(TOPICS)]

    def image(key: int) -> tuple[object, ...]:
        digest, name = hashed[key % TOPICS].copy(), name_of(key)
        digest.update(b"%07d" % key)
        size = len(scene(key % TOPICS).jpeg) + 7
        return key, f"project:images/{name}", name, digest.hexdigest(), size

    same = {"project_id": project.workspace.id, "modified_ns": 0, "width": WIDTH, "height": HEIGHT}
    same |= {"split": "'pool'", "state": "'unlabeled'", "revision": 0, "vouched": False}
    for start in range(1, count + 1, BATCH):
        ids = np.arange(start, min(start + BATCH, count + 1))
        spot = ids % TOPICS, rng.integers(places.shape[1], size=len(ids))
        x, y = (places[spot] + rng.normal(0, 0.012, (len(ids), 2))).T.tolist()
        noise = rng.random((len(ids), DIMENSIONS), np.float32) - 0.5
        blobs = map(bytes, (embeddings[spot] + 2 * noise).astype(np.float16))
        rows = list(map(image, ids.tolist()))
        _insert(project, ImageRow.__table__, "id, uri, name, digest, file_size", same, rows)
        rows = list(zip(ids.tolist(), x, y, blobs, strict=True))
        _insert(project, PointRow.__table__, "image_id, x, y, embedding", {"sharpness": 1}, rows)
    with project.workspace.db.write() as session:
        session.execute(update(ProjectRow).values(map_fitted=count))


def _insert(
    project: Project, table: Table, names: str, same: dict[str, object], rows: Sequence[tuple]
) -> None:
    """Past SQLAlchemy, whose work on each row would take most of the time."""
    same = same | {"stamp": 1}
    mark = "%s" if project.workspace.db.signpost else "?"
    values = ", ".join([*[mark] * len(rows[0]), *map(str, same.values())])
    statement = f"INSERT INTO {table.name} ({names}, {', '.join(same)}) VALUES ({values})"
    with project.workspace.db.write() as session:
        session.connection().exec_driver_sql(statement, rows)


def _add_detections(project: Project, ids: Ints) -> None:
    rng, loaded, rows = np.random.default_rng(1), project.versions.require(), []
    skill, least = rng.uniform(0.3, 1, TOPICS) ** 0.5, project.settings().min_score
    for key in ids.tolist():
        shown = scene(key % TOPICS)
        scores = -np.sort(-np.clip(rng.normal(skill[key % TOPICS], 0.12, len(shown.boxes)), 0, 1))
        shares = rng.dirichlet([1] * len(CLASSES), len(scores)) * (1 - scores[:, None])
        shares[:, shown.classes[0]] += scores
        found = Detections(shown.boxes, shown.classes, np.float32(scores), np.float32(shares))
        commonest = majority(found.above(loaded.model.thresholds).classes)
        rows.append(
            {
                "image_id": key,
                "model_version": loaded.row.version,
                "confidence": mean_confidence(found.scores, least),
                "class_id": None if commonest is None else commonest + 1,
                "detections": pack_detections(found, loaded.row.class_ids),
            }
        )
    with project.workspace.db.write() as session:
        session.connection().execute(insert(PredictionRow), rows)
        scored = ImageRow.id.in_(select(PredictionRow.image_id))
        session.execute(update(ImageRow).where(scored).values(indexed_for=loaded.model.needs.key))


if __name__ == "__main__":
    build(Path(sys.argv[1]), int(sys.argv[2]))
