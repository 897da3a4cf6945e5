"""Times adding and indexing from a bucket against a folder. Needs SeaweedFS, as the tests do."""

import argparse
import os
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.report import Figure, heading
from tests.s3 import Bucket, running_s3
from vilod import Project
from vilod.media.objects import located
from vilod.store.cache import Cache

DELAY = 0.03
"""Added to each request, as a stand-in for distant storage."""


def yolo_part(data: Path, count: int, folder: Path) -> Path:
    source = data / "wildlife" / "train"
    for name in ("images", "labels"):
        (folder / name).mkdir(parents=True)
    for image in sorted((source / "images").iterdir())[:count]:
        shutil.copy(image, folder / "images")
        shutil.copy(source / "labels" / f"{image.stem}.txt", folder / "labels")
    (folder / "classes.txt").write_text("buffalo\nelephant\nrhino\nzebra\n")
    return folder


def timed(source: str, scratch: Path, models: Path) -> Iterator[tuple[str, float]]:
    """From a feature cache that holds the models and nothing else."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    (folder / "cache").mkdir()
    (folder / "cache" / "models").symlink_to(models)
    os.environ["VILOD_CACHE"] = str(folder / "cache")
    with Project(folder / "project") as project:
        steps = {
            "Add": lambda: project.add(source),
            "Add again": lambda: project.add(source),
            "Check": project.health.check_files,
            "Stage one": lambda: project.index_for(["kmeans"]),
        }
        for what, step in steps.items():
            began = time.perf_counter()
            step()
            yield what, time.perf_counter() - began
    shutil.rmtree(folder)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.buckets", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--count", type=int, default=300)
    options = parser.parse_args()
    models = Cache().folder.resolve() / "models"
    models.mkdir(parents=True, exist_ok=True)
    seconds: dict[str, dict[str, float]] = defaultdict(dict)
    with tempfile.TemporaryDirectory() as name, running_s3() as server:
        scratch = Path(name)
        # Loads the libraries, and converts the models if need be.
        list(timed(str(yolo_part(options.data, 4, scratch / "few")), scratch, models))
        folder = yolo_part(options.data, options.count, scratch / "set")
        sizes = [image.stat().st_size for image in (folder / "images").iterdir()]
        for what, taken in timed(str(folder), scratch, models):
            seconds[what]["folder"] = taken
        for where, delay in {"bucket": 0, f"bucket, {DELAY * 1000:.0f} ms away": DELAY}.items():
            with Bucket.opened(server) as bucket:
                os.environ.update(bucket.variables())
                if not delay:  # The relay takes some of this process's time.
                    os.environ["AWS_ENDPOINT_URL"] = f"http://127.0.0.1:{server.port}"
                url, bucket.relay.delay = bucket.upload(folder), delay
                located(url).stat()  # Connects.
                for what, taken in timed(url, scratch, models):
                    seconds[what][where] = taken
    print(f"{len(sizes)} photos of {sum(sizes) / 1e6:.0f} MB, each with a label file.", heading())
    for what, places in seconds.items():
        for where, taken in places.items():
            print(Figure(f"{what}: {where}", [taken], "{:.2f} s").row())


if __name__ == "__main__":
    main()
