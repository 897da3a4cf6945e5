"""A YOLO data set's class names and splits: its YAML, or a plain list of names."""

from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

import yaml

from vilod.core.vocabulary import Split
from vilod.formats.documents import TOO_DEEP
from vilod.formats.records import Remark, caution
from vilod.formats.source import Source, tidy
from vilod.formats.splits import WORDS, folder_split
from vilod.formats.text import MB, LabelError, holds, read_bytes, read_lines

YAML_SUFFIXES = (".yaml", ".yml")
NAME_LISTS = ("classes.txt", "_darknet.labels")
MAX_CLASSES = 10_000
MAX_YAML_BYTES = 2 * MB
MAX_PATH_PARTS = 50
CHECK_IDS = "Check that the boxes have the right classes."


@dataclass(frozen=True, eq=False)
class Config:
    file: Path
    names: list[str] | None
    """None if the file is broken. A remark then says how."""
    splits: dict[Path, Split] = field(default_factory=dict)
    """By folder or by image."""
    remarks: list[Remark] = field(default_factory=list)
    keypoints: bool = False


def config_in(source: Source, folder: Path) -> Config | None:
    """The first file in a folder that names classes."""
    yamls = source.with_suffix(folder, *YAML_SUFFIXES)
    yamls.sort(key=lambda file: file.stem.lower() not in ("data", "dataset"))
    lists = [file for name in NAME_LISTS if (file := source.find(folder, name))]
    files = yamls + lists + source.with_suffix(folder, ".names")
    return next(filter(None, (read_config(source, file) for file in files)), None)


def read_config(source: Source, file: Path) -> Config | None:
    """None for a YAML about something else."""
    try:
        if file.suffix.lower() not in YAML_SUFFIXES:
            return _listed(file)
        content = _load(file, certain=file == source.description)
        if not isinstance(content, dict) or not content.keys() & {"names", "nc"}:
            return None
        # A model's YAML has `nc` too.
        if "names" not in content and not content.keys() & WORDS.keys():
            return None
        config = Config(file, _names(content), keypoints="kpt_shape" in content)
    except LabelError as error:
        return Config(file, None, remarks=[error.remark(file)])
    stated_count, count = content.get("nc"), len(config.names or ())
    if isinstance(stated_count, str) and stated_count != str(count):
        message = f"`nc` is {stated_count:.20}, but `names` gives {count:,}. {CHECK_IDS}"
        config.remarks.append(caution(file, message))
    prefix = content.get("path")
    for key, split in WORDS.items():
        stated = content.get(key, [])
        for text in stated if isinstance(stated, list) else [stated]:
            # Only text is looked at. Spelled out, a few nested aliases would fill the memory.
            if isinstance(text, str) and text not in ("", "null", "~", "None"):
                _add_split(source, config, prefix if isinstance(prefix, str) else "", text, split)
    return config


def _listed(file: Path) -> Config:
    """A name's place is its id, and tools differ on whether every line has one."""
    lines, remarks = read_lines(file), []
    if gap := next((place for place, (line, _) in enumerate(lines, 1) if line != place), None):
        remarks.append(Remark(file, gap, f"This blank line is no class. {CHECK_IDS}", False))
    if note := next((line for line, name in lines if name.startswith("#")), None):
        remarks.append(
            Remark(file, note, f"This line is a class, not a comment. {CHECK_IDS}", False)
        )
    return Config(file, [name for _, name in lines], remarks=remarks)


def _load(file: Path, certain: bool) -> object:
    if not certain and not holds(read_bytes(file, MAX_YAML_BYTES, head=True), b"names", b"nc"):
        return None
    data = read_bytes(file, MAX_YAML_BYTES)
    try:
        # This loader builds nothing but text, so the classes `no` and `1.10` stay as they are.
        return yaml.load(data, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        if not certain and b"names" not in data:
            return None
        if isinstance(error, RecursionError):
            raise LabelError(TOO_DEEP) from error
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or "it must be UTF-8 text"
        raise LabelError(f"This is not valid YAML: {cause}.", mark and mark.line + 1) from error


def _names(content: dict[str, Any]) -> list[str]:
    names = content.get("names")
    if names is None:
        names = [str(key) for key in range(_class_id(content["nc"]))]
    if isinstance(names, dict):
        by_id = {_class_id(key): name for key, name in names.items()}
        # A gap becomes a class, so that the ids after it stay what they are.
        names = [by_id.get(key, str(key)) for key in range(max(by_id, default=-1) + 1)]
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise LabelError("`names` must be a list of class names, or map ids to them.")
    return names


def _class_id(text: object) -> int:
    text = text if isinstance(text, str) else "[…]"
    if not text.isdecimal() or len(text) > 9 or int(text) > MAX_CLASSES:
        raise LabelError(f"{text!r:.40} is not a whole number from 0 to {MAX_CLASSES:,}.")
    return int(text)


def _add_split(source: Source, config: Config, prefix: str, text: str, split: Split) -> None:
    folder = config.file.parent
    found = _locate(source, folder, f"{prefix}/{text}") or _locate(source, folder, text)
    if found is None:
        message = f"“{text}” is not in this file's folder, and nothing outside it is read."
        config.remarks.append(Remark(config.file, None, message))
    elif found.suffix.lower() == ".txt":
        try:
            lines = read_lines(found)
        except LabelError as error:
            config.remarks.append(error.remark(found))
            return
        for number, line in lines:
            if image := _locate(source, found.parent, line) or _locate(source, folder, line):
                config.splits.setdefault(image, split)
            else:
                config.remarks.append(Remark(found, number, f"“{line}” is not in the data set."))
    else:
        # Where `val` repeats `train`, there is no validation split.
        config.splits.setdefault(found, split)


def _locate(source: Source, folder: Path, text: str) -> Path | None:
    """The longest end of a path, perhaps from another machine, that exists below a folder."""
    stated = PureWindowsPath(text.lstrip("/"))
    parts = [part for part in stated.parts if part not in ("..", stated.anchor)]
    if not parts or (parts[-1] == folder.name and tidy(folder / text) == folder):
        return folder
    for start in range(max(0, len(parts) - MAX_PATH_PARTS), len(parts)):
        # Without `valid`, the `images` of `valid/images` would be some other split's.
        if start and folder_split(parts[start - 1]):
            continue
        if found := source.find(folder, *parts[start:]):
            return found
    return folder if parts[-1] == folder.name else None
