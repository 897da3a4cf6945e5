"""Times a labeler's and an owner's requests over HTTP, beside Label Studio."""

import argparse
import io
import json
import os
import secrets
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import Any

import httpx

from benchmarks.report import Figure, heading
from benchmarks.transfer import make_crops, make_set
from tests.support import PATIENCE_SECONDS, eventually, free_port, serving
from vilod.formats.records import Exported

LISTED, LABELLED = 100, 100
OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}


class Vilod:
    def __init__(self, http: httpx.Client, source: Path) -> None:
        self._http, self._source = http, source

    @classmethod
    @contextmanager
    def started(cls, work: Path, source: Path) -> Iterator[Vilod]:
        with serving(work / "project") as server:
            server.http.event_hooks["response"] = [httpx.Response.raise_for_status]
            server.http.get("/api/status")
            yield cls(server.http, source)

    def add(self) -> None:
        self._http.post("/api/sources", json={"path": str(self._source)})

    def page(self) -> int:
        ids = self._http.post(f"/api/find?limit={LISTED}", json={}).json()["id"]
        return len(self._http.post("/api/cards", json={"ids": ids}).json())

    def next(self) -> int:
        key = self._http.post("/api/next").json()["image_id"]
        return int(self._http.get(f"/api/images/{key}").json()["id"])

    def save(self, key: int) -> None:
        box = {"class_id": 1, "x1": 16, "y1": 16, "x2": 80, "y2": 80}
        self._http.put(f"/api/images/{key}/labels", json={"boxes": [box]})

    def export(self) -> bytes:
        return self._http.get("/api/exports/coco.zip").content


class LabelStudio:
    def __init__(self, http: httpx.Client, source: Path) -> None:
        self._http, self._source = http, source
        self._tasks = json.loads((source / "tasks.json").read_text())

    @classmethod
    @contextmanager
    def started(cls, work: Path, source: Path, command: Path) -> Iterator[LabelStudio]:
        port, token = free_port(), secrets.token_hex(20)
        options = f"--no-browser --internal-host 127.0.0.1 --port {port} --user-token {token}"
        options += f" --username owner@example.com --password {token} --enable-legacy-api-token"
        settings = OFFLINE | {
            "HOME": str(work),
            "PYTHONPATH": "",
            "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true",
            "LOCAL_FILES_SERVING_ENABLED": "true",
            "LOCAL_FILES_DOCUMENT_ROOT": str(source),
        }
        with (
            (work / "studio.log").open("a") as log,
            subprocess.Popen(
                [command, "start", "--data-dir", work / "studio", *options.split()],
                env=os.environ | settings,
                stdout=log,
                stderr=log,
            ) as process,
            httpx.Client(
                base_url=f"http://127.0.0.1:{port}",
                headers={"authorization": f"Token {token}"},
                timeout=3 * PATIENCE_SECONDS,
                trust_env=False,
                event_hooks={"response": [httpx.Response.raise_for_status]},
            ) as http,
        ):

            def answers() -> object:
                assert process.poll() is None, (work / "studio.log").read_text()
                with suppress(httpx.ConnectError):
                    return http.get("/health")

            try:
                eventually(answers)
                yield cls(http, source)
            finally:
                process.terminate()

    def add(self) -> None:
        config = (self._source / "label_config.xml").read_text()
        self._http.post("/api/projects", json={"title": "Crops", "label_config": config})
        self._http.post("/api/projects/1/import", json=self._tasks)

    def page(self) -> int:
        return len(self._http.get(f"/api/tasks?project=1&page_size={LISTED}").json()["tasks"])

    def next(self) -> int:
        return int(self._http.get("/api/projects/1/next").json()["id"])

    def save(self, key: int) -> None:
        result = self._tasks[0]["annotations"][0]["result"][:1]
        self._http.post(f"/api/tasks/{key}/annotations", json={"result": result})

    def export(self) -> bytes:
        return self._http.get("/api/projects/1/export?exportType=COCO").content


def half_labelled(work: Path, classes: list[str], crops: Sequence[Exported]) -> Path:
    """As vilod exports for Label Studio, which both tools read."""
    source = make_set(work, "labelstudio", classes, crops)
    tasks = json.loads((source / "tasks.json").read_text())
    for task in tasks[len(tasks) // 2 :]:
        del task["annotations"]
    (source / "tasks.json").write_text(json.dumps(tasks))
    return source


def measure(start: Callable[[], Any], images: int) -> dict[str, float]:
    """Seconds for each step; the median, where it is repeated."""
    times: dict[str, list[float]] = {}

    def timed(what: str, work: Callable[..., Any], *arguments: object) -> Any:
        began = time.perf_counter()
        result = work(*arguments)
        times.setdefault(what, []).append(time.perf_counter() - began)
        return result

    began = time.perf_counter()
    with start() as tool:
        times["The first start"] = [time.perf_counter() - began]
        timed("Import", tool.add)
        for _ in range(10):
            assert timed(f"List {LISTED} images", tool.page) == LISTED
        for _ in range(LABELLED):
            timed("Save its labels", tool.save, timed("Get the next image", tool.next))
        with zipfile.ZipFile(io.BytesIO(timed("Export as COCO", tool.export))) as packed:
            [name] = [name for name in packed.namelist() if name.endswith(".json")]
            assert len(json.loads(packed.read(name))["images"]) == images // 2 + LABELLED
    return {what: median(each) for what, each in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.studio", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("label_studio", type=Path, help="its command, in an environment apart")
    parser.add_argument("--images", type=int, default=10_000)
    options = parser.parse_args()
    print(heading())
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        os.environ["VILOD_CACHE"] = str(work / "cache")
        source = half_labelled(work, *make_crops(options.data, work, options.images))
        own = measure(lambda: Vilod.started(work, source), options.images)
        peer = measure(
            lambda: LabelStudio.started(work, source, options.label_studio), options.images
        )
    for what, seconds in own.items():
        note = f"{seconds:.3f} s against {peer[what]:.3f} s"
        print(Figure(what, [peer[what] / seconds], "{:.1f}×", least=2, note=note).row())


if __name__ == "__main__":
    main()
