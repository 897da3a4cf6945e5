"""The names that data sets give their splits."""

import re
from functools import lru_cache

from vilod.core.vocabulary import Split

EXPORT_NAMES: dict[Split, str] = {"pool": "train", "val": "val", "test": "test"}
WORDS: dict[str, Split] = {
    "train": "pool",
    "training": "pool",
    "val": "val",
    "valid": "val",
    "validation": "val",
    "test": "test",
    "testing": "test",
    "trainval": "pool",
}
"""Where two lists claim an image, the earlier word here wins."""


@lru_cache(maxsize=1024)
def folder_split(name: str) -> Split | None:
    """For names such as `valid`, `train2017` and `test_images`, but not `test drive`."""
    return WORDS.get(re.sub(r"[-_ ]?(set|images|data|dev)?\d*$", "", name.lower(), count=1))


def file_split(stem: str) -> Split | None:
    """For names such as `instances_val2017`."""
    found = {WORDS[word] for word in re.findall("[a-z]+", stem.lower()) if word in WORDS}
    return found.pop() if len(found) == 1 else None
