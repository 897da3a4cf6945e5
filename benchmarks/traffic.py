"""People who edit, import and export over HTTP, and keep a note of all that was acknowledged."""

import io
import json
import random
import shutil
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from zipfile import ZipFile

import httpx
from PIL import Image

from tests.support import PATIENCE_SECONDS
from vilod.media.scan import EXPORT_MANIFEST

IMPORTED = 10


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    during: Counter[str] = field(default_factory=Counter)
    """For each kind of request or job, the kills that met it."""
    failures: list[str] = field(default_factory=list)


class Traffic:
    """Like the page, it repeats a request until that is answered."""

    def __init__(self, http: httpx.Client, work: Path, tally: Tally) -> None:
        self.acknowledged: dict[int, list[float]] = defaultdict(list)
        """For each image, the first box's `x1` after each edit. No two are alike."""
        self.under_way: set[str] = set()
        self._http, self._work, self._tally = http, work, tally
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []

    def start(self, work: Callable[..., None], seed: str, *arguments: object) -> None:
        def guarded() -> None:
            try:
                work(random.Random(seed), *arguments)
            except Exception as error:
                self._tally.failures.append(f"{work.__name__}: {error!r}")

        self._threads.append(threading.Thread(target=guarded, daemon=True))
        self._threads[-1].start()

    def stop(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def ask(self, method: str, path: str, body: object = None, doing: str = "") -> httpx.Response:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            self.under_way.add(doing)
            try:
                response = self._http.request(method, f"/api/{path}", json=body)
            except httpx.TransportError:
                response = None
            self.under_way.discard(doing)
            if response is not None:
                assert response.is_success, f"{method} {path}: {response.text}"
                return response
            time.sleep(0.05)
        raise TimeoutError("The server did not come back.")

    def watch(self, _: random.Random) -> None:
        while not self._stopping.wait(0.1):
            jobs = self.ask("GET", "status").json()["jobs"]
            # Three kills in one job are answered by this message, and a restart tries again.
            errors = [job["error"] for job in jobs if "worker died" not in str(job["error"])]
            assert not any(errors), jobs

    def edit(self, rng: random.Random, image_ids: Sequence[int]) -> None:
        """Nudges true boxes, so that the model stays one that trains in a second."""
        cards = {key: self.ask("GET", f"images/{key}").json() for key in image_ids}
        truth = {key: card["boxes"] for key, card in cards.items()}
        while not self._stopping.wait(rng.uniform(0, 0.3)):
            key = rng.choice(image_ids)
            assert self.ask("GET", f"images/{key}").json()["boxes"] == cards[key]["boxes"], key
            boxes = [box | {"x1": box["x1"] + rng.random()} for box in truth[key]]
            edit = {"boxes": boxes, "revision": cards[key]["revision"]}
            cards[key] = self.ask("PUT", f"images/{key}/labels", edit, "an edit").json()
            self.acknowledged[key].append(boxes[0]["x1"])

    def add(self, rng: random.Random, photos: Sequence[Path], classes: Sequence[str]) -> None:
        """Adds new crops. Later it checks that they are still there, and takes them back."""
        added: list[dict[str, str]] = []
        for number in count():
            if self._stopping.wait(rng.uniform(0, 0.6)):
                return
            source = _crops(self._work / f"crops-{number}", rng, rng.choice(photos), classes)
            added.append(source)
            report = self.ask("POST", "sources", source, "an import").json()
            assert report["added"] + report["known"] == IMPORTED, report
            self._tally.counts["imports acknowledged"] += 1
            if len(added) > 2:
                oldest = added.pop(0)
                report = self.ask("POST", "sources", oldest | {"dry_run": True}).json()
                assert (report["known"], report["labeled"]) == (IMPORTED, 0), report
                self._take_back(oldest["path"])

    def export(self, rng: random.Random, images: int) -> None:
        out = self._work / "export"
        while not self._stopping.wait(rng.uniform(0, 0.6)):
            format = rng.choice(["yolo", "coco", "voc"])
            if rng.random() < 0.7:
                wanted = {"format": format, "folder": str(out)}
                assert self.ask("POST", "exports", wanted, "an export").json()["images"] >= images
                listed = json.loads((out / EXPORT_MANIFEST).read_text())
                files = (p for p in out.rglob("*") if p.is_file() and p.name != EXPORT_MANIFEST)
                sizes = {p.relative_to(out).as_posix(): p.stat().st_size for p in files}
                assert sizes == {name: size for name, (size, _) in listed.items()}
            else:
                packed = self.ask("GET", f"exports/{format}.zip", doing="an export").content
                assert ZipFile(io.BytesIO(packed)).testzip() is None
            self._tally.counts["exports acknowledged"] += 1

    def _take_back(self, source: str) -> None:
        while standing := [
            past["id"]
            for past in self.ask("GET", "imports").json()
            if past["source"] == source and not past["undone"]
        ]:
            self.under_way.add("the undoing of an import")
            try:  # Not repeated blindly, as a second undo is refused.
                response = self._http.post(f"/api/imports/{standing[0]}/undo")
                assert response.is_success, response.text
            except httpx.TransportError:
                pass
            self.under_way.discard("the undoing of an import")


def _crops(folder: Path, rng: random.Random, photo: Path, classes: Sequence[str]) -> dict[str, str]:
    """A folder or a zip: of unlabeled images for the pool, or of labelled ones to hold out."""
    folder.mkdir()
    image, split = Image.open(photo).convert("RGB").resize((320, 240)), rng.choice(["pool", "val"])
    for number, corner in enumerate(rng.sample(range(160 * 120), IMPORTED)):
        y, x = divmod(corner, 160)
        crop = image.crop((x, y, x + 160, y + 120))
        crop.save(folder / f"{folder.name}-{number}.jpg", comment=folder.name)
        if split == "val":
            (folder / f"{folder.name}-{number}.txt").write_text("0 0.5 0.5 0.4 0.4")
            (folder / "classes.txt").write_text("\n".join(classes))
    zipped = rng.random() < 0.5
    path = shutil.make_archive(str(folder), "zip", folder) if zipped else str(folder)
    return {"path": path, "split": split}
