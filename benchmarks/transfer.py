"""Times importing and exporting many labelled images, beside FiftyOne."""

import argparse
import json
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from PIL import Image

from vilod.formats.records import Exported, Label
from vilod.formats.registry import FORMATS
from vilod.project.project import Project

SIDE = 160
COMPARED = ("coco", "yolo")
STEPS = ("import", "export")


def make_crops(data: Path, work: Path, count: int) -> tuple[list[str], list[Exported]]:
    """Distinct crops of the blood smears, each with the boxes that lie mostly in it."""
    with Project(work / "bccd") as project:
        project.add(data / "bccd")
        cards, names = project.labels.cards(), {c.id: c.name for c in project.classes.all()}
    (work / "crops").mkdir()
    crops: list[Exported] = []
    chance = random.Random(0)
    for number, card in enumerate(cards, 1):
        with Image.open(card.path) as photo:
            across, down = card.width - SIDE, card.height - SIDE
            places = iter(chance.sample(range(across * down), min(across * down, 5_000)))
            while len(crops) < count * number // len(cards):
                y, x = divmod(next(places), across)
                boxes = []
                for box in card.boxes:
                    x1, x2 = (min(max(v - x, 0), SIDE) for v in (box.x1, box.x2))
                    y1, y2 = (min(max(v - y, 0), SIDE) for v in (box.y1, box.y2))
                    if (x2 - x1) * (y2 - y1) > (box.x2 - box.x1) * (box.y2 - box.y1) / 4:
                        boxes.append(Label(names[box.class_id], x1, y1, x2, y2))
                if boxes:
                    crops.append(Exported(f"{len(crops):06}.jpg", SIDE, SIDE, "pool", boxes))
                    photo.crop((x, y, x + SIDE, y + SIDE)).save(work / "crops" / crops[-1].name)
    chance.shuffle(crops)
    return list(names.values()), crops


def make_set(work: Path, format: str, classes: list[str], crops: Sequence[Exported]) -> Path:
    folder = work / "set"
    images = folder / FORMATS[format].image_folder("pool")
    images.mkdir(parents=True)
    for crop in crops:
        (images / crop.name).hardlink_to(work / "crops" / crop.name)
    FORMATS[format].write(folder, classes, crops)
    if format == "yolo":
        shutil.copyfile(folder / "data.yaml", folder / "dataset.yaml")  # FiftyOne's name for it.
    return folder


def time_vilod(format: str, source: Path, run: Path) -> dict[str, Any]:
    with Project(run / "project") as project:
        start, cpu_start = time.perf_counter(), time.process_time()
        project.add(source)
        imported, cpu_imported = time.perf_counter(), time.process_time()
        report = project.export(format, run / "out")
        seconds = {"import": imported - start, "export": time.perf_counter() - imported}
        seconds["import CPU"] = cpu_imported - cpu_start
        seconds["export CPU"] = time.process_time() - cpu_imported
    return seconds | {"images": report.images, "boxes": report.boxes}


def time_peer(python: Path, database: str, format: str, source: Path, run: Path) -> dict[str, Any]:
    settings = {
        "HOME": str(run),
        "FIFTYONE_DATABASE_URI": database,
        "FIFTYONE_DO_NOT_TRACK": "true",
        "FIFTYONE_SHOW_PROGRESS_BARS": "false",
        "PYTHONPATH": "",
    }
    script, result = Path(__file__).with_name("transfer_peer.py"), run / "seconds.json"
    command = [python, "-P", script, format, source, run / "out", result]
    subprocess.run(list(map(str, command)), check=True, env=os.environ | settings, stdout=2)
    return dict(json.loads(result.read_text()))


@contextmanager
def mongodb(mongod: Path, folder: Path) -> Iterator[str]:
    """A database of FiftyOne's own, on a free loopback port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folder.mkdir()
    options = ["--bind_ip", "127.0.0.1", "--port", str(port), "--nounixsocket"]
    with subprocess.Popen([mongod, "--dbpath", folder, *options], stdout=subprocess.DEVNULL) as db:
        try:
            yield f"mongodb://127.0.0.1:{port}"
        finally:
            db.terminate()


@contextmanager
def fresh(work: Path) -> Iterator[Path]:
    """A folder for one run, which starts with nothing left to write from the one before."""
    with tempfile.TemporaryDirectory(dir=work) as run:
        os.sync()
        yield Path(run)


def measure(options: argparse.Namespace, work: Path, database: str | None) -> Iterator[str]:
    classes, crops = make_crops(options.data, work, max(options.images, options.large))
    for format in options.formats:
        ours = {}
        for count in filter(None, (options.images, options.large)):
            source = make_set(work, format, classes, crops[:count])
            # Each run has a process of its own, as FiftyOne's has.
            with fresh(work) as run, ProcessPoolExecutor(1, get_context("spawn")) as process:
                ours[count] = own = process.submit(time_vilod, format, source, run).result()
            assert (own["images"], own["boxes"]) == (
                count,
                sum(len(c.boxes) for c in crops[:count]),
            )
            print(f"vilod: {own}, load {os.getloadavg()[0]:.1f}", file=sys.stderr)
            what = f"{format}, {count:,} images, {own['boxes']:,} boxes"
            if count != options.images:
                for step in STEPS:
                    ratio = own[step] / ours[options.images][step]
                    yield f"| {what} | {step} | {own[step]:.1f} s | | {ratio:.1f} times as long |"
            elif database:
                with fresh(work) as run:
                    peer = time_peer(options.fiftyone_python, database, format, source, run)
                assert (peer["images"], peer["boxes"]) == (own["images"], own["boxes"])
                print(f"FiftyOne: {peer}, load {os.getloadavg()[0]:.1f}", file=sys.stderr)
                for step in STEPS:
                    times = f"{own[step]:.1f} s | {peer[step]:.1f} s"
                    ratio = peer[step] / own[step]
                    yield f"| {what} | {step} | {times} | {ratio:.1f} times as fast |"
            else:
                yield from (f"| {what} | {step} | {own[step]:.1f} s | | |" for step in STEPS)
            shutil.rmtree(source)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.transfer", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--fiftyone-python", type=Path, help="a Python that has FiftyOne")
    parser.add_argument("--mongod", type=Path, default=Path("mongod"), help="for FiftyOne")
    parser.add_argument("--formats", nargs="+", choices=COMPARED, default=COMPARED)
    parser.add_argument("--images", type=int, default=10_000)
    parser.add_argument("--large", type=int, default=100_000, help="0 leaves this run out")
    options = parser.parse_args()
    with ExitStack() as stack:
        work, database = Path(stack.enter_context(tempfile.TemporaryDirectory())), None
        if options.fiftyone_python:
            database = stack.enter_context(mongodb(options.mongod, work / "mongodb"))
        print("| set | step | vilod | FiftyOne | vilod is |\n|---|---|---|---|---|")
        for row in measure(options, work, database):
            print(row, flush=True)


if __name__ == "__main__":
    main()
