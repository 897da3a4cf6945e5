"""Times a real `vilod up` over HTTP: `python -m benchmarks.million FOLDER [IMAGES]`.

The project is built by `benchmarks.synthetic` unless FOLDER exists. Its embeddings and detections
are synthetic. The run starts rounds in it, and takes its own edits back.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import psutil
import safetensors.numpy

from benchmarks import synthetic
from benchmarks.report import Figure, heading
from tests.support import Server, serving

REPEATS, EDITS = 5, 100
PAGE_AT_REST = ("classes", "suggestions", "round", "settings", "strategies", "confidence")


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def lasso(radius: float, turn: float) -> list[list[float]]:
    """300 corners, as a hand would draw them."""
    angles = np.linspace(0, 2 * np.pi, 300)
    radii = radius * (1 + 0.1 * np.sin(7 * angles + turn))
    corners: list[list[float]] = (radii * np.array([np.cos(angles), np.sin(angles)])).T.tolist()
    return corners


class Page:
    """Asks for what the page does."""

    def __init__(self, server: Server) -> None:
        self._http = server.http

    def get(self, path: str) -> Any:
        return self._http.get(f"/api/{path}").raise_for_status().json()

    def post(self, path: str, **body: object) -> httpx.Response:
        return self._http.post(f"/api/{path}", json=body).raise_for_status()

    def points(self, **view: object) -> Any:
        return safetensors.numpy.load(self.post("map/points", **view).content)

    def open(self) -> None:
        """The map's totals, then its points and its heat map, beside the page's other requests."""
        self.get("status")
        with ThreadPoolExecutor(4) as connections:
            others = connections.map(self.get, PAGE_AT_REST)
            self.get("map")
            heat = connections.submit(self.get, "map/heat")
            self.points()
            heat.result()
            list(others)

    def refresh_editor(self, ids: list[int]) -> None:
        for path in ("classes", "suggestions"):
            self.get(path)
        self.post("cards", ids=ids[:4])
        self.post("find", ids=ids, split=None)

    def suggest(self, within: object = None) -> None:
        before = self.get("status")["round"]
        self.post("suggestions", within=within)
        while (status := self.get("status"))["round"] == before:
            if failed := [job["error"] for job in status["jobs"] if job["state"] == "failed"]:
                raise SystemExit(failed[0])
            time.sleep(0.05)

    def rest(self) -> None:
        """Waits until the worker has nothing to do but the indexing, which is paused."""
        while any(job["state"] == "running" for job in self.get("status")["jobs"]):
            time.sleep(0.2)

    def label(self, image_id: int) -> None:
        edit = synthetic.labelled(image_id).model_dump()
        self._http.put(f"/api/images/{image_id}/labels", json=edit).raise_for_status()

    @contextmanager
    def following(self, fetch: Callable[[], None]) -> Iterator[None]:
        """Follows the status, and fetches again after a change, as an open page does."""
        over = threading.Event()

        def follow() -> None:
            # The last stream may end with the server.
            with suppress(httpx.HTTPError), self._http.stream("GET", "/api/events") as events:
                for line in events.iter_lines():
                    if over.is_set():
                        return
                    if line.startswith("data:"):
                        changed.set()

        def refetch() -> None:
            while not over.wait(0.6):
                if changed.is_set():
                    changed.clear()
                    fetch()

        changed = threading.Event()
        threading.Thread(target=follow, daemon=True).start()
        with ThreadPoolExecutor(1) as thread:
            refetching = thread.submit(refetch)
            try:
                yield
            finally:
                over.set()
            refetching.result()


def peak_megabytes(process: psutil.Process) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def edits(
    page: Page, ids: list[int], how: str, fetch: Callable[[], None], most: float | None
) -> Figure:
    page.rest()
    times = []
    with page.following(fetch):
        for key in ids:
            times.append(1000 * timed(partial(page.label, key)))
            time.sleep(0.2)
    for key in ids:
        page.post(f"images/{key}/undo")
    late, note = float(np.quantile(times, 0.95)), f"median {np.median(times):.0f}; 0.2 s apart"
    return Figure(f"An edit {how}, 95th percentile, ms", [late], "{:.0f}", most=most, note=note)


def measure(folder: Path) -> Iterator[Figure]:
    def seconds(what: str, work: Callable[[int], object], most: float | None = None) -> Figure:
        values = [timed(partial(work, turn)) for turn in range(REPEATS)]
        return Figure(f"{what}, s", values, most=most)

    with serving(folder) as server:
        page = Page(server)
        yield Figure("The map's data, just after the server starts, s", [timed(page.open)], most=2)
        images = page.get("status")["images"]
        page.suggest()  # Waits for the worker to start.
        page.rest()
        yield seconds("The map's data, later", lambda _: page.open(), 2)
        window = {"x1": -0.3, "y1": -0.3, "x2": 0.3, "y2": 0.3}
        yield seconds("The points of a zoomed view", lambda _: page.points(window=window))
        for radius in (0.2, 1.2):
            caught = page.post("find", polygon=lasso(radius, 0)).json()["total"]
            what = f"A lasso around {caught:,} images"
            yield seconds(what, lambda n, r=radius: page.post("find", polygon=lasso(r, n)), 0.2)
        yield seconds("Find by name", lambda n: page.post("find", name=f"camera-1{n}"))
        yield seconds("Filter by class", lambda n: page.post("find", class_id=1 + n % 3))
        yield seconds("More like this", lambda n: page.post("similar", ids=[images // (n + 1)]))
        yield seconds("Suggestions", lambda _: page.suggest(), 2)
        yield seconds(
            "Suggestions in a lasso", lambda n: page.suggest({"polygon": lasso(0.5, n)}), 2
        )

        ids = page.post(f"find?offset={images // 2}&limit={EDITS}", state="unlabeled").json()["id"]
        synthetic.write_files(folder, ids)
        yield edits(page, ids, "from the editor", lambda: page.refresh_editor(ids), 50)
        yield edits(page, ids, "while another page shows the map", page.open, None)
        memory = [peak_megabytes(server.process)]
        yield Figure("The server's peak memory, MB", memory, "{:.0f}", most=2_000)
        yield Figure("The worker's peak memory, MB", [peak_megabytes(server.worker())], "{:.0f}")


def main(folder: Path, images: int = 1_000_000) -> None:
    if not folder.exists():
        synthetic.build(folder, images)
    print(heading())
    for figure in measure(folder):
        print(figure.row(), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
