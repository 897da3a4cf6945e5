import pytest
from playwright.sync_api import expect

from tests.browser.driving import WINDOW, Server, chromium

PATIENCE_MS = 180_000
"""Long enough for a first run, which downloads and converts the models."""


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as browser:
        yield browser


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
    context = browser.new_context(viewport=WINDOW, reduced_motion="reduce")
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
