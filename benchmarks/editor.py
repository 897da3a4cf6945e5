"""How fast the editor answers, timed inside the page.

python -m benchmarks.editor BCCD_FOLDER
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
from tests.browser.driving import (
    WINDOW,
    Server,
    box_rows,
    chromium,
    on_screen,
    open_id,
    picture,
    press,
)
from tests.support import eventually

LABELLED = 30
KEYSTROKES = 40
LOOK_SECONDS = 0.5
MS = "{:.0f} ms"

TIME_NEXT_IMAGE = """() => {
  const shown = () => document.querySelector(".stage img");
  const before = shown().src;
  window.timing = new Promise((resolve) => {
    addEventListener("keydown", ({ timeStamp }) => {
      const look = () => {
        if (shown()?.src === before || !shown()?.complete) return requestAnimationFrame(look);
        // A task that is queued in a frame runs once that frame is painted.
        setTimeout(() => resolve(performance.now() - timeStamp));
      };
      requestAnimationFrame(look);
    }, { once: true, capture: true });
  });
}"""

TIME_FRAMES = """async ([type, x, y]) => {
  const surface = document.querySelector(".stage .surface");
  const frame = () => new Promise(requestAnimationFrame).then(() => performance.now());
  const times = [await frame()];
  for (let step = 0; step < 240; step++) {
    const where = { bubbles: true, clientX: x + 150 * Math.sin(step / 20), clientY: y + step / 2 };
    const wheel = { ...where, view: window, deltaY: step % 60 < 30 ? -20 : 20 };
    const event = type === "wheel" ? new WheelEvent(type, wheel) : new PointerEvent(type, where);
    surface.dispatchEvent(event);
    times.push(await frame());
  }
  return times.slice(1).map((time, step) => time - times[step]);
}"""


def figure(what: str, times: list[float], most: float | None) -> Figure:
    note = f"median {np.median(times):.0f} ms of {len(times)}; load {os.getloadavg()[0]:.1f}"
    return Figure(f"{what}, 95th percentile", [np.percentile(times, 95)], MS, most=most, note=note)


def is_running(server: Server, kind: str) -> bool:
    return any(job["kind"] == kind for job in server.call("/status")["jobs"])


def next_images(page: Page, server: Server, training: bool) -> list[float]:
    """From Enter on a pre-labelled image until the next is painted."""
    times = []
    while len(times) < KEYSTROKES:
        if training and not is_running(server, "train"):
            server.call("/train", "POST", {"from_scratch": True})
        open_id(page)
        box_rows(page).first.wait_for()
        time.sleep(LOOK_SECONDS)
        page.evaluate(TIME_NEXT_IMAGE)
        press(page, "Enter")
        times.append(page.evaluate("window.timing"))
    return times


def crowded_image(page: Page, server: Server) -> Iterator[Figure]:
    """One move of the pointer, or of the wheel, in every frame."""
    image_id = open_id(page)
    boxes = [
        {"class_id": 1 + (x + y) % 3, "x1": 25 * x, "y1": 23 * y}
        | {"x2": 25 * x + 40, "y2": 23 * y + 40}
        for x in range(25)
        for y in range(20)
    ]
    server.call(f"/images/{image_id}/labels", "PUT", {"state": "draft", "boxes": boxes})
    page.wait_for_function("() => document.querySelectorAll('.box').length >= 500")
    [place] = on_screen(picture(page), [(0.5, 0.5)])
    page.mouse.click(*place)
    page.mouse.down()
    dragging = page.evaluate(TIME_FRAMES, ["pointermove", *place])
    page.mouse.up()
    eventually(lambda: server.call(f"/images/{image_id}")["revision"] == 2)
    yield figure("Frame while a box is dragged among 500", dragging, most=20)
    zooming = page.evaluate(TIME_FRAMES, ["wheel", *place])
    yield figure("Frame while zooming on 500 boxes", zooming, most=None)


def measure(data: DataSet) -> Iterator[Figure]:
    with data.project() as project, chromium() as browser:
        data.label(project, data.drawn(LABELLED, 0))
        project.background.pause(True)
        print(f"Learner: {project.train().method}", file=sys.stderr)
        batch = project.suggest(2 * KEYSTROKES + 1, strategy="random", seed=0)
        project.prelabels.refresh([suggestion.id for suggestion in batch])
        server = Server(project.folder)
        server.start()
        try:
            page = browser.new_page(viewport=WINDOW)
            page.goto(server.link.replace("/?", f"/label/{batch[0].id}?"))
            open_id(page)
            eventually(lambda: not is_running(server, "prelabel"))
            yield figure("Next image", next_images(page, server, training=False), most=100)
            busy = next_images(page, server, training=True)
            yield figure("Next image while the model trains", busy, most=100)
            eventually(lambda: not is_running(server, "train"))
            yield from crowded_image(page, server)
        finally:
            server.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        print(heading())
        for result in measure(DataSet.read(Path(sys.argv[1]), Path(work))):
            print(result.row(), flush=True)
