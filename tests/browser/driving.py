"""The real server as a process, and a person's moves in the page."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
from playwright.sync_api import expect


class Server:
    """`vilod up` on a free port, which it keeps over a restart."""

    def __init__(self, project):
        self.project = project
        self.port = 0
        self._process = None

    def start(self, *source):
        command = os.environ.get("VILOD_TEST_COMMAND") or shutil.which(
            "vilod", path=Path(sys.executable).parent
        )
        options = ["--no-browser", "--port", str(self.port), "--project", self.project]
        self._process = subprocess.Popen(
            [command, "up", *source, *options], stdout=subprocess.PIPE, text=True
        )
        self.link = self._process.stdout.readline().strip()
        assert self.link.startswith("http://127.0.0.1:"), "vilod up printed no link"
        self.port = httpx.URL(self.link).port
        self.origin = f"http://127.0.0.1:{self.port}"

    def stop(self):
        if self._process:
            self._process.terminate()
            self._process.communicate(timeout=60)
            self._process = None

    def call(self, path, method="GET", body=None):
        """Asks the API from outside the page."""
        headers = {"authorization": f"Bearer {httpx.URL(self.link).params['token']}"}
        with httpx.Client(headers=headers, timeout=60, trust_env=False) as http:
            answer = http.request(method, f"{self.origin}/api{path}", json=body).raise_for_status()
        return answer.json() if answer.content else None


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
    return int(picture(page).get_attribute("src").split("/")[3])


def drag(page, over, *path):
    """Drags through points that are given as shares of an element's width and height."""
    area = over.bounding_box()
    places = [(area["x"] + x * area["width"], area["y"] + y * area["height"]) for x, y in path]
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
