"""YOLO: a text file an image, with a class id and four fractions for each box."""

import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

import yaml

from vilod.core.names import plain_name
from vilod.core.vocabulary import MAX_BOXES, Split
from vilod.formats.geometry import around, enclosing
from vilod.formats.records import Dataset, Entry, Exported, Label, Labels, caution
from vilod.formats.sidecars import Sidecars
from vilod.formats.source import Source
from vilod.formats.splits import EXPORT_NAMES, file_split
from vilod.formats.text import LabelError, number, read_lines, write_lines
from vilod.formats.yolo_config import MAX_CLASSES, YAML_SUFFIXES, Config, config_in, read_config

DIGITS, LETTERS = string.digits.encode(), string.ascii_letters.encode()


class Yolo:
    name = "yolo"
    descriptions: tuple[str, ...] = YAML_SUFFIXES
    keeps_ignore = False
    keeps_difficult = False

    def read(self, source: Source) -> Iterator[Dataset]:
        stated = read_config(source, source.description) if source.description else None
        if source.description and not stated:
            return
        sidecars = Sidecars(source, ".txt", ["labels"], _resembles)
        if not (sidecars.files or sidecars.remarks or _has_yaml(source)):
            return
        in_folder = cache(partial(config_in, source))

        @cache
        def nearest(*folders: Path) -> Config | None:
            near = {above for folder in folders for above in source.upward(folder)}
            found = filter(None, map(in_folder, sorted(near, key=lambda f: (-len(f.parts), f))))
            # A YAML has the splits too, so it goes before a list of names within its data set.
            configs = list(found)
            inside = (c for c in configs if c.splits and c.file.is_relative_to(source.root))
            return next(inside, configs[0] if configs else None)

        configs: dict[Path, Config | None] = {}
        splits: dict[Path, Split | None] = {}
        for folder, images in source.folders.items():
            places = {sidecars.files.get(image, image).parts[:-1] for image in images}
            by_place = {place: stated or nearest(folder, type(folder)(*place)) for place in places}
            by_folder = {config: _split(config, folder) for config in by_place.values()}
            for image in images:
                configs[image] = config = by_place[sidecars.files.get(image, image).parts[:-1]]
                splits[image] = (config.splits.get(image) if config else None) or by_folder[config]
        labels = sidecars.read(lambda image, file: _parse(file, configs[image]))
        groups: dict[Config | None, list[Entry]] = defaultdict(list)
        listing = stated and (stated.splits or any(remark.left_out for remark in stated.remarks))
        for image, config in configs.items():
            if splits[image] or not listing:
                groups[config].append(Entry(image, splits[image], labels.get(image)))
        if stated:
            groups.setdefault(stated, [])
        for config, entries in groups.items():
            if stated or any(entry.labels or entry.split for entry in entries):
                yield _dataset(source, config, entries)
        if sidecars.remarks and (labels or any(configs.values())):
            yield Dataset([], [], sidecars.remarks)

    def image_folder(self, split: Split) -> str:
        return f"images/{EXPORT_NAMES[split]}"

    def write(self, folder: Path, classes: Sequence[str], images: Sequence[Exported]) -> list[str]:
        ids = {name: key for key, name in enumerate(classes)}
        folders = {split: folder / "labels" / name for split, name in EXPORT_NAMES.items()}
        for image in images:
            file = folders[image.split] / f"{image.stem}.txt"
            write_lines(file, [_row(ids[box.name], box, image) for box in image.boxes])

        # Ultralytics needs `train` and `val`. With no `path`, it starts from the YAML's folder.
        used = {image.split for image in images}
        config: dict[str, object] = dict.fromkeys(("train", "val"), self.image_folder("pool"))
        config |= {name: self.image_folder(s) for s, name in EXPORT_NAMES.items() if s in used}
        config["names"] = dict(enumerate(classes))
        (folder / self.image_folder("pool")).mkdir(parents=True, exist_ok=True)
        text = yaml.safe_dump(config, allow_unicode=True, sort_keys=False, encoding="utf-8")
        (folder / "data.yaml").write_bytes(text)
        notes = []
        if "pool" not in used:
            notes += ["No image of the pool is done, so there is nothing to train on."]
        elif "val" not in used:
            notes += [
                "With no validation split, `val` repeats `train`: its scores will be too high."
            ]
        if any(box.score is not None for image in images for box in image.boxes):
            notes += [
                "A model's rows end in a confidence. Ultralytics doesn't train on such files."
            ]
        return notes


def _has_yaml(source: Source) -> bool:
    near = (source.with_suffix(f, *YAML_SUFFIXES) for f in source.upward(source.folder))
    return bool(source.files_with(*YAML_SUFFIXES)) or any(near)


def _resembles(file: Path, data: bytes) -> bool:
    """Tells labels from captions, read-me files, class names and lists of images."""
    if file.name.lower() == "classes.txt" or "ImageSets" in file.parts:
        return False
    if data.strip() and len(data.split()) == len(data.splitlines()) and file_split(file.stem):
        return False
    head = data[:2000]
    # The fewer bytes are left without them, the more there were.
    return len(head.translate(None, DIGITS)) <= len(head.translate(None, LETTERS))


def _split(config: Config | None, folder: Path) -> Split | None:
    if config is None or not config.splits:
        return None
    return next(filter(None, map(config.splits.get, (folder, *folder.parents))), None)


def _dataset(source: Source, config: Config | None, entries: list[Entry]) -> Dataset:
    if config is None:
        read = [entry.labels for entry in entries if isinstance(entry.labels, Labels)]
        last = max((int(box.name) for labels in read for box in labels.boxes), default=-1)
        message = "No YAML or classes.txt names the classes, so they are named by their ids."
        return Dataset(list(map(str, range(last + 1))), entries, [caution(source.path, message)])
    names = config.names or []
    # What a YAML says of other splits is of no concern to someone who adds just one.
    whole = config.file.is_relative_to(source.folder) or not names
    remarks = [remark for remark in config.remarks if whole or not remark.left_out]
    if not config.file.is_relative_to(source.root):
        remarks.append(caution(config.file, "The class names are taken from this file."))
    if len(set(map(plain_name, names))) < len(names):
        message = "Ids that share a name become one class, so later ids shift in an export."
        remarks.append(caution(config.file, message))
    return Dataset(names, entries, remarks)


def _parse(file: Path, config: Config | None) -> Labels:
    if config and config.names is None:
        raise LabelError(f"The class names in {config.file.name} can't be read.")
    names = config.names if config else None
    boxes, converted = [], 0
    lines = read_lines(file)
    if len(lines) > MAX_BOXES:
        raise LabelError(f"The file has more than the limit of {MAX_BOXES:,} boxes.")
    for line, text in lines:
        if "," in text or ";" in text:
            message = "The line has commas or semicolons. YOLO needs spaces, and decimal points."
            raise LabelError(message, line)
        key, *values = [number(word, line) for word in text.split()]
        if config and config.keypoints:
            values = values[:4]
        if len(values) < 4:
            raise LabelError(f"A box needs 5 numbers, and the line has {len(values) + 1}.", line)
        count = MAX_CLASSES if names is None else len(names)
        if not (key.is_integer() and 0 <= key < count):
            raise LabelError(f"Class id {key:g} has no name among the {count:,} classes.", line)
        score = values.pop() if len(values) % 2 else None
        if abs(far := max(values, key=abs)) > 1.5:
            message = f"{far:g} looks like pixels. YOLO needs fractions of the image, from 0 to 1."
            raise LabelError(message, line)
        if score is not None and not 0 <= score <= 1:
            raise LabelError(f"The last number, {score:g}, is no confidence from 0 to 1.", line)
        corners = around(*values) if len(values) == 4 else enclosing(values)
        converted += len(values) > 4
        name = str(int(key)) if names is None else names[int(key)]
        boxes.append(Label(name, *corners, score=score, line=line))
    return Labels(file, tuple(boxes), relative=True, converted=converted)


def _row(class_id: int, box: Label, image: Exported) -> str:
    x, width = (box.x1 + box.x2) / 2 / image.width, (box.x2 - box.x1) / image.width
    y, height = (box.y1 + box.y2) / 2 / image.height, (box.y2 - box.y1) / image.height
    row = f"{class_id} {x:.9f} {y:.9f} {width:.9f} {height:.9f}"
    return row if box.score is None else f"{row} {box.score}"
