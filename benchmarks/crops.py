"""As many distinct images as a benchmark needs: random crops of a data set's, with their boxes."""

import json
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from vilod import Project
from vilod.core.boxes import areas, clip
from vilod.media.images import load

SIDE = 800
VISIBLE = 0.4
"""The share of a box that a crop must show for it to count."""


def make(source: Path, folder: Path, count: int) -> dict:
    """Writes `folder/images` unless it is there. Returns the classes, and each image's boxes."""
    truth = folder / "truth.json"
    if not truth.exists():
        (folder / "images").mkdir(parents=True, exist_ok=True)
        boxes = {}
        with tempfile.TemporaryDirectory() as scratch, Project(scratch) as project:
            project.add(source)
            classes = project.status().classes
            cards = [card for card in project.labels.cards() if card.split == "pool"]
            for first, card in enumerate(cards[:count]):
                scale = min(1, SIDE / max(card.width, card.height))
                size = round(card.width * scale), round(card.height * scale)
                image = load(project.image(card.id).file, size)
                corners = scale * np.reshape(
                    [(b.x1, b.y1, b.x2, b.y2) for b in card.boxes], (-1, 4)
                )
                ids = [box.class_id for box in card.boxes]
                for number in range(first, count, len(cards)):
                    file = folder / "images" / f"{number:06}.jpg"
                    boxes[file.name] = _crop(image, corners, ids, number, file)
        truth.write_text(json.dumps({"classes": classes, "boxes": boxes}))
    return json.loads(truth.read_text())


def _crop(image: Image.Image, corners: np.ndarray, ids: list[int], seed: int, file: Path) -> list:
    rng = np.random.default_rng(seed)
    size = (image.size * rng.uniform(0.55, 0.95, 2)).astype(int)
    start = rng.integers(image.size - size + 1)
    image.crop(np.append(start, start + size).tolist()).save(file, quality=88)
    inside = clip(corners - np.tile(start, 2), *size)
    shown = areas(inside) > VISIBLE * areas(corners)
    return [
        {"class_id": key, "x1": x1, "y1": y1, "x2": x2, "y2": y2}
        for key, (x1, y1, x2, y2), keep in zip(ids, inside.tolist(), shown, strict=True)
        if keep
    ]
