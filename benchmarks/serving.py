"""The prediction endpoint: how quickly it answers, and which images it keeps."""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.report import Figure, heading
from benchmarks.sets import DataSet
from tests.support import eventually, serving
from vilod import Project

POOL, LABELLED = 100, 40


def start(project: Project, data: DataSet, names: list[str]) -> None:
    """Serves a model of these pool images."""
    project.configure(auto_train=False)
    for name in names:
        project.add(data.folder / "pool" / name)
    for name in data.classes:
        project.classes.add(name)
    data.label(project, names[:LABELLED])
    project.index_for(["exploration"])
    project.serving.serve(project.train().version)


def kept_shares(data: DataSet, withheld: int, arrivals: int, folder: Path) -> list[float]:
    """Of validation images of known animals, and of one that the project has never seen."""

    def is_new(split: str, name: str) -> bool:
        return any(box.class_id == withheld for box in data.splits[split][name].boxes)

    shares = []
    with Project(folder) as project:
        start(project, data, [n for n in data.drawn(4 * POOL, 0) if not is_new("pool", n)][:POOL])
        project.serving.configure(keep=True)
        for new in (False, True):
            kept = []
            for name in [n for n in data.splits["val"] if is_new("val", n) == new][:arrivals]:
                kept.append(bool(project.serving.predict(data.folder / "val" / name).kept))
                project.serving.kept.discard()  # So that each is judged against the pool alone.
            shares.append(statistics.mean(kept))
    return shares


def latencies(data: DataSet, requests: int, folder: Path) -> Iterator[Figure]:
    with Project(folder) as project:
        start(project, data, data.drawn(LABELLED, 0))
        project.serving.configure(per_minute=6_000)
        headers = {"authorization": f"Bearer {project.serving.keys.add('benchmark').key}"}
        project.index()
    with serving(folder) as server:

        def ask(name: str) -> float:
            # Bytes after the image's end give it a digest that no cache knows.
            body = (data.folder / "val" / name).read_bytes() + os.urandom(8)
            began = time.perf_counter()
            server.http.post("/api/open/predict", content=body, headers=headers).raise_for_status()
            return time.perf_counter() - began

        first, *names = list(data.splits["val"])[: requests + 1]
        yield Figure("First answer after the server starts", [ask(first)], "{:.1f} s")
        eventually(lambda: not server.http.get("/api/status").json()["jobs"])
        yield Figure("Median answer", [statistics.median(map(ask, names))], "{:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.serving", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--requests", type=int, default=20, help="0 skips the timings")
    parser.add_argument("--arrivals", type=int, default=25, help="of each kind; 0 skips them")
    options = parser.parse_args()
    print(heading())
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        data = DataSet.read(options.data / "wildlife", work / "set")
        for figure in latencies(data, options.requests, work / "timed") if options.requests else ():
            print(figure.row(), flush=True)
        if options.arrivals:
            ids = range(1, len(data.classes) + 1)
            runs = [kept_shares(data, key, options.arrivals, work / str(key)) for key in ids]
            kinds = ("known animals", "the withheld animal")
            for kind, shares in zip(kinds, zip(*runs, strict=True), strict=True):
                print(Figure(f"Share kept of {kind}", shares, "{:.2f}").row())


if __name__ == "__main__":
    main()
