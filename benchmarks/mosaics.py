"""Full HD frames tiled from a data set's small images."""

from pathlib import Path

from PIL import Image

from benchmarks.sets import DataSet
from vilod.project.records import ImageCard

WIDTH, HEIGHT = 1920, 1080
COLUMNS, ROWS = 5, 3


def mosaics_of(plain: DataSet, pool: list[str], folder: Path) -> DataSet:
    """The same objects as in these pool images and the whole test split, 15 images a frame."""
    chosen = {"pool": [plain.splits["pool"][name] for name in pool]}
    chosen["test"] = list(plain.splits["test"].values())
    size, splits = COLUMNS * ROWS, {}
    for split, cards in chosen.items():
        (folder / split).mkdir(parents=True)
        starts = {f"{start:05}.jpg": start for start in range(0, len(cards), size)}
        splits[split] = {
            name: _frame(cards[start : start + size], folder / split / name)
            for name, start in starts.items()
        }
    return DataSet(folder, plain.classes, splits, plain.max_detections * size)


def _frame(cards: list[ImageCard], file: Path) -> ImageCard:
    frame, boxes = Image.new("RGB", (WIDTH, HEIGHT), "grey"), []
    width, height = WIDTH // COLUMNS, HEIGHT // ROWS
    for place, card in enumerate(cards):
        left, top = place % COLUMNS * width, place // COLUMNS * height
        frame.paste(Image.open(card.path).resize((width, height)), (left, top))
        for box in card.boxes:
            xs = {key: left + getattr(box, key) * width / card.width for key in ("x1", "x2")}
            ys = {key: top + getattr(box, key) * height / card.height for key in ("y1", "y2")}
            boxes.append(box.model_copy(update=xs | ys))
    frame.save(file, quality=95)
    return cards[0].model_copy(update={"boxes": boxes, "width": WIDTH, "height": HEIGHT})
