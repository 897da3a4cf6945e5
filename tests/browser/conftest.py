import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import Server

PATIENCE_MS = 180_000
"""Long enough for a first run, which downloads and converts the models."""
FLAGS = [
    "--enable-unsafe-swiftshader",
    "--use-angle=swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def browser():
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("VILOD_TEST_BROWSER") or found, args=FLAGS
        )
        yield browser
        browser.close()


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path / "project")
    yield server
    server.stop()


@pytest.fixture
def expected_errors():
    """A test that makes requests fail adds a part of the browser's message about them."""
    return []


@pytest.fixture
def page(browser, server, expected_errors):
    """A page that fails its test on a console error or a request to another host."""
    context = browser.new_context(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_MS)
    errors, urls = [], []
    context.on("console", lambda line: line.type == "error" and errors.append(line.text))
    context.on("weberror", lambda thrown: errors.append(str(thrown.error)))
    context.on("request", lambda request: urls.append(request.url))
    page = context.new_page()
    page.on("dialog", lambda dialog: dialog.accept())
    yield page
    context.close()
    assert [text for text in errors if not any(part in text for part in expected_errors)] == []
    assert [url for url in urls if not url.startswith((f"{server.origin}/", "data:"))] == []
