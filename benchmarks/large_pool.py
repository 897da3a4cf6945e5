"""Indexing and labeling a large pool of crops of real images, through `vilod up`.

Each part starts from an empty cache, with the weights downloaded.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import crops
from benchmarks.report import Figure, heading
from benchmarks.speed import SECONDS, memory
from tests.support import Server, serving

POLL_SECONDS = 0.25


@contextmanager
def empty_cache(work: Path) -> Iterator[Path]:
    """Yields the place for a new project."""
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        os.environ["VILOD_CACHE"] = str(Path(scratch, "cache"))
        yield Path(scratch, "project")


def until(server: Server, reached: Callable[[dict], object]) -> dict:
    while not reached(status := server.http.get("/api/status").json()):
        assert not any(job["error"] for job in status["jobs"]), status["jobs"]
        time.sleep(POLL_SECONDS)
    return status


def stage_one(server: Server) -> tuple[float, float]:
    """Seconds until the map is whole, and the peak of memory in GB.

    Both count from the first stored embeddings, so that start-up does not flatter the ratio.
    """
    first = until(server, lambda now: now["embedded"])
    began = time.perf_counter()
    with memory(server) as peak:
        last = until(server, lambda now: all(job["kind"] != "embed" for job in now["jobs"]))
    assert last["embedded"] == last["images"]
    timed = last["embedded"] - first["embedded"]
    return (time.perf_counter() - began) * last["embedded"] / timed, peak[0]


def first_image(server: Server) -> None:
    until(server, lambda now: now["round"])
    first = server.http.get("/api/suggestions").json()[0]
    server.http.get(f"/api/images/{first['id']}/file").raise_for_status()


def label_round(server: Server, truth: dict, pace: float) -> tuple[float, dict]:
    """Labels as the editor does. Returns the wait for the next batch, and the status then."""
    http, this_round = server.http, server.http.get("/api/round").json()
    waiting = [one["id"] for one in http.get("/api/suggestions").json()][: this_round["budget"]]
    for place, key in enumerate(waiting):
        http.post("/api/prelabel", json={"ids": waiting[place : place + 3]})
        time.sleep(pace)
        boxes = truth["boxes"][http.get(f"/api/images/{key}").json()["name"]]
        http.put(f"/api/images/{key}/labels", json={"boxes": boxes}).raise_for_status()
    began = time.perf_counter()
    status = until(server, lambda now: now["round"] > this_round["number"])
    assert any(one["state"] == "unlabeled" for one in http.get("/api/suggestions").json())
    return time.perf_counter() - began, status


def labeling(
    project: Path, source: list[Path], truth: dict, options: argparse.Namespace, when: str
) -> Iterator[Figure]:
    began = time.perf_counter()
    with serving(project, *source) as server:
        first_image(server)
        yield Figure(f"Start of labeling, {when}", [time.perf_counter() - began], SECONDS, most=15)
        for name in truth["classes"]:
            server.http.post("/api/classes", json={"name": name}).raise_for_status()
        for number in range(1, options.rounds + 1):
            wait, now = label_round(server, truth, options.pace)
            note = f"{now['embedded']:,} mapped, {now['indexed']:,} indexed"
            note += f"; the last training took {now['model']['seconds']:.1f} s"
            what = f"New suggestions after round {number}'s last label, {when}"
            yield Figure(what, [wait], SECONDS, most=30, note=note)


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    sizes, work = (options.images // 10, options.images), options.work.absolute()
    folders = [work / f"{options.set.name}-{size}" for size in sizes]
    truth = [crops.make(options.set, *each) for each in zip(folders, sizes, strict=True)][-1]
    small, large = (folder / "images" for folder in folders)
    if "start" in options.only:
        with empty_cache(work) as project:
            yield from labeling(project, [large], truth, options, "from an empty cache")
    if "scaling" in options.only:
        with empty_cache(work) as project, serving(project, small) as server:
            few = stage_one(server)
        with empty_cache(work) as project:
            with serving(project, large) as server:
                many = stage_one(server)
            what = f"{sizes[1]:,} images against {sizes[0]:,}"
            note = f"{many[0]:.1f} s against {few[0]:.1f} s"
            yield Figure(f"Stage one, {what}", [many[0] / few[0]], "{:.1f}×", most=11, note=note)
            note = f"{many[1]:.2f} GB against {few[1]:.2f} GB; server and worker"
            yield Figure(f"Its peak memory, {what}", [many[1] / few[1]], "{:.2f}×", note=note)
            yield from labeling(project, [], truth, options, "after stage one")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.large_pool", description=__doc__)
    parser.add_argument("set", type=Path, help="a labelled data set to crop")
    parser.add_argument("work", type=Path, help="a folder that keeps the crops between runs")
    parser.add_argument("--images", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--pace", type=float, default=2, help="seconds for each label")
    parts = ("start", "scaling")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    print(heading())
    for figure in measure(options):
        print(figure.row(), flush=True)


if __name__ == "__main__":
    main()
