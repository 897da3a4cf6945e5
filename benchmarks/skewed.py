"""Pools made from wildlife that are as lopsided as real ones."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import yaml
from PIL import Image

from benchmarks.sets import yolo_rows
from vilod import Project
from vilod.project.records import ImageCard

RARE_SHARE = 0.02
HELD_OUT = 20
TRAP_ANIMALS = 100
SMALLEST_CROP = 100


def thinned(wildlife: Path, folder: Path, seed: int) -> tuple[str, int, int]:
    """One class, another for each seed, in 2% of the pool: its name, its images, and the pool's."""
    classes, pool, held = _read(wildlife, seed)
    rare = seed % len(classes)
    holding = [card for card in pool if any(box.class_id - 1 == rare for box in card.boxes)]
    others = [card for card in pool if card not in holding]
    count = round(len(others) * RARE_SHARE / (1 - RARE_SHARE))
    _write(folder, classes, [*others, *holding[:count]], held)
    return classes[rare], count, len(others) + count


def mostly_empty(wildlife: Path, folder: Path) -> Path:
    """Four in five images are scenery beside the animals of other photos, at the photos' size."""
    classes, pool, held = _read(wildlife, 0)
    _write(folder, classes, pool[:TRAP_ANIMALS], held)
    views = [(card, view) for card in pool[TRAP_ANIMALS:] if (view := _scenery(card))]
    assert len(views) >= 4 * TRAP_ANIMALS, len(views)
    for card, view in views[: 4 * TRAP_ANIMALS]:
        photo = Image.open(card.path).convert("RGB")
        photo.resize(photo.size, box=view).save(folder / "train" / f"{card.id}.jpg", quality=90)
        (folder / "train" / f"{card.id}.txt").touch()
    return folder


def _scenery(card: ImageCard) -> tuple[float, float, float, float] | None:
    """The largest window of the photo's shape that is clear of every box."""
    boxes = np.array([(box.x1, box.y1, box.x2, box.y2) for box in card.boxes]).reshape(-1, 4)
    size = np.array([card.width, card.height])
    places = np.stack(np.meshgrid(*[np.linspace(0, 1, 9)] * 2), axis=2).reshape(-1, 2)
    for share in np.arange(0.6, SMALLEST_CROP / card.width, -0.025):
        for corner in places * size * (1 - share):
            far = corner + share * size
            if not ((boxes[:, :2] < far) & (boxes[:, 2:] > corner)).all(axis=1).any():
                return (*corner.tolist(), *np.minimum(far, size).tolist())
    return None


def _read(wildlife: Path, seed: int) -> tuple[list[str], list[ImageCard], list[ImageCard]]:
    """The classes, the distinct training photos shuffled, and a few of them to score on."""
    with tempfile.TemporaryDirectory() as scratch, Project(scratch) as project:
        project.add(wildlife)
        cards = [card for card in project.labels.cards() if card.split == "pool"]
        cards = list({Path(card.path).read_bytes(): card for card in cards}.values())
        cards = [cards[index] for index in np.random.default_rng(seed).permutation(len(cards))]
        return project.status().classes, cards[HELD_OUT:], cards[:HELD_OUT]


def _write(
    folder: Path, classes: list[str], pool: Sequence[ImageCard], held: Sequence[ImageCard]
) -> None:
    for split, cards in (("train", pool), ("val", held)):
        (folder / split).mkdir(parents=True, exist_ok=True)
        for card in cards:
            target = folder / split / f"{card.id}.jpg"
            if not target.exists():
                shutil.copyfile(card.path, target)
                target.with_suffix(".txt").write_text(yolo_rows(card))
    described = {"train": "train", "val": "val", "names": classes}
    (folder / "data.yaml").write_text(yaml.safe_dump(described))
