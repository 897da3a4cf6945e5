"""What a person waits for, timed through a running server."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import quantiles

import psutil

from benchmarks.peers import Yolo
from benchmarks.report import Figure
from benchmarks.sets import DataSet
from tests.support import Server, serving
from vilod.models.tiles import tile_counts
from vilod.store.cache import Cache

SECONDS = "{:.1f} s"
TIMES = "{:.0f}×"


def first_run(wildlife: DataSet, yolo: Yolo, eager: float, work: Path) -> Iterator[Figure]:
    """`vilod up` on the pool, with the weights downloaded and an empty cache."""
    count, began = len(wildlife.splits["pool"]), time.perf_counter()
    answers = []

    def reached(what: str, test: Callable[[dict], bool]) -> float:
        while True:
            asked = time.perf_counter()
            answer = server.http.get(f"/api/{what}").json()
            answers.append(time.perf_counter() - asked)
            if test(answer):
                return time.perf_counter() - began
            time.sleep(0.25)

    with serving(work / "first", wildlife.folder / "pool") as server, memory(server) as peak:
        start = reached("suggestions", bool)
        mapped = reached("map", lambda points: len(points["id"]) == count)
        indexed = reached("status", lambda status: status["indexed"] == count)
    yield Figure("Start of labeling: wildlife, empty cache", [start], SECONDS, most=15)
    slow = 1000 * quantiles(answers, n=20)[-1]
    yield Figure("Server's answers while indexing, 95th percentile", [slow], "{:.0f} ms")
    note = f"{mapped:.1f} s against {yolo.prediction_pass:.1f} s"
    what = "Complete map against a YOLO11n prediction pass: wildlife"
    yield Figure(what, [yolo.prediction_pass / mapped], "{:.2f}×", least=1, note=note)
    note = f"{indexed / count:.3f} s against {eager:.3f} s an image; start-up and both stages"
    what = "Full index against eager PyTorch calls: wildlife"
    yield Figure(what, [eager * count / indexed], "{:.2f}×", least=2, note=note)
    yield Figure("Peak memory while indexing: wildlife", peak, "{:.2f} GB", most=3)


def rounds(name: str, data: DataSet, count: int, yolo: Yolo, eager: float) -> Iterator[Figure]:
    """A round is training, then rescoring the whole indexed pool."""
    names, pool = data.drawn(count, 0), len(data.splits["pool"])
    with data.project() as project:
        data.label(project, names[:-10])
        with serving(project.folder) as server, memory(server) as peak:
            server.http.put("/api/pause", json={"paused": True})
            first = _train(server, from_scratch=True, wait_for={"train"})
            server.http.put("/api/pause", json={"paused": False})
            began = time.perf_counter()
            _wait(server, None)
            indexing = time.perf_counter() - began
            data.label(project, names[-10:])
            warm = _train(server, from_scratch=False)
            started_warm = project.versions.all()[-1].warm_started
            scratch = _train(server, from_scratch=True)

    def figure(kind: str, seconds: tuple[float, float], least: float) -> Figure:
        note = f"{seconds[1]:.1f} s, of which training {seconds[0]:.1f} s"
        what = f"Round against the reference: {name}, {count} labels, {kind}"
        return Figure(what, [yolo.round / seconds[1]], TIMES, least=least, note=note)

    yield figure("from scratch", scratch, 75 if started_warm else 500)
    if started_warm:
        yield figure("warm after 10 new", warm, 300)
        what = f"First training, with indexing of the labelled images: {name}, {count - 10}"
        yield Figure(what, [first[0]], SECONDS)
        each = indexing / (pool - count + 10)
        note = f"{each:.3f} s an image, with pre-labels"
        what = f"Index of the rest against eager PyTorch calls: {name}"
        yield Figure(what, [eager / each], "{:.2f}×", least=2, note=note)
    yield Figure(f"Peak memory in rounds: {name}", peak, "{:.2f} GB", most=3)


def cache_size() -> Figure:
    cache, sizes = Cache(), {}
    for file in cache.folder.glob("features/*/*/*"):
        kind, tiles = file.parent.parent.name, 1
        if kind.startswith("maps") and (arrays := cache.read(kind, file.name)):
            down, across = tile_counts(*(8 * n for n in arrays["edges.strength"].shape))
            tiles = down * across
        name = kind.partition("-")[0]
        sizes[name] = max(sizes.get(name, 0), file.stat().st_size / tiles / 1000)
    note = ", ".join(f"{name} {size:.0f}" for name, size in sorted(sizes.items()))
    what = "Largest cache entry, an image or tile"
    return Figure(what, [max(sizes.values())], "{:.0f} kB", most=400, note=note)


def _train(
    server: Server, from_scratch: bool, wait_for: set[str] | None = None
) -> tuple[float, float]:
    """Seconds until the model is there, and until no job is left."""
    began = time.perf_counter()
    server.http.post("/api/train", json={"from_scratch": from_scratch}).raise_for_status()
    _wait(server, {"train"})
    trained = time.perf_counter()
    _wait(server, wait_for)
    return trained - began, time.perf_counter() - began


def _wait(server: Server, kinds: set[str] | None) -> None:
    while jobs := server.http.get("/api/status").json()["jobs"]:
        assert not any(job["error"] for job in jobs), jobs
        if kinds and not any(job["kind"] in kinds for job in jobs):
            return
        time.sleep(0.1)


@contextmanager
def memory(server: Server) -> Iterator[list[float]]:
    """Follows the resident memory of the server and its worker together, in GB."""
    peak, stop = [0.0], threading.Event()

    def follow() -> None:
        processes = server.process, server.worker()
        while not stop.wait(0.1):
            with suppress(psutil.Error):
                peak[0] = max(peak[0], sum(p.memory_info().rss for p in processes) / 1e9)

    threading.Thread(target=follow, daemon=True).start()
    try:
        yield peak
    finally:
        stop.set()
