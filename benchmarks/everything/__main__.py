"""Times each feature through Python, HTTP, the command line and the page, at two sizes."""

import argparse
import compileall
import math
import sys
import tempfile
import traceback
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser

import vilod
from benchmarks.everything import inputs, of_photos, of_rows, table
from benchmarks.everything.bench import Bench, Tab
from benchmarks.everything.feature import WAYS, Feature
from benchmarks.report import heading
from tests.browser.driving import WINDOW, chromium
from tests.support import serving
from vilod import Project


def attempt(feature: Feature, way: str, bench: Bench, tab: Tab) -> float:
    """A failure shows in the table, and the other features are still timed."""
    try:
        return feature.time(way, bench, tab)
    except Exception:
        traceback.print_exc(limit=-1)
        tab.leave()
        return math.nan


def measure(
    browser: Browser,
    features: Sequence[Feature],
    ways: Sequence[str],
    build: Callable[[Path, int], None],
    sizes: Sequence[int],
    rehearse: bool,
) -> dict[str, dict[str, list[float]]]:
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for size in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            work = Path(scratch)
            build(work, size)
            with (
                Project(work / "project") as project,
                serving(project.folder) as server,
                browser.new_context(viewport=WINDOW, reduced_motion="reduce") as context,
            ):
                bench = Bench(work, project, server)
                tab = Tab(context.new_page(), bench)
                tab.time("/add")  # The browser's cache is warm, as after a first visit.
                tab.leave()
                for feature in (f for f in features if size == sizes[0] or not f.once):
                    # This fills the cache, and has the worker load its models.
                    if rehearse and feature.http and not feature.once:
                        attempt(feature, "http", bench, tab)
                    for way in (way for way in ways if getattr(feature, way)):
                        times[feature.name][way].append(
                            seconds := attempt(feature, way, bench, tab)
                        )
                        print(f"{size:,}, {feature.name}, {way}: {seconds:.2f} s", file=sys.stderr)
    return times


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.everything", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the features' names")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    sizes = {"nargs": "*", "type": int, "help": "the sizes; none leaves this table out"}
    parser.add_argument("--rows", default=[1_000, 10_000], **sizes)
    parser.add_argument("--photos", default=[40, 400], **sizes)
    options = parser.parse_args()
    photos = partial(inputs.build_photos, wildlife=options.data / "wildlife")
    # As an install does. Otherwise each command may compile the package anew.
    compileall.compile_dir(Path(vilod.__file__).parent, quiet=1)
    print(heading().splitlines()[0])
    with chromium() as browser:
        for group, build, counts, what in (
            (of_rows, inputs.build_rows, options.rows, "generated images"),
            (of_photos, photos, options.photos, "photos"),
        ):
            features = [f for f in group.FEATURES if any(part in f.name for part in options.only)]
            if features and counts:
                times = measure(browser, features, options.ways, build, counts, group is of_photos)
                print(table.heading(counts, what))
                for feature in (feature for feature in features if feature.name in times):
                    print(table.row(feature, times[feature.name], counts[-1] / counts[0]))


main()
