"""The real server as a process, and a person's moves in the page."""

import os
import shutil
from contextlib import ExitStack, contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.support import serving

AXE = Path(__file__).parents[2] / "web" / "node_modules" / "axe-core" / "axe.min.js"
WINDOW = {"width": 1366, "height": 768}
PATIENCE_MS = 180_000
"""Long enough for a first run, which downloads and converts the models."""
FLAGS = [
    "--enable-unsafe-swiftshader",
    # For WebGL alone: to paint the whole page on an emulated GPU takes ten times as long.
    "--use-angle=swiftshader-webgl",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@contextmanager
def chromium():
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    path = os.environ.get("VILOD_TEST_BROWSER") or found
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=FLAGS) as browser,
    ):
        yield browser


@contextmanager
def watched_page(browser, places, expected_errors, **options):
    """A page that fails its test on a console error, or on a request outside `places()`."""
    with browser.new_context(
        **{"viewport": WINDOW, "reduced_motion": "reduce"} | options
    ) as context:
        context.set_default_timeout(PATIENCE_MS)
        errors, urls = [], []
        context.on("console", lambda line: line.type == "error" and errors.append(line.text))
        context.on("weberror", lambda thrown: errors.append(str(thrown.error)))
        context.on("request", lambda request: urls.append(request.url))
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        yield page
    assert [text for text in errors if not any(part in text for part in expected_errors)] == []
    assert [url for url in urls if not url.startswith((*places(), "data:", "blob:"))] == []


class Server:
    """`vilod up` on a free port, which it keeps over a restart."""

    def __init__(self, project):
        self.project = project
        self.port = 0
        self._running = ExitStack()

    def start(self, *source):
        served = self._running.enter_context(serving(self.project, *source, port=self.port))
        self._http, self.link, self.port = served.http, str(served.link), served.link.port
        self.origin = f"http://127.0.0.1:{self.port}"

    def stop(self):
        self._running.close()

    def call(self, path, method="GET", body=None):
        """Asks the API from outside the page."""
        answer = self._http.request(method, f"/api{path}", json=body).raise_for_status()
        return answer.json() if answer.content else None


def expect_accessible(page, frame=None):
    """Fails on a serious or critical finding of axe-core in what is on show, in either theme."""
    # Evaluated rather than added as a script, which the page's security policy would refuse.
    scope = frame or page
    scope.evaluate(f"() => {{ {AXE.read_text(encoding='utf-8')} }}")
    findings = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        findings += [
            f"{scheme}, {rule['id']}: {node['html']} {node['failureSummary']}"
            for rule in scope.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
            for node in rule["nodes"]
            if node["impact"] in ("serious", "critical")
        ]
    assert not findings, "\n".join(findings)


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=isinstance(name, str))


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def box_rows(page):
    return region(page, "Boxes").get_by_role("listitem")


def picture(page):
    return page.get_by_role("application", name="Box editor").get_by_role("img")


def open_id(page):
    """The id of the image in the editor, once its picture has loaded."""
    expect(button(page, "Nothing here")).to_be_enabled()
    return int(picture(page).get_attribute("src").split("/")[-2])


def on_screen(over, points):
    """Points that are given as shares of an element's width and height."""
    area = over.bounding_box()
    return [(area["x"] + x * area["width"], area["y"] + y * area["height"]) for x, y in points]


def click(page, over, *points):
    for place in on_screen(over, points):
        page.mouse.click(*place)


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def drag(page, over, *path):
    places = on_screen(over, path)
    page.mouse.move(*places[0])
    page.mouse.down()
    for place in places[1:]:
        page.mouse.move(*place, steps=2)
    page.mouse.up()


def press_and_move_on(page, key):
    before = page.url
    page.keyboard.press(key)
    expect(page).not_to_have_url(before)


def expect_saved(page):
    expect(page.get_by_role("status", name="Save state")).to_have_text("Saved")
