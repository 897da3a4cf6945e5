"""Reading Label Studio's exports, JSON and JSON-MIN."""

import re
import unicodedata
from collections import Counter
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import unquote

from vilod.formats.documents import Json, mapping, parse_json, parse_xml
from vilod.formats.label_studio_regions import read_regions
from vilod.formats.listings import Item, Listing
from vilod.formats.records import BOXLESS, Labels, Remark, counted
from vilod.formats.source import Source, folded
from vilod.formats.splits import folder_split
from vilod.formats.text import MAX_LISTING_BYTES, LabelError, holds, read_bytes
from vilod.media.scan import is_image

MARKS = (b'"result"', b'"annotation_id"', b'"predictions"', b'"original_width"')
SEVERAL = "Tasks with several annotations, of which the ground truth or the latest is used"
SKIPPED = "Tasks that were skipped in Label Studio"


class Tasks:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._classes = cache(self._classes_in)

    def listing(self, file: Path) -> Listing | None:
        data = read_bytes(file, MAX_LISTING_BYTES)
        if not holds(data, *MARKS):
            return None
        content = parse_json(data)
        rows = content if isinstance(content, list) else [content]
        tasks: dict[str, Json] = {}
        for task in filter(None, map(_task, rows)):
            # JSON-MIN has a row for each annotation.
            if address := _address(task["data"]):
                earlier = tasks.get(address, {}).get("annotations", [])
                tasks[address] = task | {"annotations": earlier + task["annotations"]}
        if not tasks:
            return None
        items = []
        counts: Counter[str] = Counter()
        for address, task in tasks.items():
            name = self._name(address)
            labels: Labels | Remark | None
            try:
                labels = _labels(file, task, counts)
            except LabelError as error:
                labels = Remark(file, None, f"{name}: {error}")
            items.append(Item(name, labels, folder_split(str(task["data"].get("split", "")))))
        classes, remarks = self._classes(file.parent)
        return Listing(items, classes, remarks + counted(file, counts), foreign=True)

    def _name(self, address: str) -> str:
        """The path in an address, ending in the name that the user's own file has."""
        if local := re.search(r"local-files/?\?d=([^&]*)", address):
            return unquote(local[1])
        if not re.match(r"https?://|/data/", address):
            return address
        path = unquote(address.partition("?")[0])
        name = path.rpartition("/")[2]
        if "/upload/" not in path or folded(name) in self._own_names:
            return path
        original = re.sub("^[0-9a-f]{8}-", "", name)
        return self._own_names.get(folded(original), original)

    @cached_property
    def _own_names(self) -> dict[str, str]:
        """The images' names, also under what an upload makes of them if no other gets the same."""
        names = {image.name for image in self._source.images}
        uploaded = {name: _as_uploaded(name) for name in names}
        uses = Counter(uploaded.values())
        unique = {changed: name for name, changed in uploaded.items() if uses[changed] == 1}
        return unique | {folded(name): name for name in names}

    def _classes_in(self, folder: Path) -> tuple[list[str], list[Remark]]:
        """From a labeling configuration beside the tasks."""
        for file in self._source.with_suffix(folder, "config.xml"):
            try:
                labels = parse_xml(read_bytes(file)).iter("Label")
            except LabelError as error:
                return [], [error.remark(file)]
            names = (label.get("alias") or label.get("value", "") for label in labels)
            if classes := [name.strip() for name in names if name.strip()]:
                return classes, []
        return [], []


def _as_uploaded(name: str) -> str:
    return folded(re.sub(r"[^-\w.]", "", unicodedata.normalize("NFC", name).replace(" ", "_")))


def _task(row: object) -> Json | None:
    """A row of either export in the shape of a full task."""
    if not isinstance(row, dict):
        return None
    if isinstance(row.get("data"), dict):
        # An export may give only the ids of the predictions.
        annotations = _dicts(row.get("annotations") or row.get("completions"))
        predictions = _dicts(row.get("predictions"))
        return {"data": row["data"], "annotations": annotations, "predictions": predictions}
    regions = [part for value in row.values() for part in _dicts(value) if "original_width" in part]
    if not regions and "annotation_id" not in row:
        return None
    # JSON-MIN doesn't say whether a task without regions was submitted or skipped.
    annotation = {"result": [{"value": r} for r in regions], "updated_at": row.get("updated_at")}
    return {"data": row, "annotations": [annotation] if regions else [], "predictions": []}


def _dicts(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _address(data: Json) -> str | None:
    """The key of the image is the project's own choice."""
    if isinstance(address := data.get("image"), str):
        return address
    texts = (value for value in data.values() if isinstance(value, str))
    return next((t for t in texts if any(is_image(Path(p)) for p in t.split("?")[:2])), None)


def _labels(file: Path, task: Json, counts: Counter[str]) -> Labels | None:
    submitted = [found for found in task["annotations"] if not found.get("was_cancelled")]
    counts[SEVERAL] += len(submitted) > 1
    counts[SKIPPED] += bool(task["annotations"] and not submitted)
    if not (choices := submitted or task["predictions"]):
        return None
    chosen = max(
        reversed(choices),
        key=lambda c: (bool(c.get("ground_truth")), str(c.get("updated_at") or "")),
    )
    results = _dicts(chosen.get("result"))
    if results != chosen.get("result"):
        raise LabelError("`result` must be a list of regions.")
    regions = [result | mapping(result.get("value")) for result in results]
    labels, others = read_regions(file, regions, None if submitted else chosen)
    counts[BOXLESS] += others
    # Only a person who submitted no region at all has said "nothing here".
    return labels if labels.boxes or (submitted and not regions) else None
