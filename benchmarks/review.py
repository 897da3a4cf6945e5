"""How fast reviewing answers, and what verdicts in unfinished images teach the learner.

python -m benchmarks.review speed|learning DATA_SET_FOLDER [IMAGES]
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks.report import Figure, heading
from benchmarks.sets import DataSet
from tests.browser.driving import WINDOW, Server, chromium
from vilod.core.arrays import Floats
from vilod.core.boxes import iou, match
from vilod.project.records import ImageCard
from vilod.project.reviewing.objects import Found

REPEATS = 12
LOOK_SECONDS = 1.5
DONE, REVIEWED = 6, 30

TIME_KEY = """(wanted) => {
  const first = () => document.querySelector(".object-tile")?.id;
  const saved = () => document.querySelectorAll(".mark.accepted").length;
  const loaded = () => [...document.querySelectorAll(".sheet-tiles img")].every((i) => i.complete);
  const [page, marks] = [first(), saved()];
  const there = () => (wanted === "page" ? first() !== page && loaded() : saved() > marks);
  window.timing = new Promise((resolve) => {
    addEventListener("keydown", ({ timeStamp }) => {
      const stop = () => resolve(performance.now() - timeStamp);
      const look = () => (there() ? setTimeout(stop) : requestAnimationFrame(look));
      requestAnimationFrame(look);
    }, { once: true, capture: true });
  });
}"""


def truth(card: ImageCard) -> tuple[Floats, Floats]:
    boxes = np.array([[box.x1, box.y1, box.x2, box.y2] for box in card.boxes]).reshape(-1, 4)
    return boxes, np.array([box.class_id for box in card.boxes])


def figure(what: str, times: list[float], note: str = "") -> Figure:
    note = (
        f"median of {len(times)}; slowest {max(times):.0f} ms; load {os.getloadavg()[0]:.1f}{note}"
    )
    return Figure(what, [float(np.median(times))], "{:.0f} ms", note=note)


def through_http(server: Server) -> Iterator[Figure]:
    def timed(path: str, body: dict[str, object]) -> float:
        began = time.perf_counter()
        server.call(f"/review/{path}", "POST", body)
        return 1000 * (time.perf_counter() - began)

    page = server.call("/review/objects", "POST", {"limit": 41 * REPEATS})
    ids, note = [one["id"] for one in page["objects"]], f"; {page['total']:,} objects"
    pages = [timed("objects", {"offset": 60 * n}) for n in range(REPEATS)]
    yield figure("HTTP: a page of 60", pages, note)
    for size, part in ((1, ids[:REPEATS]), (40, ids[REPEATS:])):
        batches = [part[start : start + size] for start in range(0, len(part), size)]
        times = [timed("verdicts", {"ids": batch, "verdict": "accepted"}) for batch in batches]
        yield figure(f"HTTP: accepting {size}", times)


def through_the_page(page: Page) -> Iterator[Figure]:
    def timed(key: str, wanted: str) -> float:
        time.sleep(LOOK_SECONDS)
        page.wait_for_function(
            "() => [...document.querySelectorAll('.sheet-tiles img')].every((i) => i.complete)"
        )
        page.evaluate(TIME_KEY, wanted)
        page.keyboard.press(key)
        return float(page.evaluate("window.timing"))

    page.locator(".object-tile").first.wait_for()
    shown = page.locator(".object-tile").count()
    yield figure(
        "Page: from A until it shows as saved", [timed("a", "mark") for _ in range(REPEATS)]
    )
    turns = [timed("Enter", "page") for _ in range(REPEATS)]
    yield figure("Page: from Enter until the next page's pictures show", turns, f"; {shown} a page")


def speed(data: DataSet, images: int) -> Iterator[Figure]:
    """The data set's own boxes stand in for a search, with random scores."""
    with data.project() as project, chromium() as browser:
        project.background.pause(True)
        rng, found = np.random.default_rng(0), {}
        for card in project.labels.cards()[:images]:
            boxes, class_ids = truth(data.splits["pool"][card.name])
            found[card.id] = Found(boxes, rng.uniform(0.3, 1, len(boxes)), class_ids)
        project.objects.add(found, "model")
        server = Server(project.folder)
        server.start()
        try:
            yield from through_http(server)
            page = browser.new_page(viewport=WINDOW)
            page.goto(server.link.replace("/?", "/auto/review?"))
            yield from through_the_page(page)
        finally:
            server.stop()


def learning(data: DataSet, images: int) -> Iterator[Figure]:
    """The data set's labels give the verdicts on the pre-labels. No further image is finished."""
    names = data.drawn(DONE + min(images, REVIEWED), 0)
    with data.project() as project:
        data.label(project, names[:DONE])
        project.train()
        yield Figure(f"mAP50-95 from {DONE} done images", [data.score(project).map])
        cards = [card for card in project.labels.cards() if card.name in names[DONE:]]
        project.prelabels.refresh([card.id for card in cards])
        project.review.collect()
        listed = project.objects.read()
        for card in cards:
            boxes, class_ids = truth(data.splits["pool"][card.name])
            rows = listed.image_ids == card.id
            owner = match(iou(listed.boxes[rows], boxes), listed.scores[rows], 0.5)
            ids, right = listed.ids[rows], owner >= 0
            project.verdicts.give(ids[right].tolist(), "accepted", class_ids[owner[right]].tolist())
            project.verdicts.give(ids[~right].tolist(), "rejected")
        method, given = project.train().method, project.review.summary()
        note = f"{given.accepted} accepted, {given.rejected} rejected; {method}"
        yield Figure(f"With verdicts in {len(cards)} more", [data.score(project).map], note=note)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        print(heading())
        part = {"speed": speed, "learning": learning}[sys.argv[1]]
        most = int(sys.argv[3]) if len(sys.argv) > 3 else sys.maxsize
        for result in part(DataSet.read(Path(sys.argv[2]), Path(work)), most):
            print(result.row(), flush=True)
